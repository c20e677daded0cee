"""The fixed part of a new match: its id, its seed and its checked options."""

import secrets
from datetime import UTC, datetime

from pencilpit.game.interface import AnyGame
from pencilpit.game.plugin import Plugin
from pencilpit.match.clock import Clock
from pencilpit.match.model import Setup
from pencilpit.match.options import checked_options

_RANDOM_BITS = 28
_SEED_BYTES = 16


class Setups:
    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        self._last_id = 0

    def checked_options(self, game: AnyGame, seats: int) -> bytes:
        return checked_options(self._plugin, game, seats)

    def new_id(self, now: int) -> str:
        """Eighteen hex digits that sort by age, so that lists need no other order."""
        random = secrets.randbits(_RANDOM_BITS)
        self._last_id = max(now << _RANDOM_BITS | random, self._last_id + 1 + (random >> 12))
        return f"{self._last_id:018x}"

    def new(self, options: bytes, clock: Clock, now: int, creator: str) -> Setup:
        seed, created_at = secrets.token_bytes(_SEED_BYTES), datetime.now(UTC)
        version = self._plugin.version
        return Setup(self.new_id(now), version, options, clock, seed, created_at, creator)

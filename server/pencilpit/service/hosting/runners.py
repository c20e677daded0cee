"""Runners as the whole server meets them: one request waits for the work of every game."""

import secrets
from collections import deque
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from hashlib import sha256
from typing import NamedTuple

from pencilpit.match.model import Match
from pencilpit.match.refusal import Refusal
from pencilpit.service.hosting.leases import Leases
from pencilpit.service.long_poll import LongPoll
from pencilpit.service.settings import Settings
from pencilpit.store.hosting.work import WORK
from pencilpit.store.wakeups import Watch


class Claimed(NamedTuple):
    game: str
    match: Match
    lease: str


class Runners:
    def __init__(self, settings: Settings, games: Mapping[str, Leases]) -> None:
        self._settings = settings
        self._games = games
        self._order = deque(games)

    def authenticate(self, key: str) -> None:
        wanted = require_hosting(self._settings)
        if not secrets.compare_digest(_digest(key), _digest(wanted)):
            raise Refusal("unauthorized", "That is not this server's runner key (--runner-key)")

    async def claim(self, languages: Collection[str], long_poll: LongPoll) -> Claimed | None:
        """The games take turns, so that none keeps the runners to itself."""
        watch = Watch({}, WORK)
        with ExitStack() as stack:
            for leases in self._games.values():
                stack.enter_context(leases.on_work(watch.wake))
            while True:
                watch.clear()
                for game in list(self._order):
                    if taken := await self._games[game].claim(languages):
                        self._order.remove(game)
                        self._order.append(game)
                        return Claimed(game, *taken)
                if not await long_poll.wait(watch):
                    return None


def require_hosting(settings: Settings) -> str:
    """Returns the runners' key."""
    if settings.runner_key is None:
        detail = "This server hosts no bots; its operator can serve with --runners or --runner-key"
        raise Refusal("hosting_closed", detail)
    return settings.runner_key


def _digest(key: str) -> bytes:
    return sha256(key.encode(errors="replace")).digest()

"""The worker process of a house bot that thinks. Its arguments are the game and the bot."""

import logging
import random
import sys
from contextlib import suppress
from functools import lru_cache
from time import monotonic
from typing import Any

import msgspec

from pencilpit import Strategy
from pencilpit.game.discovery import discover_for
from pencilpit.game.interface import AnyGame
from pencilpit.game.plugin import HOUSE_PREFIX, Plugin
from pencilpit.game.search import search
from pencilpit.game.searcher import FULL_SECONDS, Budget, Searcher
from pencilpit_client.match import Match
from pencilpit_client.python_file import Code
from pencilpit_client.worker import Worker

_SEARCH_SECONDS = 0.05
_PLAYOUTS = 100
_SHARE_OF_TIME_LEFT = 1 / 40
"""Each search takes this share of what its turn has left, so a queue of any length is in time."""
_SHARE_OF_A_MOVE, _SHARE_OF_THE_BANK = 1 / 10, 1 / 400
"""The most that a `Searcher` gets of each part of the clock."""
_HALVING_WAIT_SECONDS = 1.0
"""A `Searcher` thinks half as much about a turn that has been queued for so long."""
_RESERVE = 0.25
_LARGEST_RESERVE_SECONDS = 2.0

log = logging.getLogger(__name__)


class HouseBot:
    """A `play` function that always answers in time, if need be at random.

    A `repeatable` one draws on `random`, which a seeded `Bot` seeds. It heeds the time that is
    left only to stop a `Searcher` that is about to run out of it.
    """

    def __init__(self, plugin: Plugin, name: str, *, repeatable: bool = False) -> None:
        self._repeatable = repeatable
        self._plugin = plugin
        self._name = name
        self._setup = lru_cache(maxsize=64)(self._set_up)
        self._rng = random.Random()
        self._has_failed = False
        if isinstance(own := plugin.default.bots().get(name.removeprefix(HOUSE_PREFIX)), Searcher):
            with suppress(Exception):  # Its first turn reports that.
                _ = own.search

    def __call__(self, match: Match) -> Any:
        whole = (match.clock.move_ms + match.clock.bank_ms) / 1000
        spare = match.seconds_left - min(whole * _RESERVE, _LARGEST_RESERVE_SECONDS)
        if self._repeatable:
            self._rng.seed(random.getrandbits(64))
        if self._name != "house-random" and (spare > 0 or self._repeatable):
            try:
                return self._think(match, spare)
            except Exception:
                if not self._has_failed:
                    log.exception("%s failed in %s, and moves at random", self._name, match.game)
                self._has_failed = True
        return self._rng.choice(match.legal_moves)

    def _think(self, match: Match, spare: float) -> Any:
        assert match.seat is not None
        game, strategy = self._setup(msgspec.json.encode(match.options), match.seat)
        view = msgspec.convert(match.view, self._plugin.view_type, str_keys=True)
        if isinstance(strategy, Searcher):
            return strategy.search(view, match.seat, self._rng, self._budget(match, spare))
        if strategy is not None:
            return strategy(view, match.seat, self._rng)
        if self._repeatable:
            return search(game, view, match.seat, self._rng, iterations=_PLAYOUTS)
        seconds = min(_SEARCH_SECONDS, spare * _SHARE_OF_TIME_LEFT)
        return search(game, view, match.seat, self._rng, seconds=seconds)

    def _budget(self, match: Match, spare: float) -> Budget:
        assert match.seat is not None
        clock = match.clock
        allowed_ms = clock.move_ms * _SHARE_OF_A_MOVE + clock.bank_ms * _SHARE_OF_THE_BANK
        seconds = min(FULL_SECONDS, allowed_ms / 1000)
        if not self._repeatable:
            queued = clock.left_ms[match.seat] / 1000 - match.seconds_left
            seconds = min(seconds / (1 + queued / _HALVING_WAIT_SECONDS), spare * _SHARE_OF_A_MOVE)
        return Budget(seconds, deadline=monotonic() + spare)

    def _set_up(self, options: bytes, seat: int) -> tuple[AnyGame, Strategy[Any, Any] | None]:
        """Once for each seat, so that seats share nothing that a strategy may keep."""
        game = self._plugin.decode_options(options)
        if self._name == "house-search":
            return game, game.bots().get("search")
        return game, game.bots()[self._name.removeprefix(HOUSE_PREFIX)]


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING, format="house bots: %(message)s")
    game, bot = sys.argv[1:]
    Worker().serve(lambda: Code(HouseBot(discover_for(game).games[game], bot)))

"""House bots that rate each other think one at a time, and after those that visitors wait for."""

import asyncio
import time
from collections import deque

import msgspec

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.model import MAIN
from pencilpit_client.messages import Decision, Deliver, Thinker, TurnRequest

_LONGEST_WAIT_SHARE = 0.05
"""Of a turn's time. That is less than `main` gives each move, so the bank is never touched."""


class _Seating(msgspec.Struct):
    players: list[str | None]
    ladder: str | None = None


_seating = msgspec.json.Decoder(_Seating).decode


class Backstage:
    """Shared by all of a server's house bots that think."""

    def __init__(self) -> None:
        self._for_visitors: set[tuple[Thinker, str]] = set()
        self._waiting: deque[tuple[Thinker, TurnRequest]] = deque()
        self._thinking: tuple[Thinker, str] | None = None
        self._alarm: asyncio.TimerHandle | None = None

    def take(self, thinker: Thinker, turns: list[TurnRequest]) -> None:
        urgent = []
        for turn in turns:
            if _is_among_the_house(turn):
                self._waiting.append((thinker, turn))
            else:
                self._for_visitors.add((thinker, turn.match))
                urgent.append(turn)
        if urgent:
            thinker.take(urgent)
        self._admit()

    def release(self, thinker: Thinker, matches: list[str] | None) -> None:
        """Those turns are decided or forgotten. None is all of the thinker's."""

        def stays(owner: Thinker, match: str) -> bool:
            return owner is not thinker or (matches is not None and match not in matches)

        self._for_visitors = {each for each in self._for_visitors if stays(*each)}
        self._waiting = deque(each for each in self._waiting if stays(each[0], each[1].match))
        if self._thinking and not stays(*self._thinking):
            self._thinking = None
        self._admit()

    def _admit(self) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
        if self._thinking or not self._waiting:
            return
        thinker, turn = self._waiting[0]
        patience = turn.received + turn.seconds * _LONGEST_WAIT_SHARE - time.monotonic()
        if self._for_visitors and patience > 0:
            self._alarm = asyncio.get_running_loop().call_later(patience, self._admit)
            return
        self._waiting.popleft()
        self._thinking = (thinker, turn.match)
        thinker.take([turn])


class BackstageThinker:
    """A thinker whose turns pass through a `Backstage`."""

    def __init__(self, thinker: Thinker, backstage: Backstage) -> None:
        self._thinker = thinker
        self._backstage = backstage

    def start(self, deliver: Deliver) -> None:
        def on_decided(decisions: list[Decision]) -> None:
            deliver(decisions)
            self._backstage.release(self._thinker, [each.match for each in decisions])

        self._thinker.start(on_decided)

    def take(self, turns: list[TurnRequest]) -> None:
        self._backstage.take(self._thinker, turns)

    def forget(self, matches: list[str]) -> None:
        self._thinker.forget(matches)
        self._backstage.release(self._thinker, matches)

    async def stop(self) -> None:
        self._backstage.release(self._thinker, None)
        await self._thinker.stop()


def _is_among_the_house(turn: TurnRequest) -> bool:
    match = _seating(turn.json)
    return match.ladder == MAIN and all(str(p).startswith(HOUSE_PREFIX) for p in match.players)

"""`house-random`, which needs nothing but the API and so plays any game."""

import asyncio
import random
from typing import Any

import msgspec
from msgspec import Raw

from pencilpit_client.errors import PencilpitError
from pencilpit_client.messages import Decision, Deliver, TurnRequest
from pencilpit_client.shapes import Page
from pencilpit_client.transport import Transport, game_path

_REQUESTS_AT_ONCE = 16
_PAUSE_SECONDS = 0.1


class _Choices(msgspec.Struct):
    legal_moves: list[Raw] | None


_choices = msgspec.json.Decoder(_Choices).decode


class RandomThinker:
    """Picks among the moves that came with the turn, or else has the server draw one."""

    def __init__(self, transport: Transport, game: str) -> None:
        self._transport = transport
        self._game = game
        self._draws: set[asyncio.Task[Any]] = set()
        self._allowance = asyncio.Semaphore(_REQUESTS_AT_ONCE)

    def start(self, deliver: Deliver) -> None:
        self._deliver = deliver

    def take(self, turns: list[TurnRequest]) -> None:
        for turn in turns:
            if moves := _choices(turn.json).legal_moves:
                self._deliver([Decision(turn.match, random.choice(moves), made=True)])
            else:
                draw = asyncio.create_task(self._draw(turn.match))
                self._draws.add(draw)
                draw.add_done_callback(self._draws.discard)

    def forget(self, matches: list[str]) -> None:
        pass

    async def stop(self) -> None:
        for draw in self._draws:
            draw.cancel()

    async def _draw(self, match: str) -> None:
        path = game_path(self._game, "matches", match, "legal-moves")
        try:
            async with self._allowance:
                page = await self._transport.call("GET", path, Page[Raw], {"sample": 1})
            decision = Decision(match, page.items[0], made=True)
        except (PencilpitError, IndexError):
            # The turn has passed. If it has not, it is offered again.
            await asyncio.sleep(_PAUSE_SECONDS)
            decision = Decision(match)
        self._deliver([decision])

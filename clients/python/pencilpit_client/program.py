"""A bot in any language, as a `play` function."""

import atexit
import math
from typing import Any

import msgspec

from pencilpit_client.child import Child
from pencilpit_client.errors import ParseError, TurnOver
from pencilpit_client.match import Match
from pencilpit_client.protocol import ProgramProtocol, Question
from pencilpit_client.protocol_lookup import find_protocol
from pencilpit_client.source import Source


class Program:
    """Without `start` it is launched at its first turn and has no deadline, as a debugger needs."""

    def __init__(self, source: Source) -> None:
        self._child = Child(source.command)
        self._protocol = find_protocol(source.protocol)(self._child)
        self._is_timed = False
        atexit.register(self.close)

    @property
    def wants_legal(self) -> bool:
        return self._protocol.wants_legal

    @property
    def wants_endings(self) -> bool:
        return self._protocol.wants_endings

    def start(self, options: bytes | None = None) -> None:
        """Block until it is ready for a turn, launching it if need be. Raises `BotError`.

        An engine sets up its board ahead if it is given the game's `options`, as JSON.
        """
        self._is_timed = True
        self._child.run(self._protocol.start(options))

    def __call__(self, match: Match) -> Any:
        seconds = match.seconds_left if self._is_timed else math.inf
        reply = self._child.run(self._protocol.turn(question_for(self._protocol, match, seconds)))
        if reply.retry is not None:
            match.retries = reply.retry.allowed
            if reply.fault is not None:
                raise ParseError(reply.fault, reply.retry.answer)
        if reply.move is None:
            raise TurnOver(f"The turn in match {match.id} is over")
        if reply.note is not None:
            match.note = reply.note
        move = msgspec.json.decode(reply.move)
        if self._is_timed and match._listed is not None and move not in match._listed:
            self.refused()  # The server's word would come after the next turn.
        return move

    def refused(self) -> None:
        """A move of its own has been refused, so it may be out of step."""
        self._protocol.refused()

    def ended(self, match: bytes) -> None:
        """Tell it of a Match that is over, given as JSON, if it has asked to be told."""
        if self.wants_endings:
            self._protocol.ended(match)

    def close(self) -> None:
        self._child.run(self._protocol.close())


def question_for(protocol: ProgramProtocol, match: Match, seconds: float) -> Question:
    if (view_type := protocol.view_type) is None:
        return Question("", b"", 0, 0, seconds=seconds, line=msgspec.json.encode(match))
    clock, options = match.clock, msgspec.json.encode(match.options)
    view = msgspec.convert(match.view, view_type, str_keys=True)
    terms = (match.id, options, clock.move_ms, clock.bank_ms)
    return Question(*terms, match.seat or 0, match.step, seconds, view=view)

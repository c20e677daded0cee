"""The lines of the SDK's `local_worker`, one turn at a time, with a process that is not trusted."""

from time import monotonic
from typing import TypeVar

import msgspec

from pencilpit_client.child import Exited, Steps, how_it_ended
from pencilpit_client.errors import BotError
from pencilpit_client.local_worker import Answer, Greeting, turn_line
from pencilpit_client.protocol import (
    EXIT_SECONDS,
    READY_SECONDS,
    ProgramProtocol,
    Question,
    Reply,
    from_now,
)

T = TypeVar("T")


class WorkerProtocol(ProgramProtocol):
    """What the worker says of its own time is ignored."""

    def start(self, options: bytes | None = None) -> Steps[None]:
        if self.child.process is None:
            self.child.passes_on_lines = False
            self.child.launch()
            greeting = yield from self._read(Greeting, from_now(READY_SECONDS), "while loading")
            if greeting is None:
                raise BotError(f"The bot was still loading after {READY_SECONDS} s")
            if greeting.failure is not None:
                raise BotError(greeting.failure)

    def turn(self, question: Question) -> Steps[Reply]:
        yield from self.start()
        began = monotonic()
        self.child.write(turn_line(question))
        answer = yield from self._read(Answer, began + question.seconds, "and made no move")
        if answer is None:
            return Reply(None, monotonic() - began)
        decision = answer.decision
        self.wants_legal |= decision.read_legal
        move = bytes(decision.move) if decision.made and decision.fault is None else None
        seconds = self.child.heard_at - began
        return Reply(move, seconds, decision.note, decision.fault, decision.retry)

    def _read(self, kind: type[T], until: float, when: str) -> Steps[T | None]:
        try:
            if not (yield from self.child.wait(until)):
                return None
        except Exited:
            status = yield from self.child.stop(EXIT_SECONDS)
            raise BotError(f"The bot's process {how_it_ended(status)} {when}") from None
        try:
            line = self.child.lines.popleft().decode()
            return msgspec.json.decode(line, type=kind)
        except (ValueError, RecursionError):
            raise BotError("The bot has written to the pipe that carries its moves") from None

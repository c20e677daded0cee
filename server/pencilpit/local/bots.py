"""The kinds of bot in a lane. Each is asked for turns, and replies in its own time."""

import math
from collections import deque
from collections.abc import Generator

from pencilpit.local.live_match import LaneBot, LiveMatch
from pencilpit_client.child import Child, Steps
from pencilpit_client.errors import BotError
from pencilpit_client.protocol import ProgramProtocol, Reply
from pencilpit_client.source import Source
from pencilpit_client.versions import program_version

_MATCHES_FOR_A_PROGRAM = 3
"""Enough for two programs and the referee all to have work."""


class RandomBot(LaneBot):
    """`house-random`, which is not worth a process."""

    reads_lines = False

    def __init__(self, version: str) -> None:
        super().__init__()
        self.version = version

    def ask(self, live: LiveMatch) -> None:
        live.reply = Reply(live.random_move())


class PipedBot(LaneBot):
    """The lane calls `resume` when its process has written something, and at `wake_at`."""

    def __init__(self, child: Child) -> None:
        super().__init__()
        self.child = child
        self.wake_at = 0.0
        self.is_closed = False
        self._steps: Generator[float, None, object] = self._serve()

    def resume(self) -> None:
        try:
            self.wake_at = next(self._steps)
        except StopIteration:
            self.wake_at, self.is_closed = math.inf, True

    def close(self) -> None:
        """Begin to. It `is_closed` once its process has gone."""
        self._steps = self._close()
        self.resume()

    def _serve(self) -> Steps[None]:
        raise NotImplementedError

    def _close(self) -> Steps[object]:
        raise NotImplementedError


class ProgramBot(PipedBot):
    """It gets one line at a time, and its clock starts as that line is sent."""

    def __init__(self, protocol: ProgramProtocol, source: Source, options: bytes) -> None:
        super().__init__(protocol.child)
        self.reads_lines = protocol.view_type is None
        self._protocol = protocol
        self._source = source
        self._options = options
        self._queue: deque[LiveMatch | bytes] = deque()
        """Turns, and matches that are over."""
        self._is_idle = False

    def room(self, ended: int) -> float:
        return 1 if self._protocol.holds_one_match else _MATCHES_FOR_A_PROGRAM

    def ask(self, live: LiveMatch) -> None:
        self._queue.append(live)
        if self._is_idle:
            self.resume()

    def refused(self) -> None:
        self._protocol.refused()

    def ended(self, live: LiveMatch, seat: int) -> None:
        if self._protocol.wants_endings:
            self._queue.append(live.as_seen(seat))
            if self._is_idle:
                self.resume()

    def _serve(self) -> Steps[None]:
        protocol, queue = self._protocol, self._queue
        try:
            version = program_version(self._source)
            yield from protocol.start(self._options)
        except BotError as error:
            self.failure = str(error)
            return
        self.version = version
        while True:
            self.wants_legal = protocol.wants_legal
            while not queue:
                self._is_idle = True
                yield math.inf
            self._is_idle = False
            if isinstance(live := queue.popleft(), bytes):
                protocol.ended(live)
                continue
            try:
                live.reply = yield from protocol.turn(live.question)
            except BotError as error:
                live.reply = Reply(fault=str(error))

    def _close(self) -> Steps[object]:
        self.child.passes_on_lines, self._is_idle = self._is_idle, False
        return self._protocol.close()

"""A Python bot's process under a referee on the same machine.

Unlike `worker`, it has no queue of its own to order. It takes turns as they come, times each, and
answers each at once, so that the referee always knows which one it is thinking about.

A line in is `ID MICROSECONDS MATCH`, or a lone `ID` for a match that is over. The first line out
is a `Greeting`, and each of the others an `Answer`.
"""

import math
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from time import monotonic, thread_time
from types import FrameType
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Raw, Struct

from pencilpit_client.bot import Bot, authors_frames
from pencilpit_client.errors import BotError
from pencilpit_client.match import Match
from pencilpit_client.messages import Decision, TurnRequest
from pencilpit_client.python_file import Code
from pencilpit_client.reads import ServerReads
from pencilpit_client.shapes import Page

if TYPE_CHECKING:
    import asyncio

    from pencilpit_client.fetching import ServerFetch
    from pencilpit_client.protocol import Question

_encode = msgspec.json.Encoder().encode


class Greeting(Struct):
    version: str = ""
    wants_legal: bool = False
    is_async: bool = False
    failure: str | None = None


class Answer(Struct, array_like=True, gc=False):
    decision: Decision
    seconds: float


def turn_line(question: "Question") -> bytes:
    return b"%b %d %b\n" % (question.match.encode(), question.seconds * 1e6, question.line)


def wait_for_a_core() -> None:
    """When woken, do not push aside the process that did it, which has more work to hand out."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


class LocalWorker:
    """SIGINT ends the turn that it is thinking about, and SIGTERM makes that its last."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb", 1 << 16)
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._address = os.environ["PENCILPIT_URL"], os.environ["PENCILPIT_TOKEN"]
        self._server: ServerFetch | None = None
        self._is_ending = False

    def serve(self, loader: Callable[[], Code], seed: int) -> None:
        try:
            code = loader()
            self._bot = bot = Bot(code.play, self._fetch, seed, ServerReads(self._get))
        except BotError as error:
            self._write(Greeting(failure=str(error)))
            return
        wait_for_a_core()
        signal.signal(signal.SIGINT, self._interrupt)
        signal.signal(signal.SIGTERM, self._end)
        with suppress(KeyboardInterrupt, BrokenPipeError):
            if bot.is_async:
                import asyncio

                self._write(Greeting(code.version, code.wants_legal, is_async=True))
                asyncio.run(self._think_at_once())
            else:
                self._write(Greeting(code.version, code.wants_legal))
                self._think_in_turn()

    def _think_in_turn(self) -> None:
        for line in self._input:
            if (turn := self._read(line)) is None:
                continue
            try:
                decision = self._bot.decide(turn)
            except KeyboardInterrupt:
                decision = Decision(turn.match)
            if self._is_ending:
                return
            self._write(Answer(decision, monotonic() - turn.received))

    async def _think_at_once(self) -> None:
        import asyncio

        reader, tasks = asyncio.StreamReader(limit=1 << 30), set[asyncio.Task[None]]()
        protocol = asyncio.StreamReaderProtocol(reader)
        await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, self._input)
        async for line in reader:
            tasks.add(task := asyncio.create_task(self._think_async(line)))
            task.add_done_callback(tasks.discard)
            await asyncio.sleep(0)

    async def _think_async(self, line: bytes) -> None:
        """While other turns compute, this one's clock stands still."""
        import asyncio

        if (turn := self._read(line)) is None:
            return
        computed_before = thread_time()

        def waited() -> float:
            return monotonic() - turn.received - (thread_time() - computed_before)

        async def time_out(thinking: "asyncio.Task[Any]") -> None:
            while (left := turn.deadline - turn.received - waited()) > 0:
                await asyncio.sleep(left)
            thinking.cancel()

        this = asyncio.current_task()
        assert this is not None
        timer = asyncio.create_task(time_out(this))
        try:
            decision = await self._bot.decide_async(turn)
        except asyncio.CancelledError:
            decision = Decision(turn.match)
        timer.cancel()
        seconds = min(waited() + (decision.blocked or 0), monotonic() - turn.received)
        with suppress(BrokenPipeError):
            self._write(Answer(decision, seconds))

    def _read(self, line: bytes) -> TurnRequest | None:
        words = line.split(None, 2)
        if len(words) < 3:
            self._bot.forget(words[0].decode())
            return None
        now = monotonic()
        return TurnRequest(words[0].decode(), now, now + int(words[1]) / 1e6, Raw(words[2]))

    def _write(self, message: Greeting | Answer) -> None:
        self._output.write(_encode(message).replace(b"\n", b" ") + b"\n")
        self._output.flush()

    def _fetch(self, match: Match, **query: int) -> Page[Any]:
        return self._connect()(match, **query)

    def _get(self, path: str, query: str) -> bytes:
        return self._connect().get(path, query)

    def _connect(self) -> "ServerFetch":
        if self._server is None:
            from pencilpit_client.fetching import ServerFetch  # Few bots need HTTP.

            self._server = ServerFetch(*self._address, math.inf)
        return self._server

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if self._bot.thinking:
            where = "".join(authors_frames(traceback.extract_stack(frame)).format())
            os.write(2, f"The bot was still thinking after its time ran out.\n{where}".encode())
            raise KeyboardInterrupt

    def _end(self, number: int, frame: FrameType | None) -> None:
        self._is_ending = True
        if self._bot.thinking:
            raise KeyboardInterrupt


if __name__ == "__main__":
    # Not above, since `hosted_worker` has no need of them.
    from pencilpit_client.loading import load
    from pencilpit_client.source import find

    seed, given = sys.argv[1:]
    LocalWorker().serve(lambda: load(find(given)), int(seed))

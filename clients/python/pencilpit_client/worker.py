"""A process that does nothing but think. Its pool writes to its stdin and reads its stdout.

A bot so has an interpreter to itself: it may print, crash, hang, or share a module's name with
another bot, and the connection to the server carries on.
"""

import asyncio
import atexit
import math
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any, NoReturn

import msgspec

from pencilpit_client.bot import Bot, authors_frames
from pencilpit_client.errors import BotError
from pencilpit_client.fetching import ServerFetch
from pencilpit_client.loading import load
from pencilpit_client.messages import Decision, Loaded, WorkerInput
from pencilpit_client.program import Program
from pencilpit_client.program_bot import ProgramBot
from pencilpit_client.python_file import Code
from pencilpit_client.reads import ServerReads
from pencilpit_client.source import find
from pencilpit_client.thinkers import LoopThinker, ThreadThinker

SEED_VARIABLE = "PENCILPIT_BOT_SEED"
OPTIONS_VARIABLE = "PENCILPIT_GAME_OPTIONS"
EXIT_SECONDS = 2
"""How long a bot has to finish its move and its exit handlers."""
STUCK = "The bot was still thinking long after its time ran out."


class Worker:
    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        self._writing = threading.Lock()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._fetch = ServerFetch(os.environ["PENCILPIT_URL"], None, math.inf)
        self._unwanted: list[str] = []
        self._halt: Callable[[], object] = _die

    def serve(self, loader: Callable[[], Code]) -> None:
        # Read from the start, so that a bot which never finishes loading still ends with its pool.
        threading.Thread(target=self._read, daemon=True).start()
        atexit.register(_end_children)
        seed = os.environ.pop(SEED_VARIABLE, None)
        options = os.environ.pop(OPTIONS_VARIABLE, "").encode() or None
        try:
            code = loader()
            if isinstance(code.play, Program):
                self._bot: Bot = ProgramBot(code.play, self._fetch, options)
                loaded = Loaded(code.version, code.play.wants_legal, code.play.wants_endings)
            else:
                reads = ServerReads(self._fetch.get)
                self._bot = Bot(code.play, self._fetch, None if seed is None else int(seed), reads)
                loaded = Loaded(code.version, code.wants_legal)
        except BotError as error:
            self._write(Loaded(failure=str(error)))
            return
        if self._bot.is_async:
            asyncio.run(self._think_async(loaded))
            return
        thinker = ThreadThinker(self._bot)
        self._take: Callable[[Any], object] = thinker.take
        self._forget: Callable[[Any], object] = thinker.forget
        self._halt = thinker.halt
        if sys.platform != "win32" and not isinstance(code.play, Program):
            signal.signal(signal.SIGURG, self._interrupt)
        self._write(loaded)
        thinker.work(self._write)
        if isinstance(self._bot, ProgramBot):
            self._bot.pass_on_endings()

    async def _think_async(self, loaded: Loaded) -> None:
        thinker, halted = LoopThinker(self._bot), asyncio.Event()
        thinker.start(self._write)
        soon = asyncio.get_running_loop().call_soon_threadsafe
        self._take = lambda turns: soon(thinker.take, turns)
        self._forget = lambda matches: soon(thinker.forget, matches)
        self._halt = lambda: soon(halted.set)
        self._write(loaded)
        await halted.wait()

    def _read(self) -> None:
        decode = msgspec.json.Decoder(WorkerInput).decode
        for line in self._input:
            if not line.endswith(b"\n"):
                break
            orders = decode(line)
            if orders.token is not None:
                self._fetch.token = os.environ["PENCILPIT_TOKEN"] = orders.token
            if orders.ended and isinstance(self._bot, ProgramBot):
                self._bot.endings += orders.ended
            if orders.turns:
                self._take(orders.turns)
            if orders.forget:
                self._forget(orders.forget)
            if orders.interrupt and sys.platform != "win32":
                self._unwanted = orders.interrupt
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGURG)
            if orders.stuck is not None:
                self._end_if_stuck(orders.stuck)
        self._halt()
        time.sleep(EXIT_SECONDS)
        _die()

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if self._bot.thinking.intersection(self._unwanted):
            self._bot.interrupt(frame)

    def _end_if_stuck(self, match: str) -> None:
        if match not in self._bot.thinking:
            self._write([Decision(match)])  # It has only been waiting behind another turn.
            return
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        where = "".join(authors_frames(traceback.extract_stack(frame)).format())
        self._write([Decision(match, fault=f"{STUCK}\n{where}".rstrip(), last=True)])
        _die()

    def _write(self, message: Loaded | list[Decision]) -> None:
        with self._writing:
            try:
                self._output.write(msgspec.json.encode(message) + b"\n")
                self._output.flush()
            except OSError:
                _die()


def kill_group(leader: int) -> None:
    """End a worker, and whatever it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def _end_children() -> None:
    """The pool does this too, but it may have been killed."""
    if sys.platform != "win32":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        with suppress(OSError):
            os.killpg(os.getpid(), signal.SIGTERM)


def _die() -> NoReturn:
    kill_group(os.getpid())
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    given = sys.argv[1]
    Worker().serve(lambda: load(find(given)))


if __name__ == "__main__":
    main()

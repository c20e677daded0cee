"""One bot in one match, in a sandbox. It runs only while it starts and while it is to move."""

import secrets
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Self, TypeVar

import msgspec

from pencilpit.hosting.building import Built, java_options
from pencilpit.hosting.limits import Limits
from pencilpit.hosting.loopback import URL
from pencilpit.hosting.mounts import BOT
from pencilpit.hosting.sandbox import Job, Sandbox
from pencilpit.hosting.sandboxed_child import SandboxedChild
from pencilpit.hosting.worker_protocol import WorkerProtocol
from pencilpit_client.bot import short_note
from pencilpit_client.child import Steps
from pencilpit_client.errors import BotError
from pencilpit_client.match import Match
from pencilpit_client.program import question_for
from pencilpit_client.protocol import READY_SECONDS, ProgramProtocol, Question, Reply, from_now
from pencilpit_client.protocol_lookup import find_protocol
from pencilpit_client.recipes import PROGRAM
from pencilpit_client.retries import offer_to_retry

if TYPE_CHECKING:
    from pencilpit.api.local_reads import Reads

T = TypeVar("T")

_WORKER = "from pencilpit_client.hosted_worker import main; main()"
_SLACK_SECONDS = 0.5
"""A protocol keeps the time itself. After this much more it is cut short, whatever it awaits."""
_LARGEST_MOVE = 1 << 16
_LONGEST_FAULT = 1 << 13
_LAST_WORDS = 2000


class _Overdue(Exception):
    pass


class SandboxedBot:
    """Once closed it may be started again, for another match, and then has a new sandbox.

    The sandbox dies with the thread that started it, and a move may start one too. `starting` and
    `moving` are `start` and `move` as steps, for a loop that watches `child`.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        built: Built,
        core: int,
        reads: "Reads",
        limits: Limits = Limits(),  # noqa: B008 - it is frozen
        seed: int | None = None,
        token: str = "hosted",
    ) -> None:
        self._sandbox, self._built, self._core, self._reads = sandbox, built, core, reads
        variables = {"PENCILPIT_URL": URL, "PENCILPIT_TOKEN": token}
        if seed is not None:
            variables["PYTHONHASHSEED"] = "0"  # The order of a set is chance too.
        command = _command(built, limits, secrets.randbits(53) if seed is None else seed)
        job = Job(built.language, command, built.folder, core, limits, variables, self._serve)
        self.child = SandboxedChild(sandbox, job)
        self._protocol: ProgramProtocol | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def wants_legal(self) -> bool:
        return self._protocol is None or self._protocol.wants_legal

    @property
    def wants_endings(self) -> bool:
        return self._protocol is not None and self._protocol.wants_endings

    @property
    def log(self) -> str:
        """What it has printed in this match. It is whole once the bot is closed."""
        return str(self.child.printed)

    def start(self, options: bytes | None = None) -> None:
        """`options` are the game's, as JSON. Raises `BotError` or `NoSandbox`."""
        self.child.run(self.starting(options))

    def move(self, match: bytes, seconds: float) -> Reply:
        """`match` is the API's, as a line of JSON. Raises `NoSandbox`."""
        return self.child.run(self.moving(match, seconds))

    def refused(self) -> None:
        if self._protocol is not None:
            self._protocol.refused()

    def ended(self, match: bytes) -> None:
        """If it `wants_endings`, it gets this one, and a moment in which to exit."""
        self.child.run(self.ending(match))

    def close(self) -> None:
        self._stop()
        self._protocol = None

    def starting(self, options: bytes | None = None) -> Steps[None]:
        try:
            with self._running():
                yield from _until(from_now(READY_SECONDS), self._speak().start(options))
        except (BotError, _Overdue) as error:
            fault = self._fault(str(error) or f"The bot was still starting after {READY_SECONDS} s")
            self._sandbox.check(self._built.language, self._core)
            words = self.log[-_LAST_WORDS:].strip()
            raise BotError(f"{fault}\nIt printed:\n{words}" if words else fault) from None

    def moving(self, match: bytes, seconds: float) -> Steps[Reply]:
        """All the time for which it runs is on its clock, a second launch too."""
        try:
            protocol = self._speak()
            began = monotonic()
            with self._running():
                question = _question(protocol, match, seconds)
                reply = yield from _until(began + seconds + _SLACK_SECONDS, protocol.turn(question))
            if self.child.breach is not None or (reply.fault is not None and not reply.retry):
                raise BotError(reply.fault or "")
            if reply.move is not None and len(reply.move) > _LARGEST_MOVE:
                raise BotError(f"The bot's move is {len(reply.move):,} bytes long")
        except BotError as error:
            return Reply(fault=self._fault(str(error)))
        except _Overdue:
            reply = Reply()
        spent = max(reply.seconds, 0) + max(self.child.asked_at - began, 0)
        if (reply.move is None and reply.fault is None) or spent >= seconds:
            self._stop()
            return Reply(None, max(spent, seconds))
        fault = reply.fault and reply.fault[:_LONGEST_FAULT]
        retry = reply.retry and offer_to_retry(reply.retry.allowed, reply.retry.answer)
        return Reply(reply.move, spent, short_note(reply.note), fault, retry)

    def ending(self, match: bytes) -> Steps[None]:
        if self._protocol is not None and self._protocol.wants_endings:
            with self._running():
                self._protocol.ended(match)
                yield from self._protocol.close()

    def _speak(self) -> ProgramProtocol:
        if self._protocol is None:
            self.child.forget()
            if self._built.has_play:
                self._protocol = WorkerProtocol(self.child)
                self._protocol.wants_legal = self._built.wants_legal
            else:
                self._protocol = find_protocol(self._built.protocol)(self.child)
        return self._protocol

    @contextmanager
    def _running(self) -> Iterator[None]:
        self.child.resume()
        try:
            yield
        except msgspec.ValidationError:
            raise BotError(f"A {self._built.protocol} engine cannot play this game") from None
        except RecursionError:
            raise BotError("The bot's move is nested too deeply") from None
        finally:
            self.child.pause()

    def _stop(self) -> None:
        self.child.run(self.child.stop())

    def _fault(self, message: str) -> str:
        """A limit that it has passed is the cause, whatever came of that."""
        self._stop()
        if self.child.breach is not None:
            return f"The bot {self.child.breach}, and was stopped"
        if len(message) > _LONGEST_FAULT:
            return f"{message[: _LONGEST_FAULT // 2]}\n…\n{message[-_LONGEST_FAULT // 2 :]}"
        return message

    def _serve(self, connection: socket.socket) -> None:
        from pencilpit.api.local_reads import serve_connection  # Few bots ever call.

        serve_connection(connection, self._reads)


def _command(built: Built, limits: Limits, seed: int) -> list[str]:
    entry, program = f"{BOT}/{built.entry}", f"{BOT}/{PROGRAM}"
    if built.has_play:
        parameters = [word for each in built.parameters for word in each]
        return ["python", "-S", "-P", "-c", _WORKER, str(seed), entry, *parameters]
    return {
        "python": ["python", entry],
        "javascript": ["node", f"--max-old-space-size={limits.memory_mb * 3 // 4}", entry],
        "java": ["java", *java_options(limits), "-jar", program],
    }.get(built.language, [program])


class _Named(msgspec.Struct):
    id: str


def _question(protocol: ProgramProtocol, match: bytes, seconds: float) -> Question:
    if protocol.view_type is None:
        name = msgspec.json.decode(match, type=_Named).id
        return Question(name, b"", 0, 0, seconds=seconds, line=match)
    return question_for(protocol, msgspec.json.decode(match, type=Match), seconds)


def _until(deadline: float, steps: Steps[T]) -> Steps[T]:
    with closing(steps):
        try:
            wake_at = next(steps)
            while monotonic() < deadline:
                yield min(wake_at, deadline)
                wake_at = next(steps)
        except StopIteration as done:
            result: T = done.value
            return result
    raise _Overdue

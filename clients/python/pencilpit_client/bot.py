"""An author's `play` function or class, and one turn of it."""

import inspect
import os
import random
import time
import traceback
from collections.abc import Callable, Coroutine, Generator, Iterable, Sequence
from types import FrameType
from typing import Any, get_args, get_origin

import msgspec

from pencilpit_client.encoding import encode
from pencilpit_client.errors import BotError, ParseError, TurnOver
from pencilpit_client.legal import Fetch, legal_moves
from pencilpit_client.match import Match
from pencilpit_client.messages import Decision, TurnRequest
from pencilpit_client.parameters import takes_match
from pencilpit_client.reads import Reads
from pencilpit_client.retries import Retry, offer_to_retry

_LARGEST_MOVE = 1 << 20
_LONGEST_NOTE = 200
_SDK = os.path.dirname(__file__)
_MACHINERY = (_SDK, os.path.join(os.path.dirname(inspect.__file__), "asyncio"), "<frozen ")


class _Interrupted(BaseException):
    """The match is over, and another needs the process."""


class _Timed:
    """Awaits a coroutine, and adds up the time that passes between its suspensions."""

    def __init__(self, coroutine: Coroutine[Any, Any, Any]) -> None:
        self._coroutine = coroutine
        self.seconds = 0.0

    def __await__(self) -> Generator[Any, Any, Any]:
        resume: Callable[[Any], Any] = self._coroutine.send
        value: Any = None
        while True:
            began = time.monotonic()
            try:
                awaited = resume(value)
            except StopIteration as stop:
                return stop.value
            finally:
                self.seconds += time.monotonic() - began
            try:
                resume, value = self._coroutine.send, (yield awaited)
            except BaseException as error:
                resume, value = self._coroutine.throw, error


class Bot:
    """Given a `seed`, it seeds `random` before each turn, so that any turn can be had again."""

    def __init__(
        self,
        play: Callable[..., Any],
        fetch: Fetch,
        seed: int | None = None,
        reads: Reads | None = None,
    ) -> None:
        self._play = play
        self._reads = reads
        self._fetch = fetch
        self._seed = seed
        self._is_class = isinstance(play, type)
        self._wants_match = isinstance(play, type) and takes_match(play)
        method = check(play)
        self.is_async = inspect.iscoroutinefunction(method)
        self._view_type, self._move_type = _asked_types(method)
        self._decode = msgspec.json.Decoder(Match).decode
        self._memories: dict[str, Any] = {}
        self._read_legal = False
        self.thinking: set[str] = set()
        """The matches for which `play` is running."""

    def decide(self, turn: TurnRequest) -> Decision:
        try:
            match = self._begin(turn)
            return self._made(match, self._call(match))
        except ParseError as error:
            return _unparsed(match, error)
        except (Exception, SystemExit, _Interrupted) as error:
            return _failed(turn, error)
        finally:
            self.thinking.discard(turn.match)

    async def decide_async(self, turn: TurnRequest) -> Decision:
        try:
            match = self._begin(turn)
            thought = _Timed(self._call(match))
            decision = self._made(match, await thought)
            decision.blocked = thought.seconds
            return decision
        except ParseError as error:
            return _unparsed(match, error)
        except (Exception, SystemExit) as error:
            return _failed(turn, error)
        finally:
            self.thinking.discard(turn.match)

    def forget(self, match: str) -> None:
        self._memories.pop(match, None)

    def interrupt(self, frame: FrameType | None) -> None:
        """For a signal's handler: end the turn, if that frame is within a plain `play`."""
        stack = traceback.walk_stack(frame) if frame and not self.is_async else ()
        if any(each.f_code is Bot._call.__code__ for each, _ in stack):
            raise _Interrupted

    def _begin(self, turn: TurnRequest) -> Match:
        self.thinking.add(turn.match)
        match = self._decode(turn.json)._attach(self._legal_moves, turn.received, self._reads)
        if self._view_type is not Any:
            match.view = msgspec.convert(match.view, self._view_type, str_keys=True)
        if self._seed is not None:
            # The halves of a duel's pair get the same luck, which so cancels out.
            which = match.id if match.pair is None else match.pair
            again = "+" * len(match.refusals)
            random.seed(f"{self._seed} {which} {match.seat} {match.turn}{again}")
        return match

    def _call(self, match: Match) -> Any:
        if not self._is_class:
            return self._play(match)
        if (memory := self._memories.get(match.id)) is None:
            memory = self._play(match) if self._wants_match else self._play()
            self._memories[match.id] = memory
        return memory.play(match)

    def _legal_moves(self, match: Match) -> Sequence[Any]:
        self._read_legal = True
        return legal_moves(self._fetch, self._move_type, match)

    def _made(self, match: Match, move: Any) -> Decision:
        try:
            json = msgspec.Raw(encode(move))
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise BotError(f"play() must return a move, but {error}") from None
        if len(json) > _LARGEST_MOVE:
            # A server may hang up on such a request, which would look like an outage.
            raise BotError(f"play() must return a move, and not {len(json):,} bytes")
        asked = match.__dict__
        made = Decision(match.id, json, True, None, self._read_legal)
        if "note" in asked:
            made.note = short_note(match.note)
        if "retries" in asked:
            made.retry = _retry(match, bytes(json).decode())
        return made


def _retry(match: Match, answer: str) -> Retry:
    if not isinstance(match.retries, int):
        raise BotError(f"match.retries must be a whole number, not {match.retries!r}")
    return offer_to_retry(match.retries, answer)


def _unparsed(match: Match, error: ParseError) -> Decision:
    try:
        return Decision(match.id, fault=str(error), retry=_retry(match, error.text))
    except BotError as mistake:
        return Decision(match.id, fault=str(mistake))


def short_note(note: object) -> str | None:
    """Whatever a bot noted, as text that a server takes."""
    if note is None:
        return None
    text = str(note).encode(errors="replace").decode()
    return text if len(text) <= _LONGEST_NOTE else f"{text[: _LONGEST_NOTE - 1]}…"


def check(play: Callable[..., Any]) -> Callable[..., Any]:
    """The function that makes the moves, if it can be called as the runner will call it."""
    if not isinstance(play, type):
        if not (callable(play) and _accepts(play, 1)):
            raise BotError("play must be a function of one argument: `def play(match):`")
        return play
    method: Any = getattr(play, "play", None)
    plain = inspect.isfunction(inspect.getattr_static(play, "play", None))
    if not (callable(method) and _accepts(method, 2 if plain else 1)):
        raise BotError(f"{play.__name__} needs a method `def play(self, match):`")
    if not (_accepts(play, 1) or _accepts(play, 0)):
        raise BotError(f"{play.__name__}.__init__ must take the match, or nothing")
    return method  # type: ignore[no-any-return]


def authors_frames(frames: Iterable[traceback.FrameSummary]) -> traceback.StackSummary:
    return traceback.StackSummary.from_list(
        [frame for frame in frames if not frame.filename.startswith(_MACHINERY)]
    )


def authors_traceback(error: BaseException) -> str:
    """The traceback without the SDK's own frames."""
    report = traceback.TracebackException.from_exception(error)
    report.stack = authors_frames(report.stack)
    return "".join(report.format()).rstrip()


def _failed(turn: TurnRequest, error: BaseException) -> Decision:
    if isinstance(error, TurnOver | _Interrupted):
        return Decision(turn.match)
    fault = str(error) if isinstance(error, BotError) else authors_traceback(error)
    return Decision(turn.match, fault=fault)


def _accepts(function: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except (TypeError, ValueError):
        return False
    return True


def _asked_types(play: Callable[..., Any]) -> tuple[Any, ...]:
    """The View and Move of an argument annotated `Match[View, Move]`."""
    for hint in getattr(play, "__annotations__", {}).values():
        if isinstance(hint, str):
            try:
                hint = eval(hint, inspect.unwrap(play).__globals__)
            except (NameError, AttributeError):
                continue  # Imported for the type checker alone.
        if get_origin(hint) is Match:
            return get_args(hint)
    return Any, Any

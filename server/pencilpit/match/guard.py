"""The guard around every call into a plugin: what it raises, and how long it may run.

A call runs on the event loop, so only a signal can interrupt it. Under `rule_time_limit` a timer
ticks, and its handler looks down the stack for a guarded call. So a call pays nothing for its
limit. Python runs the handler between bytecodes, in a sleep or a blocking call, and inside
regular expressions and the arithmetic of huge integers.
"""

import logging
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from time import perf_counter, thread_time
from traceback import format_exception_only
from types import FrameType
from typing import Any, NoReturn, ParamSpec, Protocol, TypeVar

from pencilpit.game.interface import Game
from pencilpit.game.plugin import Plugin
from pencilpit.match.time_limits import LEAST_SECONDS, Place, TimeLimits

logger = logging.getLogger(__name__)

RULE_SECONDS = 2

_SLOW_SECONDS = 0.25
_NOTICED_SECONDS = LEAST_SECONDS / 4
_TICK_SECONDS = 0.1
_TICKS_A_LIMIT = 4
_LEAST_TICKS = 3
"""A collection of garbage spans one tick however long it takes, and is no fault of the rule."""
_UNWINDING_SECONDS = 1
_ALERT_SECONDS = 1
"""For this long after a call was stopped, ticks are quick, as more of its kind tend to follow."""

P = ParamSpec("P")
R = TypeVar("R")


class GameError(Exception):
    """The plugin failed. Its own exception is the cause."""


class RuleTimeout(BaseException):
    """Raised inside a rule that has run too long. `except Exception` lets it through."""


class LastResort(Protocol):
    """For a call that goes on although it has been stopped, or that no tick reaches."""

    def expect_tick(self, seconds: float) -> None:
        """Call `give_up_on_running_call` unless told this again in time. 0 is never."""

    def __call__(self, place: Place) -> NoReturn: ...


def guarded(call: Callable[P, R]) -> Callable[P, R]:
    """Its first argument is a game, a `Plugin` or a `Position`. A keyword may give `match_id`."""

    @wraps(call)
    def guard(*args: P.args, **kwargs: P.kwargs) -> R:
        started = perf_counter()
        try:
            return call(*args, **kwargs)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise GameError("".join(format_exception_only(error)).strip()) from error
        finally:
            if (seconds := perf_counter() - started) > _NOTICED_SECONDS:
                _after_long_call(_place(args[0], kwargs, call.__name__), seconds)

    return guard


_GUARD_CODE = guarded(print).__code__


@contextmanager
def rule_time_limit(
    seconds: float = RULE_SECONDS,
    *,
    last_resort: LastResort | None = None,
    may_be_slow: bool = False,
) -> Iterator[None]:
    """Stop any guarded call that runs longer, with a `GameError`. An inner limit prevails.

    It takes SIGALRM, and covers the main thread only. On Windows it does nothing. With
    `may_be_slow`, as while rules load, a call that ends in time is not logged.
    """
    if not hasattr(signal, "setitimer"):
        yield
        return
    if _watchdogs and (outer := _watchdogs[-1].last_resort):
        outer.expect_tick(0)
    watchdog = _Watchdog(seconds, last_resort, may_be_slow)
    _watchdogs.append(watchdog)
    handler = signal.signal(signal.SIGALRM, watchdog.tick)
    timer = signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
    watchdog.arm_last_resort()
    try:
        yield
    finally:
        watchdog.is_on = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, *timer)
        _watchdogs.remove(watchdog)
        if _watchdogs:
            _watchdogs[-1].arm_last_resort()


def stopped_calls() -> int:
    """How many calls the present time limit has stopped."""
    return _watchdogs[-1].stops if _watchdogs else 0


def give_up_on_running_call() -> None:
    """Go to the last resort, if there is one and the caller is inside a guarded call."""
    if _watchdogs and (stack := _guarded_stack(sys._getframe())):
        _watchdogs[-1].give_up(stack)


@dataclass
class _Call:
    """A guarded call that a tick has found running."""

    frame: FrameType
    wall: float = field(default_factory=perf_counter)
    cpu: float = field(default_factory=thread_time)
    seconds: float = 0
    ticks: int = 1
    stopped_in: str | None = None
    """The plugin's method."""
    tracer: Any = field(default_factory=sys.gettrace)

    def count_tick(self, interval: float) -> None:
        """Time in which the process was paused, or waited for a core, is not the rule's."""
        wall, cpu = perf_counter(), thread_time()
        self.seconds += max(cpu - self.cpu, min(wall - self.wall, interval))
        self.wall, self.cpu = wall, cpu
        self.ticks += 1


class _Watchdog:
    def __init__(self, seconds: float, last_resort: LastResort | None, may_be_slow: bool) -> None:
        self.is_on = True
        self.may_be_slow = may_be_slow
        self.stops = 0
        self.last_resort = last_resort
        self._seconds = seconds
        self._limits = TimeLimits(seconds)
        self._call: _Call | None = None
        self._interval = _TICK_SECONDS
        self._alert_until = 0.0

    def arm_last_resort(self) -> None:
        """Also before the first tick, as a rule that is called until then may keep it away."""
        if self.last_resort is not None:
            self.last_resort.expect_tick(self._seconds + _UNWINDING_SECONDS)

    def tick(self, _: int, frame: FrameType | None) -> None:
        if not self.is_on:
            return
        self.arm_last_resort()
        stack = _guarded_stack(frame)
        if not stack:
            is_alert = perf_counter() < self._alert_until
            self._tick_every(LEAST_SECONDS / _TICKS_A_LIMIT if is_alert else _TICK_SECONDS)
            return
        call = self._call
        if call is not None and call.frame is stack[0]:
            call.count_tick(self._interval)
        else:
            call = self._call = _Call(stack[0])
        if call.stopped_in is not None:
            if call.seconds > _UNWINDING_SECONDS:
                self.give_up(stack)
            _raise_in_handlers(stack[2:])
            raise RuleTimeout
        limit = self._limits.of(_place_of(stack), perf_counter())
        self._tick_every(min(_TICK_SECONDS, limit / _TICKS_A_LIMIT))
        if call.seconds >= limit and call.ticks >= _LEAST_TICKS:
            call.stopped_in, call.seconds = _method(stack), 0
            raise RuleTimeout

    def call_ended(self, place: Place, seconds: float, frame: FrameType) -> None:
        """Raises if the call was stopped, whatever the rule made of that."""
        call, now = self._call, perf_counter()
        self._call = None
        if call is None or call.frame is not frame:
            call = _Call(frame)
        if (method := call.stopped_in) is None:
            self._limits.note_return(place, min(seconds, call.seconds + 2 * self._interval), now)
            return
        sys.settrace(call.tracer)
        self.stops += 1
        self._limits.note_stop(place, now)
        self._alert_until = now + _ALERT_SECONDS
        self._tick_every(LEAST_SECONDS / _TICKS_A_LIMIT)
        _log(logging.ERROR, "was stopped", place, f"{method} ran for {seconds:.2f} s")
        raise GameError(f"{method} was stopped after {seconds:.2f} s") from sys.exception()

    def give_up(self, stack: list[FrameType]) -> None:
        if self.last_resort is None:
            return
        self.is_on = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        sys.settrace(None)
        place, detail = _place_of(stack), f"{_method(stack)} cannot be stopped; restarting"
        _log(logging.ERROR, "is stuck", place, detail)
        self.last_resort(place)

    def _tick_every(self, interval: float) -> None:
        if interval != self._interval:
            self._interval = interval
            signal.setitimer(signal.ITIMER_REAL, interval, interval)


_watchdogs: list[_Watchdog] = []


def _after_long_call(place: Place, seconds: float) -> None:
    if _watchdogs:
        _watchdogs[-1].call_ended(place, seconds, sys._getframe(1))
    if seconds > _SLOW_SECONDS and not (_watchdogs and _watchdogs[-1].may_be_slow):
        _log(logging.WARNING, "was slow", place, f"{place.call} took {seconds:.2f} s")


def _log(level: int, what: str, place: Place, detail: str) -> None:
    where = f" in match {place.match}" if place.match else ""
    ids = {"game": place.game} | ({"match": place.match} if place.match else {})
    logger.log(level, "The %s plugin %s%s: %s", place.game, what, where, detail, extra=ids)


def _guarded_stack(frame: FrameType | None) -> list[FrameType]:
    """The guard's frame, the guarded function's, and on inwards. Empty outside such a function."""
    stack = []
    while frame is not None:
        stack.append(frame)
        if frame.f_code is _GUARD_CODE:
            is_inside = len(stack) > 1 and stack[-2].f_code is frame.f_locals["call"].__code__
            return stack[::-1] if is_inside else []
        frame = frame.f_back
    return []


def _method(stack: list[FrameType]) -> str:
    """The outermost function that is not pencilpit's own."""
    foreign = (f for f in stack if not f.f_globals.get("__name__", "").startswith("pencilpit."))
    return next(foreign, stack[1]).f_code.co_name


def _place_of(stack: list[FrameType]) -> Place:
    given = stack[0].f_locals
    return _place(given["args"][0], given["kwargs"], given["call"].__name__)


def _place(subject: Any, keywords: dict[str, Any], call: str) -> Place:
    if isinstance(subject, Game | Plugin):
        return Place(subject.name, keywords.get("match_id", ""), call)
    return Place(subject.game.name, subject.match_id, call)


def _raise_in_handlers(frames: list[FrameType]) -> None:
    """For a rule with a bare `except`: raise again at the first line of the clause that catches."""

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise RuleTimeout
        return trace

    for frame in frames:
        frame.f_trace = trace
    sys.settrace(lambda *_: None)

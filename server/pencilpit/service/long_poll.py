"""How long a request may wait for news."""

import asyncio
from collections.abc import Callable
from contextvars import Context
from math import ceil
from typing import Self, TypeAlias

from pencilpit.match.refusal import Refusal
from pencilpit.store.wakeups import Watch

Gone: TypeAlias = Callable[[], asyncio.Future[None]]
"""Gives a future that is done when the client has left. It is shared, so never cancel it."""

_LEEWAY_SECONDS = 0.05
"""For a request whose time is up to be answered, and free its place."""
_BRIEF_SECONDS = 0.5
"""Under load most waits are over sooner, and so never need a timer of their own."""


class LongPolls:
    """The requests that may wait in this process."""

    def __init__(self, most_each: int) -> None:
        self._most_each = most_each
        self._closed = False
        self.places: dict[str, set[LongPoll]] = {}
        self.untimed: set[LongPoll] = set()
        self._will_set_timers = False

    def admit(
        self,
        who: str,
        seconds: float,
        gone: Gone,
        on_wait: Callable[[], None],
    ) -> "LongPoll":
        """`on_wait` is called as the first wait begins."""
        if self._closed or seconds <= 0:
            return NO_WAIT
        taken = self.places.get(who, ())
        if len(taken) >= self._most_each:
            soonest = min(each.deadline for each in taken) - asyncio.get_running_loop().time()
            raise Refusal(
                "limit_reached",
                f"You have {len(taken)} waiting requests, the most allowed (max_waiting); one "
                "request to the game's turns route can wait for all of your matches",
                retry_after=ceil(max(0, soonest) + _LEEWAY_SECONDS),
            )
        return LongPoll(self, who, seconds, gone, on_wait)

    def time(self, long_poll: "LongPoll") -> None:
        """See that it ends at its deadline."""
        loop = asyncio.get_running_loop()
        if long_poll.deadline - loop.time() <= _BRIEF_SECONDS:
            long_poll.set_timer()
            return
        self.untimed.add(long_poll)
        if not self._will_set_timers:
            self._will_set_timers = True
            loop.call_later(_BRIEF_SECONDS, self._set_timers, context=Context())

    def _set_timers(self) -> None:
        self._will_set_timers = False
        while self.untimed:
            self.untimed.pop().set_timer()

    def close(self) -> None:
        """Let every request go now, and let no more wait."""
        self._closed = True
        for place in self.places.values():
            for long_poll in place:
                long_poll.end()


class LongPoll:
    """While open, as a context manager, it holds a place in the waiting room."""

    __slots__ = (
        "_gone",
        "_leaving",
        "_on_wait",
        "_over",
        "_room",
        "_timer",
        "_watch",
        "_who",
        "deadline",
    )

    def __init__(
        self,
        room: LongPolls,
        who: str,
        seconds: float,
        gone: Gone,
        on_wait: Callable[[], None],
    ) -> None:
        self.deadline = asyncio.get_running_loop().time() + seconds
        self._room = room
        self._who = who
        self._gone = gone
        self._on_wait = on_wait
        self._over = False
        self._watch: Watch | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._leaving: asyncio.Future[None] | None = None

    def __enter__(self) -> Self:
        self._room.places.setdefault(self._who, set()).add(self)
        return self

    def __exit__(self, *_: object) -> None:
        place = self._room.places[self._who]
        place.discard(self)
        if not place:
            del self._room.places[self._who]
        self._room.untimed.discard(self)
        if self._timer is not None:
            self._timer.cancel()
        if self._leaving is not None:
            self._leaving.remove_done_callback(self.end)

    @property
    def waited(self) -> bool:
        return self._watch is not None

    async def wait(self, watch: Watch) -> bool:
        """True when the watch is woken; False when it is time to answer anyway."""
        if self._over:
            return False
        if self._leaving is None:
            self._on_wait()
            self._room.time(self)
            self._leaving = self._gone()
            self._leaving.add_done_callback(self.end)
        self._watch = watch
        await watch.sleep()
        return not self._over

    def set_timer(self) -> None:
        self._timer = asyncio.get_running_loop().call_at(self.deadline, self.end)

    def end(self, *_: object) -> None:
        self._over = True
        if self._watch is not None:
            self._watch.wake()


class _NoWait(LongPoll):
    def __init__(self) -> None:
        self._over = True
        self._watch = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass


NO_WAIT: LongPoll = _NoWait()

"""Clocks, as values that are told the time. All times are ms of the game's uptime."""

from msgspec import Struct


class Clock(Struct, frozen=True, array_like=True):
    """Each move gets `move_ms`, and time beyond that comes out of the seat's bank."""

    move_ms: int
    bank_ms: int


class Timer(Struct, frozen=True, array_like=True, gc=False):
    """One seat's side of the clock."""

    bank_ms: int
    moves: int = 0
    spent_ms: int = 0
    since: int | None = None
    """When the seat came to move, or None while it is not to move."""
    retries: int = 0
    """How often its bot has tried again after a refusal."""

    def deadline(self, clock: Clock) -> int:
        assert self.since is not None, "a stopped timer has no deadline"
        return self.since + clock.move_ms + self.bank_ms

    def elapsed(self, now: int) -> int:
        # Processes agree on the time only to within a few ms, so `now` may precede `since`.
        return now - self.since if self.since is not None and now > self.since else 0

    def left(self, clock: Clock, now: int) -> int:
        whole = clock.move_ms + self.bank_ms
        return whole if self.since is None else max(0, whole - self.elapsed(now))

    def run_from(self, since: int | None) -> "Timer":
        return Timer(self.bank_ms, self.moves, self.spent_ms, since, self.retries)

    def charge(self, clock: Clock, elapsed: int) -> "Timer":
        """Stopped, after a move that took this long."""
        bank = self.bank_ms if elapsed <= clock.move_ms else self.bank_ms + clock.move_ms - elapsed
        return Timer(bank, self.moves + 1, self.spent_ms + elapsed, None, self.retries)

    def plus_retries(self, count: int) -> "Timer":
        return Timer(self.bank_ms, self.moves, self.spent_ms, self.since, self.retries + count)

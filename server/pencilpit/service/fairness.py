"""Shares a process between its clients, by making the greedy wait. Nobody is refused.

A client is a player, or an address where there is no token. It is greedy only beside another that
asks for far less, so a lone bot is never held, nor are two that play each other. Its reads and its
writes queue apart, so that its polling does not hold up its own moves.
"""

import asyncio
from collections import deque
from heapq import nsmallest
from time import monotonic, thread_time
from typing import Literal, TypeAlias

from pencilpit.service.long_poll import Gone

Kind: TypeAlias = Literal["player", "house", "address"]

_WINDOW_SECONDS = 1
_TIMES_AS_MUCH = 4
_MODEST = 8
"""Up to this demand, a client is never greedy."""
_BYTES_A_REQUEST = 2048
"""A reply weighs as one request for each such part of it."""
_REST = 2
"""After a read, a greedy client rests for this many times as long as the read took."""
_LONGEST_REST_SECONDS = 1
_COSTLY_SECONDS = 0.005
_MOST_YARDSTICKS = 8


class _Traffic:
    """Everybody's reads, or everybody's writes."""

    def __init__(self, at_once: int, present_seconds: float) -> None:
        self.at_once = at_once
        """How many a greedy client may have running."""
        self.present_seconds = present_seconds
        """How long a client is made way for after a request, since it may be thinking."""
        self.yardsticks: list[_Lane] = []
        """Of those that are made way for, the two that asked for least, and any newcomers."""


class _Lane:
    """One client's reads, or its writes."""

    __slots__ = ("before", "lately", "present_until", "queue", "running", "traffic")

    def __init__(self, traffic: _Traffic) -> None:
        self.traffic = traffic
        self.running = 0
        self.queue: deque[tuple[asyncio.Future[bool], int]] = deque()
        self.present_until = 0.0
        self.lately = self.before = 0
        """Its demand in this window and the one before. For reads that is the most requests that
        the client had open; for writes it is their number, in which opponents are level."""

    def demand(self) -> int:
        return max(self.lately, self.before, 1)

    def is_greedy(self) -> bool:
        if self.lately <= _MODEST and self.before <= _MODEST:
            return False
        share = self.demand() / _TIMES_AS_MUCH
        return any(each.demand() < share for each in self.traffic.yardsticks)

    def has_room(self) -> bool:
        return self.running < self.traffic.at_once or not self.is_greedy()

    def mark_present(self, now: float) -> None:
        traffic = self.traffic
        if self.present_until < now and len(traffic.yardsticks) < _MOST_YARDSTICKS:
            traffic.yardsticks.append(self)
        self.present_until = now + traffic.present_seconds

    def release(self, weight: int) -> None:
        self.running -= weight
        while self.queue and self.has_room():
            admitted, weight = self.queue.popleft()
            if not admitted.done():
                self.running += weight
                admitted.set_result(True)


class _Client:
    __slots__ = ("kind", "open", "reads", "waiting", "writes")

    def __init__(self, kind: Kind, reads: _Lane, writes: _Lane) -> None:
        self.kind = kind
        self.reads = reads
        self.writes = writes
        self.open = 0
        self.waiting = 0
        """Requests that wait for news, which do not count as open."""

    def mark_present(self, now: float, is_writing: bool) -> None:
        """Moves give way to players only. Reads also do to spectators, and house bots in play."""
        if self.kind == "player":
            self.reads.mark_present(now)
            self.writes.mark_present(now)
        elif is_writing == (self.kind == "house"):
            self.reads.mark_present(now)


class Ticket:
    """A request's place among those that run. It must be given back, once."""

    __slots__ = ("_began", "_client", "_lane", "_weight", "admitted")

    def __init__(self, client: _Client, writes: int) -> None:
        self._client = client
        self._lane = lane = client.writes if writes else client.reads
        self._weight = writes or 1
        self._began: tuple[float, float] | None = None
        self.admitted: asyncio.Future[bool] | None = None
        """If this is set, the request must `wait` before it runs."""
        client.open += 1
        client.writes.lately += writes
        client.reads.lately = max(client.reads.lately, client.open)
        if lane.queue or not lane.has_room():
            self.admitted = asyncio.get_running_loop().create_future()
            lane.queue.append((self.admitted, self._weight))
        else:
            lane.running += self._weight
            if not writes:
                self._begin_read()

    async def wait(self, gone: Gone) -> bool:
        """False if the client left first. A write is made all the same, as it would be unqueued."""
        admitted = self.admitted
        assert admitted is not None
        if self._lane is self._client.writes:
            return await admitted

        def give_up(_: object) -> None:
            if not admitted.done():
                admitted.set_result(False)

        leaving = gone()
        leaving.add_done_callback(give_up)
        try:
            return await admitted
        finally:
            leaving.remove_done_callback(give_up)
            self._begin_read()

    def step_aside(self) -> None:
        """The request waits for news, which costs nobody anything."""
        self._client.open -= 1
        self._client.waiting += 1
        self._lane.release(self._weight)
        self._weight = 0

    def give_back(self, reply_bytes: int) -> None:
        client, lane, weight, admitted = self._client, self._lane, self._weight, self.admitted
        if reply_bytes > _BYTES_A_REQUEST:
            client.reads.lately = max(client.reads.lately, reply_bytes // _BYTES_A_REQUEST)
        if not weight:
            client.waiting -= 1
            return
        client.open -= 1
        if admitted is not None:
            admitted.cancel()
            if admitted.cancelled() or not admitted.result():
                return
        if self._began is None:
            lane.release(weight)
            return
        wall, cpu = self._began
        # Fewer at once is no help against requests of which one alone keeps others waiting.
        if thread_time() - cpu > _COSTLY_SECONDS:
            lane.running += lane.traffic.at_once
            weight += lane.traffic.at_once
        seconds = min(_REST * (monotonic() - wall), _LONGEST_REST_SECONDS)
        asyncio.get_running_loop().call_later(seconds, lane.release, weight)

    def _begin_read(self) -> None:
        if self._lane.is_greedy():
            self._began = monotonic(), thread_time()


class Fairness:
    def __init__(self) -> None:
        self._clients: dict[str, _Client] = {}
        self._reads = _Traffic(at_once=4, present_seconds=15)
        self._writes = _Traffic(at_once=16, present_seconds=3)
        self._window_ends = 0.0

    def ticket(self, who: str, kind: Kind, writes: int) -> Ticket:
        """`writes` is the number of moves, or other changes, that the request asks for."""
        now = monotonic()
        if now > self._window_ends:
            self._next_window(now)
        if (client := self._clients.get(who)) is None:
            client = self._clients[who] = _Client(kind, _Lane(self._reads), _Lane(self._writes))
        client.mark_present(now, writes > 0)
        return Ticket(client, writes)

    def close(self) -> None:
        """Let every request run now, and hold no more."""
        self._reads.at_once = self._writes.at_once = 2**31
        for client in self._clients.values():
            client.reads.release(0)
            client.writes.release(0)

    def _next_window(self, now: float) -> None:
        self._window_ends = now + _WINDOW_SECONDS
        present: dict[_Traffic, list[_Lane]] = {self._reads: [], self._writes: []}
        for who, client in list(self._clients.items()):
            if client.waiting:
                client.mark_present(now, is_writing=False)
            for lane in (client.reads, client.writes):
                lane.before, lane.lately = lane.lately, 0
                if lane.present_until >= now:
                    present[lane.traffic].append(lane)
            client.reads.lately = client.open
            is_idle = not (client.open or client.waiting or client.reads.before)
            if is_idle and client.reads.present_until < now:
                del self._clients[who]
        for traffic, lanes in present.items():
            traffic.yardsticks = nsmallest(2, lanes, key=_Lane.demand)

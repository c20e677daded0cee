"""Thinking within one process: a plain `play` on a thread, an async one as tasks."""

import asyncio
import heapq
import itertools
import threading
import time
from collections import deque
from functools import partial

from pencilpit_client.bot import Bot
from pencilpit_client.messages import Decision, Deliver, TurnRequest

_LONGEST_HOLD = 0.02
"""How long a decided move may wait for others to travel with, in seconds."""


class ThreadThinker:
    """Plays one turn at a time, most urgent first, and hands decisions over in batches."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._queue: list[tuple[float, int, TurnRequest]] = []
        self._arrivals = itertools.count()
        self._forgotten: list[str] = []
        self._changed = threading.Condition()
        self._decided: deque[Decision] = deque()
        self._held = threading.Event()
        self._handing_over = threading.Lock()
        self._stopped = False

    def start(self, deliver: Deliver) -> None:
        loop = asyncio.get_running_loop()

        def on_loop(decisions: list[Decision]) -> None:
            if not self._stopped:
                loop.call_soon_threadsafe(deliver, decisions)

        threading.Thread(target=self.work, args=(on_loop,), name="play", daemon=True).start()

    def take(self, turns: list[TurnRequest]) -> None:
        with self._changed:
            for turn in turns:
                heapq.heappush(self._queue, (turn.deadline, next(self._arrivals), turn))
            self._changed.notify()

    def forget(self, matches: list[str]) -> None:
        with self._changed:
            self._forgotten += matches
            self._changed.notify()

    async def stop(self) -> None:
        self.halt()

    def halt(self) -> None:
        with self._changed, self._handing_over:
            self._stopped = True
            self._changed.notify()
        self._held.set()

    def work(self, deliver: Deliver) -> None:
        """Think on the calling thread until halted. `deliver` is called by one thread at a time."""
        threading.Thread(target=self._hand_over_held, args=(deliver,), daemon=True).start()
        while (turn := self._next(deliver)) is not None:
            self._decided.append(self._bot.decide(turn))
            if not self._queue:
                self._hand_over(deliver)
            elif not self._held.is_set():
                self._held.set()

    def _next(self, deliver: Deliver) -> TurnRequest | None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._stopped or self._forgotten or self._queue)
                if self._stopped:
                    return None
                if not self._forgotten:
                    return heapq.heappop(self._queue)[2]
                forgotten, self._forgotten = set(self._forgotten), []
                dropped = [turn for *_, turn in self._queue if turn.match in forgotten]
                if dropped:
                    self._queue = [each for each in self._queue if each[2].match not in forgotten]
                    heapq.heapify(self._queue)
            for match in forgotten:
                self._bot.forget(match)
            if dropped:
                self._decided.extend(Decision(turn.match) for turn in dropped)
                self._hand_over(deliver)

    def _hand_over_held(self, deliver: Deliver) -> None:
        """Keeps a slow turn from holding back the moves that were decided before it."""
        while self._held.wait() and not self._stopped:
            time.sleep(_LONGEST_HOLD)
            self._held.clear()
            self._hand_over(deliver)
            if self._stopped:
                return

    def _hand_over(self, deliver: Deliver) -> None:
        with self._handing_over:
            if batch := [self._decided.popleft() for _ in range(len(self._decided))]:
                deliver(batch)


class LoopThinker:
    """Plays all turns at once, on the running event loop."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._tasks: dict[str, asyncio.Task[Decision]] = {}
        self._decided: list[Decision] = []

    def start(self, deliver: Deliver) -> None:
        self._deliver = deliver
        self._loop = asyncio.get_running_loop()

    def take(self, turns: list[TurnRequest]) -> None:
        for turn in turns:
            task = self._tasks[turn.match] = self._loop.create_task(self._bot.decide_async(turn))
            task.add_done_callback(partial(self._on_done, turn.match))

    def forget(self, matches: list[str]) -> None:
        for match in matches:
            if (task := self._tasks.pop(match, None)) is not None:
                task.cancel()
            self._bot.forget(match)

    async def stop(self) -> None:
        self.forget(list(self._tasks))

    def _on_done(self, match: str, task: asyncio.Task[Decision]) -> None:
        wanted = self._tasks.pop(match, None) is not None
        if task.cancelled():
            decision = Decision(match, fault="play() was cancelled" if wanted else None)
        else:
            decision = task.result()
        if not self._decided:
            self._loop.call_soon(self._hand_over)
        self._decided.append(decision)

    def _hand_over(self) -> None:
        batch, self._decided = self._decided, []
        self._deliver(batch)

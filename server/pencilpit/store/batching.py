"""Grouping concurrent calls, since a call to Redis costs more than most of what it carries."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from contextvars import Context
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")
K = TypeVar("K", bound=Hashable)

_MOST_IN_A_BATCH = 1024


class Batcher(Generic[T, R]):
    """Runs `work` on one batch at a time. Whatever arrives meanwhile forms the next batch.

    So a lone item waits for nothing, and batches grow with the load.
    """

    def __init__(
        self, work: Callable[[list[T]], Awaitable[Sequence[R]]], most: int = _MOST_IN_A_BATCH
    ) -> None:
        self._work = work
        self._most = most
        self._queue: list[tuple[Sequence[T], asyncio.Future[Sequence[R]]]] = []
        self._task: asyncio.Task[None] | None = None

    def submit(self, items: Sequence[T]) -> Awaitable[Sequence[R]]:
        """One result an item. Items that are submitted together stay together, in order."""
        loop = asyncio.get_running_loop()
        future: asyncio.Future[Sequence[R]] = loop.create_future()
        self._queue.append((items, future))
        if self._task is None:
            # A context of its own, or the log would credit every batch to the first request.
            self._task = loop.create_task(self._drain(), context=Context())
        return future

    async def _drain(self) -> None:
        try:
            while self._queue:
                await self._run_one_batch()
        except Exception as error:
            # Those still queued would only wait their turn to meet the same failure.
            failed, self._queue = self._queue, []
            for _, future in failed:
                if not future.done():
                    future.set_exception(error)
        finally:
            self._task = None

    async def _run_one_batch(self) -> None:
        batch: list[T] = []
        taken = 0
        while taken < len(self._queue) and len(batch) < self._most:
            batch += self._queue[taken][0]
            taken += 1
        results = await self._work(batch)
        start = 0
        for items, future in self._queue[:taken]:
            if not future.done():
                future.set_result(results[start : start + len(items)])
            start += len(items)
        del self._queue[:taken]


class Coalescer(Generic[K, R]):
    """Lets concurrent askers of one question share a call. No answer is older than its question."""

    def __init__(self, ask: Callable[[K], Awaitable[R]]) -> None:
        self._ask = ask
        self._batcher = Batcher(self._ask_each_once)

    async def ask(self, question: K) -> R:
        (answer,) = await self._batcher.submit([question])
        return answer

    async def _ask_each_once(self, questions: list[K]) -> list[R]:
        distinct = set(questions)
        answers = dict(zip(distinct, await asyncio.gather(*map(self._ask, distinct)), strict=True))
        return [answers[question] for question in questions]

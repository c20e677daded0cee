"""The loop over `G/turns`: one request at a time carries all that has been decided."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec
from msgspec import Raw, Struct

from pencilpit_client.errors import ApiError, BotError
from pencilpit_client.failures import log
from pencilpit_client.faults import Fault, refused
from pencilpit_client.match import Match, has_forfeited
from pencilpit_client.messages import Decision, Thinker, TurnRequest
from pencilpit_client.retries import Retry, grant_retry, with_refusals
from pencilpit_client.shapes import MatchClock, Problem, RefusedAnswer, Turns
from pencilpit_client.tally import Tally
from pencilpit_client.transport import Transport, game_path

_MOST_MOVES = 256
_MOST_TURNS = 1024
_MOST_SKIPPED = 4096
_WAIT_SECONDS = 25
_LULL_SECONDS = 0.1
"""How long to wait for a decision before parking a request, which a decision then cuts off."""
_LULL_SHARE = 0.02
"""No new turn is heard of in a lull, so it takes at most this share of the time for a move."""
_FAULTS_TO_GIVE_UP = 5


class _Heading(Struct, gc=False):
    """The part of a Match that the runner itself needs."""

    id: str
    step: int
    seat: int
    turn: int
    clock: MatchClock


class _Move(Struct, gc=False, omit_defaults=True):
    match: str
    turn: int
    move: Raw
    note: str | None = None
    retries: int = 0


class _Tries(Struct):
    """Of one turn, by a bot that wants retries."""

    turn: int
    refusals: list[RefusedAnswer] = []
    retry: Retry | None = None
    """What came with its latest answer."""


_heading = msgspec.json.Decoder(_Heading).decode
_match = msgspec.json.Decoder(Match).decode


class Runner:
    def __init__(
        self,
        transport: Transport,
        game: str,
        thinker: Thinker,
        ladder: str | None = None,
        version: str | None = None,
        accept: Callable[[Match], bool] | None = None,
        on_end: Callable[[Match], object] | None = None,
    ) -> None:
        self.tally = Tally()
        self.wants_legal = False
        """Listing legal moves is dear, so they are asked for only once the bot reads them."""
        self.before_resigning: Callable[[], Awaitable[None]] | None = None
        """The last chance to refuse the match that would take a failed one's place."""
        self.on_fault: Callable[[Fault], Awaitable[None]] = _log_fault
        """Called once the match has been resigned."""
        self.on_failing: Callable[[BotError], object] = _raise
        """Called when faults keep coming."""
        self._transport = transport
        self._game = game
        self._thinker = thinker
        self._query = {"ladder": ladder, "version": version, "limit": _MOST_TURNS}
        self._accept = accept
        self._on_end = on_end
        self._cursor: str | None = None
        self._running: dict[str, _Heading] = {}
        """The latest turn of each match that has not ended."""
        self._held: dict[str, int] = {}
        """The turn, by match, that the thinker has or whose decision is still to be sent."""
        self._tries: dict[str, _Tries] = {}
        self._decided: deque[Decision] = deque()
        self._has_decided = asyncio.Event()
        self._batch = _MOST_MOVES
        self._faults_in_a_row = 0
        self._busy_since = 0.0
        self._lull = _LULL_SECONDS
        self._is_first_release = False
        """Whether the server has refused a note or a count of retries, as that release does."""

    @property
    def is_playing(self) -> bool:
        """Whether it has had a turn in a match whose end it has not heard of."""
        return bool(self._running)

    async def run(self, matches: int | None = None) -> Tally:
        """Play until that many matches have ended, or for ever."""
        self._thinker.start(self._deliver)
        try:
            while matches is None or self.tally.matches < matches:
                await self._exchange()
        finally:
            await self._thinker.stop()
        return self.tally

    def _deliver(self, decisions: list[Decision]) -> None:
        now = time.monotonic()
        self.tally.seconds += now - self._busy_since
        self._busy_since = now
        self._decided += decisions
        self._has_decided.set()

    async def _exchange(self) -> None:
        if self._held and not self._decided:
            self._has_decided.clear()
            # Turns that cannot be skipped come back at once, so no request would park.
            lull = _LULL_SECONDS if len(self._held) > _MOST_SKIPPED else self._lull
            with suppress(TimeoutError):
                async with asyncio.timeout(lull):
                    await self._has_decided.wait()
        moves = await self._collect()
        if not self._held:
            # Nothing can be decided meanwhile, so the request may park until there is news.
            reply = await self._send(moves, _WAIT_SECONDS if self._cursor else 0)
        elif moves or self._decided:
            reply = await self._send(moves, 0)
        else:
            reply = await self._listen()
        if reply is not None:
            await self._read(reply, moves)

    async def _collect(self) -> dict[str, _Move]:
        moves: dict[str, _Move] = {}
        while self._decided and len(moves) < self._batch:
            decision = self._decided.popleft()
            self.wants_legal |= decision.read_legal
            turn = self._held.pop(decision.match, None)
            if decision.retry is not None and turn is not None:
                self._tries.setdefault(decision.match, _Tries(turn))
            if tries := self._tries.get(decision.match):
                tries.retry = decision.retry
            if decision.fault is not None:
                if not (tries and grant_retry(tries.refusals, tries.retry, decision.fault)):
                    await self._fail(decision.match, decision.fault)
            elif decision.made and turn is not None:
                move = moves[decision.match] = _Move(decision.match, turn, decision.move)
                if not self._is_first_release:
                    move.note, move.retries = decision.note, len(tries.refusals) if tries else 0
        return moves

    async def _listen(self) -> Turns[Raw] | None:
        """Stay in touch while the bot thinks: the ladder sees it alive, and new turns arrive."""
        self._has_decided.clear()
        request = asyncio.create_task(self._send({}, _WAIT_SECONDS))
        decided = asyncio.create_task(self._has_decided.wait())
        try:
            await asyncio.wait((request, decided), return_when=asyncio.FIRST_COMPLETED)
            return request.result() if request.done() else None
        finally:
            request.cancel()
            decided.cancel()

    async def _send(self, moves: dict[str, _Move], wait: int) -> Turns[Raw] | None:
        query = {**self._query, "wait": wait, "legal": self.wants_legal}
        skipped = islice(self._held.items(), _MOST_SKIPPED)
        skip = [{"match": match, "turn": turn} for match, turn in skipped]
        body = {"moves": list(moves.values()), "skip": skip, "cursor": self._cursor}
        try:
            reply: Turns[Raw] = await self._call(("turns",), Turns[Raw], query, body)
        except ApiError as error:
            if error.status >= 500:
                log.warning("The server failed, so trying again: %s", error)
                await asyncio.sleep(1)
            elif error.status not in (400, 413) or not moves:
                raise
            elif len(moves) > 1:
                # A huge or deeply nested move spoils its whole request. Halving finds it.
                self._batch = len(moves) // 2
            else:
                (move,) = moves.values()
                await self._refused(move, Problem("invalid_request", error.detail))
                return None
            for move in moves.values():
                self._send_again(move)
            return None
        self._batch = min(2 * self._batch, _MOST_MOVES)
        return reply

    async def _read(self, reply: Turns[Raw], moves: dict[str, _Move]) -> None:
        now, self._cursor = time.monotonic(), reply.cursor
        self.tally.moves += len(moves) - len(reply.refused)
        for refusal in reply.refused:
            if refusal.match in moves:
                await self._refused(moves[refusal.match], refusal.problem)
        spent = {refusal.match for refusal in reply.refused}
        news = [_match(json) for json in reply.news]
        # Before the turns, so that a new match finds the process that an ended one has left.
        await self._hear(await self._catch_up(news) if reply.missed else news)
        spent.update(match.id for match in news if match.result is not None)
        if len(self._held) <= len(self._decided):
            self._busy_since = now
        turns = []
        for json in reply.turns:
            match = _heading(json)
            if match.id in self._held or match.id in spent:
                continue
            self._held[match.id] = match.turn
            self._running[match.id] = match
            if self._tries:
                json = self._with_refusals(match, json)
            self._lull = min(self._lull, match.clock.move_ms / 1000 * _LULL_SHARE)
            turns.append(
                TurnRequest(match.id, now, now + match.clock.left_ms[match.seat] / 1000, json)
            )
        if turns:
            self._thinker.take(turns)

    def _with_refusals(self, match: _Heading, json: Raw) -> Raw:
        """The server offers a turn again for as long as it is not played."""
        if (tries := self._tries.get(match.id)) is not None and tries.turn == match.turn:
            return Raw(with_refusals(bytes(json), tries.refusals))
        self._tries.pop(match.id, None)
        return json

    async def _hear(self, news: list[Match]) -> None:
        for match in news:
            if match.result is not None:
                moved = self._running.pop(match.id, None) is not None
                self._held.pop(match.id, None)
                self._tries.pop(match.id, None)
                self.tally.count(match)
                if moved and not has_forfeited(match) and match.outcome is not None:
                    self._faults_in_a_row = 0
                if self._on_end is not None:
                    self._on_end(match)
            elif match.status == "waiting" and self._accept is not None and self._accept(match):
                await self._act(match.id, "join")
        if ended := [match.id for match in news if match.result is not None]:
            self._thinker.forget(ended)

    async def _catch_up(self, news: list[Match]) -> list[Match]:
        """Add the endings that the server's news no longer holds."""
        for id_ in self._running.keys() - {match.id for match in news}:
            try:
                match = await self._call(("matches", id_), Match, {"legal": False}, method="GET")
            except ApiError:
                self._thinker.forget([id_])
                self._held.pop(id_, None)
                self._tries.pop(id_, None)
                del self._running[id_]
            else:
                if match.result is not None:
                    news.append(match)
        return news

    async def _refused(self, move: _Move, problem: Problem) -> None:
        """Any other refusal means that the turn has passed, or will be offered again."""
        sent = "note" if move.note is not None else "retries" if move.retries else None
        if problem.code == "invalid_request" and f'field "{sent}"' in problem.detail:
            self._is_first_release = True
            self._send_again(move)
        elif problem.code in ("illegal_move", "invalid_request", "too_large"):
            tries = self._tries.get(move.match)
            if not (tries and grant_retry(tries.refusals, tries.retry, problem.detail)):
                await self._fail(move.match, refused(move.move, problem.detail))
        elif problem.code in ("unavailable", "limit_reached"):
            self._send_again(move)
            await asyncio.sleep(_LULL_SECONDS / _MOST_MOVES)

    def _send_again(self, move: _Move) -> None:
        self._held[move.match] = move.turn
        retry = tries.retry if (tries := self._tries.get(move.match)) else None
        self._decided.append(Decision(move.match, move.move, True, note=move.note, retry=retry))

    async def _fail(self, match: str, message: str) -> None:
        self._faults_in_a_row += 1
        if (last := self._running.pop(match, None)) is not None:
            self.tally.faults += 1  # A match that was over already, as on time, counts as it ended.
        try:
            # Failed matches end sooner than sound ones, so those still running count for the bot.
            if self._faults_in_a_row >= max(_FAULTS_TO_GIVE_UP, len(self._running)):
                self.on_failing(BotError(f"it failed in {self._faults_in_a_row} matches in a row"))
        finally:
            if self.before_resigning is not None:
                await self.before_resigning()
            await self._resign(match)
            if last is None:
                log.warning("%s", message)
            else:
                await self.on_fault(Fault(match, last.step, last.seat, message))

    async def _resign(self, match: str) -> None:
        retries = len(tries.refusals) if (tries := self._tries.pop(match, None)) else 0
        try:
            await self._act(match, "resign", {"fault": True, "retries": retries or None})
        except ApiError as error:
            if error.status != 400:
                raise
            await self._act(match, "resign")  # The first release knows no `fault`.

    async def _act(self, match: str, action: str, query: Any = None) -> None:
        """Join or resign, unless it is too late for that."""
        try:
            await self._call(("matches", match, action), bytes, query)
        except ApiError as error:
            if error.status not in (404, 409):
                raise

    async def _call(
        self,
        path: tuple[str, ...],
        reply: Any,
        query: Any = None,
        body: Any = None,
        method: str = "POST",
    ) -> Any:
        url = game_path(self._game, *path)
        return await self._transport.call(method, url, reply, query, body, patience=math.inf)


async def _log_fault(fault: Fault) -> None:
    log.error("Resigned match %s at step %d.\n%s", fault.match, fault.step, fault.message)


def _raise(error: BotError) -> None:
    raise BotError(f"The bot was stopped: {error}")

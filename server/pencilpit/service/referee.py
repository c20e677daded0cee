"""Read, decide, commit: every change to an existing match goes through here."""

import asyncio
import logging
from collections.abc import Callable, Container, Mapping, Sequence
from functools import partial
from typing import TypeAlias, cast

from pencilpit.match.advance import abort
from pencilpit.match.forfeits import expire
from pencilpit.match.guard import stopped_calls
from pencilpit.match.model import Match
from pencilpit.match.position import GameError
from pencilpit.match.refusal import Refusal
from pencilpit.service import metrics
from pencilpit.service.ladders.counting import counted_commit, groups_ended_by
from pencilpit.service.ladders.presence import Presence
from pencilpit.store.batching import Batcher
from pencilpit.store.game import GameStore, Moment

logger = logging.getLogger(__name__)

Event: TypeAlias = Callable[[Match, int], Match]
"""Pure: from a match and the time to the next match. It may be run more than once."""

_MOST_ATTEMPTS = 20
_GIVE_WAY_SECONDS = 0.005
_ABANDONED_MS = 60_000
"""No server that can read a match leaves it overdue for so long."""


def look(match: Match, now: int) -> Match:
    """The event in which nothing happens, but the deadline is enforced."""
    return match


class Referee:
    """Applies events to one game's matches. Those that arrive together share a commit call.

    An event is first tried on the cached match. The commit confirms that revision even for a
    refusal, so no answer rests on a stale match; if it has moved on, the event is tried again.
    """

    def __init__(self, store: GameStore, presence: Presence) -> None:
        self._store = store
        self._batcher = Batcher(self._apply_batch)
        self._presence = presence

    async def apply_all(self, events: Sequence[tuple[str, Event]]) -> Sequence[Match | Refusal]:
        """For each match id and event, in order: the match after it, or why it was refused."""
        outcomes = list(await self._batcher.submit(events))
        while put_off := [index for index, outcome in enumerate(outcomes) if outcome is None]:
            # A longer list goes to the back, or a move behind it would stay so to the end.
            await asyncio.sleep(min(len(put_off) / 1000, _GIVE_WAY_SECONDS))
            again = await self._batcher.submit([events[index] for index in put_off])
            for index, outcome in zip(put_off, again, strict=True):
                outcomes[index] = outcome
        return cast(list[Match | Refusal], outcomes)

    async def apply(self, match_id: str, event: Event) -> Match:
        outcome = None
        while outcome is None:
            (outcome,) = await self._batcher.submit([(match_id, event)])
        if isinstance(outcome, Refusal):
            raise outcome
        return outcome

    async def abort(self, match: Match, error: GameError) -> Match:
        """End a match whose plugin failed while it was being shown."""
        return await self.apply(match.setup.id, lambda match, now: self.failed(match, error))

    def failed(self, match: Match, error: GameError) -> Match:
        game, match_id = self._store.plugin.name, match.setup.id
        ids = {"game": game, "match": match_id}
        logger.error("The %s plugin failed in match %s", game, match_id, exc_info=error, extra=ids)
        return abort(match, "game_error")

    def is_unreadable(self, match: Match) -> bool:
        """Whether an unfinished match was stored by another version of the game."""
        if match.status == "playing":
            return match.position is None
        return match.status == "waiting" and match.setup.game_version != self._store.plugin.version

    async def _apply_batch(self, events: list[tuple[str, Event]]) -> list[Match | Refusal | None]:
        """None for an event that was put off, to be submitted again behind whatever has come."""
        outcomes: dict[int, Match | Refusal | None] = {}
        pending: dict[str, list[int]] = {}
        for index, (match_id, _) in enumerate(events):
            pending.setdefault(match_id, []).append(index)
        for _ in range(_MOST_ATTEMPTS):
            stale = await self._store.in_time(partial(self._attempt, events, pending, outcomes))
            if not (pending := {each: pending[each] for each in stale}):
                break
            self._store.cache.forget(pending)
        for indexes in pending.values():
            busy = Refusal("unavailable", "The match is changing too fast; send the request again")
            outcomes.update(dict.fromkeys(indexes, busy))
        return [outcomes[index] for index in range(len(events))]

    async def _attempt(
        self,
        events: list[tuple[str, Event]],
        pending: dict[str, list[int]],
        outcomes: dict[int, Match | Refusal | None],
        moment: Moment,
    ) -> list[str]:
        """Decide and commit the pending events. Returns the ids of matches that had moved on.

        Once a rule has had to be stopped the rest are put off, as they may well loop too.
        """
        store = self._store
        known = await store.recall(dict.fromkeys(pending, 0))
        now = moment.now()
        late = [m for m in known.values() if m.deadline is not None and m.deadline <= now]
        there = await self._presence.showed_up(late) if late else ()
        changes: dict[str, tuple[Match, Match]] = {}
        stops = stopped_calls()
        for match_id, indexes in pending.items():
            if stopped_calls() > stops:
                outcomes.update(dict.fromkeys(indexes))
                continue
            if (before := known.get(match_id)) is None:
                outcomes.update(dict.fromkeys(indexes, no_such_match(store, match_id)))
                continue
            match = before
            # Only an overdue or unreadable match needs settling, and most batches have none.
            if late or before.position is None:
                if refusal := self._left_to_a_newer_server(before, now):
                    outcomes.update(dict.fromkeys(indexes, refusal))
                    continue
                match = self._settled(before, now, there)
            for index in indexes:
                try:
                    match = outcomes[index] = events[index][1](match, now)
                except Refusal as refused:
                    outcomes[index] = refused.with_traceback(None)
                except GameError as error:
                    match = outcomes[index] = self.failed(match, error)
            if before.ending is None:
                changes[match_id] = before, match
        if stopped_calls() > stops:
            store.uptime.fall_behind()
        stale = await self._commit(changes, moment) if changes else []
        for each in stale:
            del changes[each]
        metrics.committed(store.plugin.name, changes.values())
        return stale

    async def _commit(self, changes: Mapping[str, tuple[Match, Match]], at: Moment) -> list[str]:
        """Make each change whose match has not moved on, and return the ids of the others."""
        store = self._store
        groups = await groups_ended_by(store, changes.values())
        # All in one is cheaper by far, and nearly always holds.
        if await store.commit([counted_commit(store, changes.values(), groups)], at) == [None]:
            return []
        if len(changes) == 1:
            return list(changes)
        apart = [counted_commit(store, [change], groups) for change in changes.values()]
        conflicts = await store.commit(apart, at)
        return [match_id for match_id, why in zip(changes, conflicts, strict=True) if why]

    def _left_to_a_newer_server(self, match: Match, now: int) -> Refusal | None:
        """A match of newer rules is not ours to end, unless it shows that none of those is left."""
        theirs, ours = match.setup.game_version, self._store.plugin.version
        if theirs <= ours or match.deadline is None or now > match.deadline + _ABANDONED_MS:
            return None
        detail = f"This match is of version {theirs} of the game, and this server has {ours}"
        return Refusal("unavailable", f"{detail}; send the request again once it is upgraded")

    def _settled(self, match: Match, now: int, there: Container[tuple[str, int]]) -> Match:
        if self.is_unreadable(match):
            return abort(match, "game_error")
        try:
            return expire(match, now, lambda match, seat: (match.setup.id, seat) in there)
        except GameError as error:
            return self.failed(match, error)


def no_such_match(store: GameStore, match_id: str) -> Refusal:
    detail = f"{store.plugin.name} has no match {match_id}; old records are dropped in time"
    return Refusal("not_found", detail)

"""Ending ladders and duels: closing them, aborting them, and tidying up after them."""

from random import Random

from msgspec.structs import replace

from pencilpit.ladder.groups import Group
from pencilpit.ladder.model import Ladder, Progress
from pencilpit.ladder.results import Increments
from pencilpit.ladder.schedules import schedule_for
from pencilpit.ladder.schedules.schedule import LadderState
from pencilpit.ladder.scoring import summarise
from pencilpit.match.advance import abort, annul
from pencilpit.match.model import Match
from pencilpit.match.refusal import Refusal
from pencilpit.service import metrics
from pencilpit.service.ladders.access import Access
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.store.changes import commit_of
from pencilpit.store.commit import Commit
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading, writing
from pencilpit.store.ladders.increments import adding

_TIDIED_AT_ONCE = 100


class LadderCloser:
    def __init__(self, store: GameStore, ladders: Ladders, access: Access) -> None:
        self._store = store
        self._ladders = ladders
        self._access = access

    async def close(self, name: str, player: str) -> tuple[Ladder, Progress]:
        """Start no more matches. Either player may close a duel."""
        ladder, _ = await self._access.ladder(name, player)
        if player != ladder.owner and not (ladder.duel and player in (ladder.players or ())):
            raise Refusal("not_a_player", f"Only the player who opened {name} may close it")
        return ladder, await self.end(ladder, at_once=False)

    async def abort(self, name: str, player: str) -> tuple[Ladder, Progress]:
        """Start no more matches, and drop every incomplete group whole."""
        ladder, _ = await self._access.owned(name, player, "abort it")
        return ladder, await self.end(ladder, at_once=True)

    async def end(self, ladder: Ladder, *, at_once: bool) -> Progress:
        store = self._store
        while True:
            state = await reading.state(store, ladder.name)
            progress = state.progress
            is_cut_short = at_once and progress.status != "finished"
            if progress.closed and (progress.aborted_by_owner or not is_cut_short):
                return (await self.settle(ladder)).progress
            # Pairs that have ended may hold a verdict that no scheduler has yet seen.
            plan = schedule_for(self._ladders.maker(ladder), Random()).settle(state)
            undecided = ladder.duel is not None and (plan.sprt or state.sprt).verdict is None
            ending = replace(progress, called_off=undecided, aborted_by_owner=is_cut_short)
            entries, _ = await reading.roster(store, ladder.name)
            commit = writing.closing(store, ladder, ending, entries)
            if plan.sprt is not None and not undecided:
                commit.absorb(writing.planned(store, ladder.name, progress, plan))
            await store.commit([commit])

    async def settle(self, ladder: Ladder) -> LadderState:
        """Do what is left to do on a closed ladder, which no scheduler tends."""
        store, schedule = self._store, schedule_for(self._ladders.maker(ladder), Random())
        while True:
            state = await reading.state(store, ladder.name)
            incomplete = [group for group in state.groups.values() if not group.is_complete]
            if state.progress.aborted_by_owner and incomplete:
                await self._drop(ladder, incomplete)
                continue
            commit = writing.planned(store, ladder.name, state.progress, schedule.settle(state))
            if not commit.writes:
                return state
            await store.commit([commit])

    async def tidy(self) -> None:
        for name in await reading.untidied(self._store, _TIDIED_AT_ONCE):
            ladder, _ = await self._ladders.get(name)
            progress = (await self.settle(ladder)).progress
            if progress.status == "finished":
                status = "called_off" if progress.called_off else "finished"
                await writing.tidy(self._store, ladder, status)

    async def _drop(self, ladder: Ladder, groups: list[Group]) -> None:
        """Each group in a commit of its own, which fails if one of its matches has moved on."""
        store = self._store
        match_ids = [each for group in groups for each in group.match_ids()]
        found = {match.setup.id: match for match in await store.read(match_ids) if match}
        drops = [self._dropping(ladder, group, found) for group in groups]
        conflicts = await store.commit([commit for commit, _ in drops])
        for (_, aborted), conflict in zip(drops, conflicts, strict=True):
            metrics.committed(store.plugin.name, () if conflict else aborted)

    def _dropping(
        self, ladder: Ladder, group: Group, found: dict[str, Match]
    ) -> tuple[Commit, list[tuple[Match, Match]]]:
        store, increments, aborted = self._store, Increments(), []
        annulled = [(found[n], annul(found[n])) for n in increments.annul(group) if n in found]
        for slot in group.slots:
            if isinstance(slot, str):
                # One that has ended since its group was read fails the check on the group.
                if (match := found.get(slot)) is None or match.ending is not None:
                    increments.count_lost(group, slot)
                else:
                    aborted.append((match, after := abort(match, "aborted")))
                    increments.count(group, summarise(after, store.plugin))
        commit = commit_of(store, annulled + aborted)
        commit.absorb(adding(store, ladder.name, increments))
        return commit, aborted

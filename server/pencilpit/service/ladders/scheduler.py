"""Carrying out one ladder's schedule."""

import asyncio
from collections import Counter
from datetime import UTC, datetime
from random import Random, uniform
from time import monotonic

from pencilpit.ladder.fixture import Fixture, FixtureMaker, seat_players, start_match
from pencilpit.ladder.model import MAIN, Ladder, Progress, is_held
from pencilpit.ladder.schedules import activity as policy
from pencilpit.ladder.schedules import schedule_for
from pencilpit.ladder.schedules.schedule import Plan
from pencilpit.ladder.scoring import summarise
from pencilpit.match.leases import with_hosted
from pencilpit.match.model import Match
from pencilpit.match.position import GameError
from pencilpit.service.ladders.activity import Activity
from pencilpit.service.ladders.mirror import LadderMirror
from pencilpit.service.ladders.standings_cache import StandingsCache
from pencilpit.service.ladders.subprocess_call import call_in_subprocess
from pencilpit.service.referee import Referee
from pencilpit.store import limits
from pencilpit.store.changes import commit_of
from pencilpit.store.commit import Commit
from pencilpit.store.game import GameStore, Moment
from pencilpit.store.house_lease import HouseLease
from pencilpit.store.ladders import reading, writing
from pencilpit.store.ladders.topics import pairing_topic

_HELD_SECONDS = 0.05
_STALLED_SECONDS = 0.5
_GIVE_WAY_SECONDS = 0.02
"""The process in which a match ended refills its slots, and the others need not race it."""
_BROKEN_SECONDS = 1.0
_CROWD = 8
_SECONDS_AN_ENTRY = 0.0005
_LONGEST_GATHERING_SECONDS = 0.025
"""A crowded ladder gathers endings for each refill, and so has more opponents to choose from."""
_REFIT_SECONDS_AN_ENTRY = 0.01
"""New ratings cost something for every entry, so a crowd asks for them seldom."""


class Scheduler:
    """Any number of processes may run one ladder's: a commit on a stale reading fails."""

    def __init__(
        self,
        store: GameStore,
        referee: Referee,
        activity: Activity,
        standings: StandingsCache,
        house_lease: HouseLease,
        maker: FixtureMaker,
    ) -> None:
        self._ladder: Ladder = maker.ladder
        self._store = store
        self._referee = referee
        self._activity = activity
        self._standings = standings
        self._house_lease = house_lease
        self._schedule = schedule_for(maker, Random(), call_in_subprocess)
        self._mirror = LadderMirror(store, activity, maker.ladder)
        self._rated_as_of = Progress()
        self._refit_at = 0.0

    async def step(self) -> None:
        """Fill the free slots, and wait until there may be more."""
        with self._store.topics.watch(pairing_topic(self._ladder.name)) as watch:
            if (seconds := await self._store.in_time(self._refill)) == 0:
                return
            await watch.sleep(seconds)
        if watch.from_afar:
            await asyncio.sleep(_GIVE_WAY_SECONDS)
        if (crowd := len(self._mirror.active)) > _CROWD:
            await asyncio.sleep(min(crowd * _SECONDS_AN_ENTRY, _LONGEST_GATHERING_SECONDS))

    async def _refill(self, moment: Moment) -> float | None:
        """Returns how soon to look again if nothing happens."""
        ladder, store, mirror = self._ladder, self._store, self._mirror
        await mirror.refresh()
        progress = mirror.progress
        if (
            progress.closed
            or is_held(ladder, progress)
            or mirror.rules_version > store.plugin.version
        ):
            return None
        house_waits = ladder.name == MAIN and await self._ration_house(progress)
        self._rate(progress)
        state = mirror.take_state()
        if state.history and state.history.seeds and not state.history.unscored:
            # A draw is slow. It starts no clock, so its commit's moment may come after it.
            now = store.uptime.now()
            plan = await asyncio.to_thread(self._schedule.next, state, mirror.active, now)
        else:
            plan = self._schedule.next(state, mirror.active, moment.now())
        matches = [self._start(fixture, moment.now()) for fixture in plan.fixtures]
        stillborn = [summarise(match, store.plugin) for match in matches if match.ending]
        for result in stillborn:
            group = plan.increments.groups[result.group]
            assert group is not None
            plan.increments.count(group, result)
        commit = writing.planned(store, ladder.name, progress, plan)
        commit.absorb(commit_of(store, [(None, match) for match in matches]))
        opened = Counter(player for match in matches for player in set(match.players))
        for player in opened.keys() & state.room.keys():
            most, added = self._activity.max_open_matches, opened[player]
            commit.absorb(limits.needing_room(store, "max_open_matches", str(player), most, added))
        if plan.closes:
            entries, _ = await reading.roster(store, ladder.name)
            commit.absorb(writing.closing(store, ladder, progress, entries))
        if commit.writes and not await self._carry_out(plan, commit, moment):
            return 0
        if stillborn:
            await asyncio.sleep(_BROKEN_SECONDS)  # The game cannot start: do not spin on it.
        if plan.more:
            return 0
        if plan.held:
            return _HELD_SECONDS
        if mirror.has_stalled_entries or house_waits:
            return _STALLED_SECONDS
        return plan.wait_ms and plan.wait_ms / 1000

    async def _carry_out(self, plan: Plan, commit: Commit, moment: Moment) -> bool:
        (conflict,) = await self._store.commit([commit], moment)
        if conflict == "max_open_matches":
            self._mirror.doubt(entry for fixture in plan.fixtures for entry in fixture.entries)
        elif conflict and len(self._mirror.active) > _CROWD:
            # Another process has the work in hand, and racing it would waste every other plan.
            await asyncio.sleep(uniform(1, 4) * _GIVE_WAY_SECONDS)
        return conflict is None

    def _rate(self, progress: Progress) -> None:
        active, ladder = self._mirror.active, self._ladder
        if ladder.duel or ladder.tournament or not policy.has_choice_of_opponents(active.values()):
            return
        if monotonic() >= self._refit_at:
            self._rated_as_of = progress
            self._refit_at = monotonic() + len(active) * _REFIT_SECONDS_AN_ENTRY
        self._mirror.rate(self._standings.recent(ladder, self._rated_as_of))

    async def _ration_house(self, progress: Progress) -> bool:
        """House bots rate each other only in a game that someone has entered, and only while no
        visitor is playing any game. Returns whether they have that yet to do."""
        active, seats = self._mirror.active, self._ladder.seats
        house = [active[key] for key in self._mirror.house if key in active]
        unrated = progress.visited and policy.house_is_unrated(house, seats)
        # No visitor's match will ever rate a bot that plays alone.
        allowed = unrated and (
            seats == 1
            or (
                all(each.filler for each in active.values())
                and await self._house_lease.claim(self._store.plugin.name)
            )
        )
        policy.ration_house_matches(house, allowed)
        return unrated

    def _start(self, fixture: Fixture, now: int) -> Match:
        plugin = self._store.plugin
        seated = seat_players(fixture, self._ladder, plugin, now, datetime.now(UTC))
        active = self._mirror.active
        seated = with_hosted(
            seated, [active[key].hosted if key in active else None for key in fixture.entries]
        )
        try:
            return start_match(seated, fixture, plugin, now)
        except GameError as error:
            return self._referee.failed(seated, error)

"""Carrying out one ladder's schedule."""

import asyncio
from datetime import UTC, datetime
from random import Random

from pencilpit.ladder.fixture import Fixture, FixtureMaker, seat_players, start_match
from pencilpit.ladder.model import MAIN, Ladder, Progress
from pencilpit.ladder.schedules import activity as policy
from pencilpit.ladder.schedules import schedule_for
from pencilpit.ladder.schedules.pairing import Contender
from pencilpit.ladder.scoring import summarise
from pencilpit.match.model import Match
from pencilpit.match.position import GameError
from pencilpit.service.ladders.activity import Activity
from pencilpit.service.ladders.standings_cache import StandingsCache
from pencilpit.service.referee import Referee
from pencilpit.store.changes import commit_of
from pencilpit.store.game import GameStore, Moment
from pencilpit.store.house_lease import HouseLease
from pencilpit.store.ladders import reading, writing
from pencilpit.store.ladders.topics import pairing_topic

_HELD_SECONDS = 0.05
_RESTING_SECONDS = 1.0
_GIVE_WAY_SECONDS = 0.02
"""The process in which a match ended refills its slots, and the others need not race it."""
_BROKEN_SECONDS = 1.0
_CROWD = 8
_SECONDS_AN_ENTRY = 0.0005
"""A refill's cost grows with the entries, so a crowded ladder gathers more endings for each."""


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
        self._schedule = schedule_for(maker, Random())
        self._present: list[str] = []

    async def step(self) -> None:
        """Fill the free slots, and wait until there may be more."""
        with self._store.topics.watch(pairing_topic(self._ladder.name)) as watch:
            await watch.sleep(await self._store.in_time(self._refill))
        if watch.from_afar:
            await asyncio.sleep(_GIVE_WAY_SECONDS)
        if len(self._present) > _CROWD:
            await asyncio.sleep(len(self._present) * _SECONDS_AN_ENTRY)

    async def _refill(self, moment: Moment) -> float | None:
        """Returns how soon to look again if nothing happens."""
        ladder, store = self._ladder, self._store
        found, active = await self._activity.read(ladder, self._present, groups=True)
        progress, self._present = found.state.progress, found.present
        if progress.closed or found.rules_version > store.plugin.version:
            return None
        contenders = list(active.contenders.values())
        house_waits = ladder.name == MAIN and await self._ration_house(contenders, progress)
        if policy.has_choice_of_opponents(contenders) and (
            standings := self._standings.recent(ladder, progress)
        ):
            standings.inform(contenders)
        plan = self._schedule.next(found.state, contenders, moment.now())
        matches = [self._start(fixture, moment.now()) for fixture in plan.fixtures]
        stillborn = [summarise(match, store.plugin) for match in matches if match.ending]
        for result in stillborn:
            group = plan.increments.groups[result.group]
            assert group is not None
            plan.increments.count(group, result)
        commit = writing.planned(store, ladder.name, progress, plan)
        commit.absorb(commit_of(store, [(None, match) for match in matches]))
        if plan.closes:
            entries, _ = await reading.roster(store, ladder.name)
            commit.absorb(writing.closing(store, ladder, progress, entries))
        if commit.writes and await store.commit([commit], moment) != [None]:
            return 0
        if stillborn:
            await asyncio.sleep(_BROKEN_SECONDS)  # The game cannot start: do not spin on it.
        if plan.held:
            return _HELD_SECONDS
        return _RESTING_SECONDS if active.resting or house_waits else None

    async def _ration_house(self, contenders: list[Contender], progress: Progress) -> bool:
        """House bots rate each other only in a game that someone has entered, and only while no
        visitor is playing any game. Returns whether they have that yet to do."""
        unrated = progress.visited and policy.house_is_unrated(contenders)
        alone = unrated and all(each.filler for each in contenders)
        allowed = alone and await self._house_lease.claim(self._store.plugin.name)
        policy.ration_house_matches(contenders, allowed)
        return unrated

    def _start(self, fixture: Fixture, now: int) -> Match:
        plugin = self._store.plugin
        seated = seat_players(fixture, self._ladder, plugin, now, datetime.now(UTC))
        try:
            return start_match(seated, fixture, plugin, now)
        except GameError as error:
            return self._referee.failed(seated, error)

"""Keeping one ladder's slots full."""

import asyncio
import math
from collections.abc import Iterable
from hashlib import blake2b
from random import Random

from pencilpit.ladder.model import Ladder, allowance
from pencilpit.ladder.pairing import Pairer, Plan, Seats
from pencilpit.match import seating
from pencilpit.match.model import Match, Pairing
from pencilpit.match.position import GameError
from pencilpit.service.ladders.activity import ActiveEntries, Activity
from pencilpit.service.ladders.standings_cache import StandingsCache
from pencilpit.service.referee import Referee
from pencilpit.service.setups import Setups
from pencilpit.store.changes import commit_of
from pencilpit.store.commit import Commit
from pencilpit.store.game import GameStore, WrongTime
from pencilpit.store.ladders import reading, writing
from pencilpit.store.ladders.topics import pairing_topic

_HELD_SECONDS = 0.05
_RESTING_SECONDS = 1.0
_GIVE_WAY_SECONDS = 0.02
"""The process in which a match ended refills its slots, and the others need not race it."""
_BROKEN_SECONDS = 1.0
_LEAST_LEAD = 4
_LEAD_SHARE = 0.1
_CROWD = 8
_SECONDS_AN_ENTRY = 0.0005
"""A refill's cost grows with the entries, so a crowded ladder gathers more endings for each."""


class Scheduler:
    """Any number of processes may keep one ladder: a commit on a stale reading fails."""

    def __init__(
        self,
        store: GameStore,
        referee: Referee,
        setups: Setups,
        activity: Activity,
        standings: StandingsCache,
        ladder: Ladder,
    ) -> None:
        self._ladder = ladder
        self._store = store
        self._keys = store.keys.ladder(ladder.name)
        self._referee = referee
        self._setups = setups
        self._activity = activity
        self._tables = standings
        self._pairer = Pairer(Random())
        self._present: list[str] = []
        self._however_late = False

    async def step(self) -> None:
        """Fill the free slots, and wait until there may be more."""
        with self._store.topics.watch(pairing_topic(self._ladder.name)) as watch:
            await watch.sleep(await self._refill())
        if watch.from_afar:
            await asyncio.sleep(_GIVE_WAY_SECONDS)
        if len(self._present) > _CROWD:
            await asyncio.sleep(len(self._present) * _SECONDS_AN_ENTRY)

    async def _refill(self) -> float | None:
        """Returns how soon to look again if nothing happens."""
        ladder, store = self._ladder, self._store
        turnout = await self._activity.turnout(ladder, self._present)
        progress, self._present = turnout.field.progress, turnout.field.present
        if progress.closed:
            return None
        commit, over = await self._weigh_duel()
        now = store.uptime.now()
        plan = Plan([], [], False) if over else self._plan(turnout, now)
        commit.absorb(self._start(turnout, plan, now))
        if over or allowance(ladder.max_matches, progress.started) == len(commit.matches):
            entries, _ = await reading.roster(store, ladder.name)
            commit.absorb(writing.closing(store.keys, ladder, progress, entries, called_off=False))
        if commit.writes and not await self._commit(commit, now):
            return 0
        if any(match.ending for match in commit.matches):
            await asyncio.sleep(_BROKEN_SECONDS)  # The game cannot start: do not spin on it.
        return _HELD_SECONDS if plan.held else _RESTING_SECONDS if turnout.resting else None

    async def _commit(self, commit: Commit, now: int) -> bool:
        try:
            (failed,) = await self._store.commit([commit], now, however_late=self._however_late)
        except WrongTime:
            self._however_late = True
            return False
        self._however_late = False
        return failed is None

    async def _weigh_duel(self) -> tuple[Commit, bool]:
        """What the test has made of the latest pairs, and whether it has decided."""
        ladder = self._ladder
        if ladder.duel is None or ladder.players is None:
            return Commit(), False
        bout = await reading.bout(self._store, ladder.name)
        trial = bout.trial.weigh(bout.unweighed, ladder)
        if trial == bout.trial:
            return Commit(), trial.verdict is not None
        commit = writing.weighing(self._keys, bout.progress, ladder.players, bout.trial, trial)
        return commit, trial.verdict is not None

    def _plan(self, turnout: ActiveEntries, now: int) -> Plan:
        ladder, field, contenders = self._ladder, turnout.field, list(turnout.active.values())
        first_of_few = ladder.players and ladder.max_matches and not field.progress.started
        if first_of_few and {c.player for c in contenders} != set(ladder.players or ()):
            return Plan([], [], False)
        # Between two there is no choice to make, and settled house bots alone have none either.
        if len(contenders) > 2 and not all(c.filler and c.settled for c in contenders):
            standings = self._tables.recent(ladder.name, field.progress)
            for contender in contenders:
                if standings and (row := standings.by_key.get(contender.entry)):
                    contender.rating, contender.half_width = row.rating, row.half_width
        left = allowance(ladder.max_matches, field.progress.started)
        lead = math.inf
        if ladder.players and ladder.max_matches:
            # Or the quick ones would use up the matches, and leave a slow one unrated.
            lead = max(_LEAST_LEAD, ladder.max_matches / len(ladder.players) * _LEAD_SHARE)
        return self._pairer.plan(contenders, field.running, field.owed, now / 1000, left, lead)

    def _start(self, turnout: ActiveEntries, plan: Plan, now: int) -> Commit:
        field = turnout.field
        starts = [(int(pair), field.owed[pair]) for pair in plan.seconds]
        owed = {}
        for pair, ((a, b), at_once) in enumerate(plan.pairs, field.progress.pairs):
            starts.append((pair, (a, b)))
            if at_once == 2:
                starts.append((pair, (b, a)))
            else:
                owed[pair] = (b, a)
        # A duel's test takes every pair in turn, so there a second half waits as long as it must.
        gone = [pair for pair, seats in field.owed.items() if not turnout.active.keys() >= {*seats}]
        dropped: Iterable[str] = () if self._ladder.duel else gone
        if not starts and not dropped:
            return Commit()
        seats = [each for _, each in starts]
        commit = writing.pairing(
            self._keys, field.progress, seats, len(plan.pairs), owed, plan.seconds, dropped
        )
        made = ((None, self._match(turnout, pair, each, now)) for pair, each in starts)
        commit.absorb(commit_of(self._store.keys, made))
        return commit

    def _match(self, turnout: ActiveEntries, pair: int, seats: Seats, now: int) -> Match:
        ladder = self._ladder
        a, b = (turnout.field.entrants[key].entry for key in seats)
        pairing = Pairing(ladder.name, (a.version, b.version), pair)
        seed = None
        if ladder.duel and ladder.duel.seed is not None and ladder.players:
            source = f"{ladder.duel.seed}|{pair}|{ladder.players.index(a.player)}"
            seed = blake2b(source.encode(), digest_size=16).digest()
        setup = self._setups.new(ladder.options, ladder.clock, now, pairing=pairing, seed=seed)
        match = seating.invite(setup, (a.player, b.player), (True, True), now, now)
        try:
            return seating.start_if_ready(match, self._store.plugin, now)
        except GameError as error:
            return self._referee.failed(match, error)

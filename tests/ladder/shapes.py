"""Simulated fields of bots of known strength in every shape of play, counted as a ladder counts."""

import itertools
import math
from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import fmean

import numpy as np

from pencilpit.ladder.groups import Group, Result
from pencilpit.ladder.model import Counts, Entry
from pencilpit.ladder.ratings.blocks import lineup_blocks
from pencilpit.ladder.ratings.standings import Standings
from pencilpit.ladder.ratings.tally import ELO, Tally
from pencilpit.ladder.results import Increments
from pencilpit.ladder.scoring import RatingTerms
from pencilpit.local.totals import Totals

SPREAD = 150
_THEN = datetime(2026, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Shape:
    teams: tuple[int, ...]
    roles: tuple[str, ...] = ()
    advantage: float = 0
    """Of the first seat's side, in Elo."""
    house: bool = False
    """Whether bot 0 has all but two of the seats."""

    @property
    def terms(self):
        return RatingTerms("house-random", len(self.teams), tuple(dict.fromkeys(self.roles)))


SHAPES = {
    "two seats": Shape((0, 1)),
    "three seats": Shape((0, 1, 2)),
    "four seats": Shape((0, 1, 2, 3)),
    "six seats": Shape((0, 1, 2, 3, 4, 5)),
    "four seats, a house bot in two": Shape((0, 1, 2, 3), house=True),
    "two teams of two": Shape((0, 1, 0, 1)),
    "two teams of three": Shape((0, 1, 0, 1, 0, 1)),
    "two roles": Shape((0, 1), ("setter", "guesser"), advantage=200),
    "one against two, in roles": Shape((0, 1, 1), ("fox", "hound", "hound"), advantage=200),
    "one seat": Shape((0,)),
}


class Field:
    """Bots meet at random. In a game with roles, a third play only the first and a third the other.

    A side performs at the mean of its strengths plus Gumbel noise, so that two sides' odds are
    exactly those of Elo. A solo bot's payoff is a count of successes in ten tries.
    """

    def __init__(self, rng, shape, bots):
        self._rng, self.shape, self.played = rng, shape, []
        self.entries = [Entry(f"bot{n}", "1", n, _THEN, 1) for n in range(bots)]
        self.totals = Totals({entry.key: entry.number for entry in self.entries})
        self._games = itertools.count(1)
        self._roles = shape.roles or ("",) * len(shape.teams)
        roles = list(dict.fromkeys(self._roles))
        self.strengths = []
        for bot in range(bots):
            own, plays = rng.gauss(0, SPREAD), roles[bot % 3 :][:1] or roles
            self.strengths.append({r: own + rng.gauss(0, 50 if r else 0) for r in plays})

    def truth(self):
        """What the ratings should be, less 1500. Each role is measured from its mean."""
        if len(self.shape.teams) == 1:
            return np.array([10 * _share(each[""]) for each in self.strengths])
        means = {r: fmean(s[r] for s in self.strengths if r in s) for r in self._roles}
        return np.array([fmean(s[r] - means[r] for r in s) for s in self.strengths])

    def play(self, matches):
        while len(self.played) < matches:
            seatings = self.draw_seatings()
            self.count(seatings, [self.payoffs(seating) for seating in seatings])
        return self

    def draw_seatings(self):
        """Every rotation that the bots' roles allow."""
        seats, bots = len(self.shape.teams), range(len(self.entries))
        while True:
            drawn = self._rng.sample(bots, seats)
            if self.shape.house:
                drawn = [*self._rng.sample(bots[1:], 2), *[0] * (seats - 2)]
            rotations = [drawn[n:] + drawn[:n] for n in range(seats)]
            if allowed := [each for each in rotations if self._allows(each)]:
                return allowed

    def payoffs(self, seating):
        rng, teams = self._rng, self.shape.teams
        own = [self.strengths[bot][role] for bot, role in zip(seating, self._roles, strict=True)]
        if len(teams) == 1:
            return (sum(rng.random() < _share(own[0]) for _ in range(10)),)
        shown = {
            team: fmean(s for s, t in zip(own, teams, strict=True) if t == team)
            + self.shape.advantage * (team == 0)
            - ELO * math.log(rng.expovariate(1))
            for team in dict.fromkeys(teams)
        }
        return tuple(sum(np.sign(shown[t] - each) for each in shown.values()).item() for t in teams)

    def count(self, seatings, payoffs):
        bots = sorted({bot for seating in seatings for bot in seating})
        keys = tuple(self.entries[bot].key for bot in bots)
        seated = tuple(tuple(map(bots.index, seating)) for seating in seatings)
        group = Group(0, keys, tuple(map(str, range(len(seated)))), seatings=seated)
        increments, teams = Increments(), self.shape.teams
        for match, paid in zip(group.slots, payoffs, strict=True):
            result = Result(
                match,
                payoffs=paid,
                rated=paid,
                game=next(self._games),
                conduct=(Counts(ended=1),) * len(teams),
                teams=teams if len(teams) != 2 or self.shape.roles else (),
                roles=self.shape.roles,
                outcomes=tuple("win" if each == max(paid) else "loss" for each in paid),
            )
            increments.count(group, result)
        self.totals.add(increments)
        self.played += zip(seatings, payoffs, strict=True)

    def standings(self, excluded=()):
        totals = self.totals
        sums = totals.counts, totals.tallies(), totals.lineups()
        return Standings(self.entries, *sums, self.shape.terms, excluded)

    def rows(self):
        return sorted(self.standings().rows, key=lambda row: row.entry.number)

    def held(self, rows):
        """For each bot, whether its interval holds the truth."""
        errors = [row.rating - 1500 * (not row.by_payoff) for row in rows] - self.truth()
        return list(abs(errors) <= [row.half_width for row in rows])

    def wrong_pairs(self, ratings):
        truth, ratings = self.truth(), np.array(ratings)
        return int(((truth[:, None] > truth) & (ratings[:, None] <= ratings)).sum())

    def _allows(self, seating):
        return all(r in self.strengths[bot] for bot, r in zip(seating, self._roles, strict=True))


def _share(lead):
    return 1 / (1 + math.exp(-lead / ELO))


def many_versions(field, versions, matches, reach):
    """A field's sums, copied among many more bots of the same strengths, as stored.

    Each bot has about `matches` matches, with bots up to `reach` numbers away.
    """
    rng, bots, seats = np.random.default_rng(0), len(field.entries), len(field.shape.teams)
    if lineups := field.totals.lineups():
        [block], doubles = lineup_blocks(lineups), np.frombuffer(lineups)
        pattern, records = np.split(doubles, [2 + int(doubles[1])])
        prefix, named = pattern.tobytes(), slice(1, 1 + block.columns.entries)
        records = records.reshape(len(block), -1)
    else:
        prefix, named = b"", slice(0, 2)
        records = np.frombuffer(field.totals.tallies()).reshape(-1, len(Tally._fields))
    wanted = round(versions * matches / seats / len(field.played) * len(records))
    copies = records[rng.integers(len(records), size=wanted)]
    eras, span = versions // bots, max(1, min(reach, versions) // bots)
    era = rng.integers(eras - span + 1, size=(wanted, 1))
    copies[:, named] += bots * (era + rng.integers(span, size=copies[:, named].shape))
    return prefix + copies.tobytes()

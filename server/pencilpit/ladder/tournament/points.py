"""What a match is worth in a tournament: the share of its opponents that an entry beat.

Alone it is the payoff, and minus infinity stands for a forfeit whose price is not yet known.
"""

import math
from collections.abc import Collection, Sequence

from pencilpit.ladder.groups import NOT_PLAYED, Group, Result
from pencilpit.ladder.model import Counts
from pencilpit.ladder.ratings.lineup import LARGEST, share_of
from pencilpit.ladder.tournament.history import MatchScore, Scored


def score_group(group: Group, absent: Collection[str] = ()) -> Scored:
    """None of its matches is running. Those that never started are lost by the `absent`."""
    results = (slot if isinstance(slot, Result) else NOT_PLAYED for slot in group.slots)
    scores = (score_match(group.seating(slot), each, absent) for slot, each in enumerate(results))
    return Scored(group.number, tuple(scores))


def score_match(seating: Sequence[str], result: Result, absent: Collection[str] = ()) -> MatchScore:
    entries = sorted(seating)
    if result.payoffs is not None:
        return MatchScore(result.match, tuple(_points(result, seating.index(e)) for e in entries))
    if result.match:
        conduct = zip(seating, result.conduct, strict=False)
        absent = [entry for entry, counts in conduct if Counts(*counts).no_shows]
    if not (missing := tuple(entry for entry in entries if entry in absent)):
        return MatchScore(result.match)
    if len(entries) == 1:
        return MatchScore(result.match, (-math.inf,), missing)
    # Those who came have beaten the absent, and drawn with each other.
    share = (1 + len(missing) / (len(entries) - 1)) / 2
    points = tuple(0.0 if entry in missing else share for entry in entries)
    return MatchScore(result.match, points, missing)


def _points(result: Result, seat: int) -> float:
    own, teams = result.rated[seat], result.teams or (0, 1)
    if len(result.rated) == 1:
        return own if own == -math.inf else min(max(own, -LARGEST), LARGEST)
    opposing = dict(zip(teams, result.rated, strict=True))
    del opposing[teams[seat]]
    return sum(share_of(own, each, result.stake) for each in opposing.values()) / len(opposing)

"""The commit that changes matches, together with the results of those that it ends.

The commit that ends a match is made exactly once, so its result counts exactly once.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import TypeAlias

from pencilpit.ladder.groups import Group
from pencilpit.ladder.results import Increments
from pencilpit.ladder.scoring import summarise
from pencilpit.match.model import Match
from pencilpit.store.changes import commit_of
from pencilpit.store.commit import Commit
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading
from pencilpit.store.ladders.increments import adding

Groups: TypeAlias = Mapping[tuple[str, int], Group]


async def groups_ended_by(store: GameStore, changes: Iterable[tuple[Match, Match]]) -> Groups:
    """A cached group will do if it has the match running, as the commit confirms its revision."""
    known, missing = {}, set()
    for _, after in changes:
        if after.ending and (pairing := after.setup.pairing):
            which = pairing.ladder, pairing.group
            if (group := store.cache.group(*which)) and after.setup.id in group.slots:
                known[which] = group
            else:
                missing.add(which)
    return known | await reading.groups(store, list(missing)) if missing else known


def counted_commit(
    store: GameStore, changes: Collection[tuple[Match, Match]], groups: Groups
) -> Commit:
    """Each change is of an unfinished match."""
    commit = commit_of(store, changes)
    by_ladder = defaultdict[str, Increments](Increments)
    for _, after in changes if groups else ():
        if after.ending and (pairing := after.setup.pairing):
            group = groups.get((pairing.ladder, pairing.group))
            # If not, the match is stale, or `main` has started afresh without it.
            if group is not None and after.setup.id in group.slots:
                by_ladder[pairing.ladder].count(group, summarise(after, store.plugin))
    for ladder, increments in by_ladder.items():
        commit.absorb(adding(store, ladder, increments))
    return commit

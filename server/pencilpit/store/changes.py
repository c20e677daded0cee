"""The commit that takes matches from one value to the next, with all that follows from it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from pencilpit.match.log import Log
from pencilpit.match.model import Match
from pencilpit.store import codec
from pencilpit.store.commit import Commit, Write, absent, blob
from pencilpit.store.game import GameStore
from pencilpit.store.hosting import work
from pencilpit.store.keys import GameKeys
from pencilpit.store.labels import listings
from pencilpit.store.wakeups import player_topic

Change: TypeAlias = tuple[Match | None, Match]
"""From None it makes the match; with no difference it only confirms the revision.

An ended match changes only to be annulled, and the check on its group guards that.
"""

_MOST_ARGUMENTS = 2000
"""Even, so that pairs stay together, and well below what Lua can unpack."""


def commit_of(store: GameStore, changes: Iterable[Change]) -> Commit:
    """The changes, which are of different matches, stand or fall together."""
    draft = _Draft(store.keys)
    for before, after in changes:
        draft.add(before, after)
    return draft.finish()


def erasure(keys: GameKeys, ended: Match) -> list[Write]:
    """The writes that drop an ended match for good."""
    unlisted: list[Write] = [("ZREM", key, label) for key, label in listings(keys, ended)]
    return [*unlisted, ("DEL", keys.match(ended.setup.id))]


class _Draft:
    """Gathers arguments key by key, as calling a command from Lua costs more than its work."""

    def __init__(self, keys: GameKeys) -> None:
        self._keys = keys
        self._commit = Commit()
        self._read: list[str] = []
        self._stored: list[Any] = []
        self._revisions: list[str] = []
        self._deadlines: list[str] = []
        self._ended: list[str] = []
        self._turns_over = defaultdict[Any, list[str]](list)
        self._turns_due = defaultdict[Any, list[str]](list)
        self._unlisted = defaultdict[str, list[str]](list)
        self._listed = defaultdict[str, list[str]](list)

    def add(self, before: Match | None, after: Match) -> None:
        keys, commit, match_id = self._keys, self._commit, after.setup.id
        if before is None:
            commit.checks.append(absent(keys.match(match_id)))
        elif before.ending is None:
            self._read += match_id, f"{before.revision}"
        if after is before:
            return

        commit.matches.append(after)
        if before is not None and before.ending is not None:
            commit.writes.append(("INCR", keys.annulled))
        commit.wakes.append(match_id)
        self._stored += keys.match(match_id), blob(codec.encode(after))
        if after.deadline is None:
            self._ended.append(match_id)
        else:
            if after.step > (before.step if before else 0):
                moves = blob(after.log.since(before.log if before else Log()))
                commit.writes.append(("APPEND", keys.log(match_id), moves))
            self._revisions += match_id, f"{after.revision}"
            self._deadlines += f"{after.deadline}", match_id

        if after.hosting is None:
            self._hand_over_turns(before, after, _offered)
        else:
            self._hand_over_turns(before, after, _offered_to_callers)
            commit.absorb(work.following(keys, before, after))
        if before is None or before.status != "playing" or after.status != "playing":
            self._relist(before, after)
            if before is None or before.ending is None:
                self._announce(before, after)

    def finish(self) -> Commit:
        keys, commit = self._keys, self._commit
        for player, items in self._turns_over.items():
            self._unlisted[keys.turns(player)] = items
        for player, items in self._turns_due.items():
            self._listed[keys.turns(player)] = items
            commit.wakes.append(player_topic(player))
        self._unlisted[keys.deadlines] = self._ended
        self._listed[keys.deadlines] = self._deadlines

        commit.checks += _in_parts(self._read, "field", keys.revisions)
        commit.writes += _in_parts(self._stored, "MSET")
        commit.writes += _in_parts(self._revisions, "HSET", keys.revisions)
        commit.writes += _in_parts(self._ended, "HDEL", keys.revisions)
        commit.writes += _in_parts(list(map(keys.log, self._ended)), "DEL")
        # Removals go first, since a match may keep its label.
        for command, by_key in (("ZREM", self._unlisted), ("ZADD", self._listed)):
            for key, arguments in by_key.items():
                commit.writes += _in_parts(arguments, command, key)
        return commit

    def _hand_over_turns(
        self, before: Match | None, after: Match, offered: Callable[[Match], Sequence[int]]
    ) -> None:
        if before is not None:
            for seat in offered(before):
                self._turns_over[before.players[seat]].append(_turn(before, seat))
        for seat in offered(after):
            deadline = after.timers[seat].deadline(after.setup.clock)
            self._turns_due[after.players[seat]] += f"{deadline}", _turn(after, seat)

    def _relist(self, before: Match | None, after: Match) -> None:
        for key, label in listings(self._keys, before) if before is not None else ():
            self._unlisted[key].append(label)
        for key, label in listings(self._keys, after):
            self._listed[key] += "0", label

    def _announce(self, before: Match | None, after: Match) -> None:
        """Tell the invited of a new match, and every player of an ended one."""
        for seat, player in enumerate(after.players):
            if not player or after.players.index(player) < seat or not _calls_in(after, seat):
                continue
            if after.ending or (before is None and not after.joined[seat]):
                item = f"{after.setup.id}|{after.revision}|{_entry(after, seat)}"
                self._commit.writes.append(("NEWS", self._keys.news(player), item))
                self._commit.wakes.append(player_topic(player))


def _in_parts(arguments: list[Any], *command: str) -> Iterator[tuple[Any, ...]]:
    for start in range(0, len(arguments), _MOST_ARGUMENTS):
        yield *command, *arguments[start : start + _MOST_ARGUMENTS]


def _offered(match: Match) -> Sequence[int]:
    """The seats to move, but only one of any player's at a time."""
    if len(to_move := match.to_move) < 2:
        return to_move
    return [seat for seat in to_move if match.seat_of(match.players[seat]) == seat]


def _offered_to_callers(match: Match) -> Sequence[int]:
    return [seat for seat in _offered(match) if _calls_in(match, seat)]


def _calls_in(match: Match, seat: int) -> bool:
    return match.hosting is None or not (match.is_trial or match.is_hosted(seat))


def _turn(match: Match, seat: int) -> str:
    return f"{match.setup.id}|{match.turn_of(seat)}|{match.revision}|{_entry(match, seat)}"


def _entry(match: Match, seat: int) -> str:
    pairing = match.setup.pairing
    return f"{pairing.ladder}|{pairing.versions[seat]}" if pairing else "|"

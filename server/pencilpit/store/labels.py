"""A match's lines in the lists and indexes of matches, which are sorted sets in lexical order.

A list is in the order of its ids, which sort by age. Its lines are labels:

    id|status|ladder                                           in lists of everyone's matches
    id|status|ladder|outcome|version|opponents|their versions  in a player's lists

An index has the id last, so the matches that agree in every field lie together, as a cell:

    status|ladder||id                                  every match
    status|ladder|version|id                           an ended one, for each version in it
    outcome|ladder|opponent|version|its version|id     a player's ended one, for each opponent

A status or an outcome is its first letter; an aborted match's outcome is `a` in an index. A search
skips through the values of each field that it leaves open, so versions, which are many, come last.
A house bot with several seats is listed once, by the first of them.
"""

from functools import lru_cache
from typing import TypeAlias

from pencilpit.match.filters import MatchFilter
from pencilpit.match.model import Match, Outcome
from pencilpit.store.keys import GameKeys

Pattern: TypeAlias = tuple[str | None, ...]
"""The fields of the cells wanted from an index. None stands for any value."""


def listings(keys: GameKeys, match: Match) -> list[tuple[str, str]]:
    """Each list and index that holds this match, with its line there. Everyone's list is first."""
    if match.is_trial:
        return []
    setup, players = match.setup, match.players
    pairing, match_id = setup.pairing, setup.id
    blanks = _blank_listings(
        keys,
        match.status[0],
        pairing.ladder if pairing else "",
        players,
        pairing.versions if pairing else ("",) * len(players),
        match.joined,
        setup.creator if match.status == "waiting" else None,
        tuple(map(match.outcome, range(len(players)))) if match.ending else (),
    )
    return [(key, f"{before}{match_id}{after}") for key, before, after in blanks]


@lru_cache(maxsize=1024)
def _blank_listings(
    keys: GameKeys,
    status: str,
    ladder: str,
    players: tuple[str | None, ...],
    versions: tuple[str, ...],
    joined: tuple[bool, ...],
    inviter: str | None,
    outcomes: tuple[Outcome | None, ...],
) -> list[tuple[str, str, str]]:
    """Each key, with the text before and after the id. Players who meet often share these."""
    label, ended = f"|{status}|{ladder}", bool(outcomes)
    everyones = (keys.ended_ladder if ladder else keys.ended_casual) if ended else keys.live
    found = [(everyones, "", label), (keys.index, f"{status}|{ladder}||", "")]
    if inviter:
        found.append((keys.inviting(inviter), "", label))
    if ended and ladder:
        found += [(keys.index, f"{status}|{ladder}|{v}|", "") for v in dict.fromkeys(versions)]
    seated = list(zip(players, versions, strict=True))
    for seat, (player, version) in enumerate(seated):
        if player is None or players.index(player) < seat:
            continue
        others = [(name, its) for name, its in dict.fromkeys(seated) if name and name != player]
        opponents, theirs = zip(*others, strict=True) if others else ((), ())
        if ended:
            key, outcome = keys.ended_of(player), (outcomes[seat] or "")[:1]
            index, own = keys.index_of(player), f"{outcome or 'a'}|{ladder}"
            for name, its in others or [("", "")]:
                found.append((index, f"{own}|{name}|{version}|{its}|", ""))
        else:
            key, outcome = keys.live_of(player) if joined[seat] else keys.invited(player), ""
        rivals = f"{','.join(opponents)}|{','.join(theirs) if ladder else ''}"
        found.append((key, "", f"{label}|{outcome}|{version}|{rivals}"))
    return found


def id_of(label: str) -> str:
    return label.partition("|")[0]


def ladder_of(label: str) -> str:
    return label.split("|", 3)[2]


def ladder_of_cell(cell: str) -> str:
    return cell.split("|", 2)[1]


def admits(wanted: MatchFilter, label: str) -> bool:
    _, status, ladder, *own = label.split("|")
    if (wanted.status and wanted.status[0] != status) or wanted.ladder not in (None, ladder):
        return False
    if not own:
        return True
    outcome, version, opponents, theirs = own
    if (wanted.outcome and wanted.outcome[0] != outcome) or wanted.version not in (None, version):
        return False
    if wanted.opponent is None:
        return wanted.opponent_version in (None, *theirs.split(","))
    if wanted.opponent_version is None:
        return wanted.opponent in opponents.split(",")
    rivals = zip(opponents.split(","), theirs.split(","), strict=False)
    return (wanted.opponent, wanted.opponent_version) in rivals


def patterns(wanted: MatchFilter, statuses: str) -> list[Pattern]:
    """The cells that hold the wanted matches with these statuses, in `player`'s index if any."""
    if wanted.player is None:
        return [(status, wanted.ladder, wanted.version or "") for status in statuses]
    outcomes = statuses.replace("f", "wdl")
    rest = wanted.ladder, wanted.opponent, wanted.version, wanted.opponent_version
    return [(each, *rest) for each in outcomes if not wanted.outcome or wanted.outcome[0] == each]

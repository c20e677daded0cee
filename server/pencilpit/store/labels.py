"""A match's line in the lists of matches. It holds all that a list can be filtered by.

    id|status|ladder                                           in lists of everyone's matches
    id|status|ladder|outcome|version|opponents|their versions  in a player's lists

Ids sort by age, and so do labels.
"""

from pencilpit.match.filters import MatchFilter
from pencilpit.match.model import Match
from pencilpit.store.keys import GameKeys


def lists_for(wanted: MatchFilter, keys: GameKeys) -> list[str]:
    """Where to look, in the order in which a match moves between them, so none slips past."""
    if wanted.player is None:
        live, ended = [keys.live], [keys.ended_ladder, keys.spared]
        ended += [] if wanted.ladder else [keys.ended_casual]
    else:
        live = [keys.invited(wanted.player), keys.live_of(wanted.player)]
        ended = [keys.ended_of(wanted.player)]
    if wanted.status in ("waiting", "playing"):
        return live
    return live + ended if wanted.status is None and wanted.outcome is None else ended


def admits(wanted: MatchFilter, label: str) -> bool:
    _, status, ladder, *own = label.split("|")
    if (wanted.status and wanted.status[0] != status) or wanted.ladder not in (None, ladder):
        return False
    if not own:
        return True
    outcome, version, opponents, their_versions = own
    return (
        (wanted.outcome is None or wanted.outcome[0] == outcome)
        and wanted.version in (None, version)
        and (wanted.opponent is None or wanted.opponent in opponents.split(","))
        and (
            wanted.opponent_version is None or wanted.opponent_version in their_versions.split(",")
        )
    )


def id_of(label: str) -> str:
    return label.partition("|")[0]


def listings(keys: GameKeys, match: Match) -> list[tuple[str, str]]:
    """Each list that holds this match, with its label there."""
    setup, pairing = match.setup, match.setup.pairing
    label = f"{setup.id}|{match.status[0]}|{pairing.ladder if pairing else ''}"
    if match.ending is not None:
        found = [(keys.ended_ladder if pairing else keys.ended_casual, label)]
    else:
        found = [(keys.live, label)]
        if match.status == "waiting" and setup.creator:
            found.append((keys.inviting(setup.creator), label))
    for seat, player in enumerate(match.players):
        if player is None:
            continue
        if match.ending is not None:
            key = keys.ended_of(player)
        else:
            key = keys.live_of(player) if match.joined[seat] else keys.invited(player)
        opponents = ",".join([each for each in match.players if each and each != player])
        versions = list(pairing.versions) if pairing else []
        version = versions.pop(seat) if pairing else ""
        outcome = (match.outcome(seat) or "")[:1]
        found.append((key, f"{label}|{outcome}|{version}|{opponents}|{','.join(versions)}"))
    return found

"""What makes a ladder a tournament, and which shapes each format can take."""

import math
from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from pencilpit.match.refusal import Refusal

Format: TypeAlias = Literal["round-robin", "gauntlet", "swiss", "knockout"]

FORMATS: tuple[Format, ...] = get_args(Format)
GRACE_SECONDS = 60
MOST_ROUNDS = 100
MOST_GROUPS = 10_000
_MOST_ENTRIES = 1024
_MOST_GROUPS_IN_ALL = 50_000


class TournamentTerms(Struct, frozen=True, array_like=True):
    """Stored by position: add a field only at the end."""

    format: Format
    rounds: int | None = None
    """Of a Swiss. None is as many as the field needs."""
    groups: int = 1
    """How many times over each pairing is played."""
    grace_seconds: int = GRACE_SECONDS
    """How long play stands still for the absent, before they lose by walkover."""
    seed: int | None = None


def tournament_terms(
    format: Format | None,
    rounds: int | None = None,
    groups: int | None = None,
    grace_seconds: int | None = None,
    seed: int | None = None,
) -> TournamentTerms | None:
    """None is what was not asked for."""
    if format is None:
        given = {"rounds": rounds, "groups": groups, "grace_seconds": grace_seconds, "seed": seed}
        for name, value in given.items():
            if value is not None:
                raise _refusal(f"{name} is for a tournament; give a format: {', '.join(FORMATS)}")
        return None
    if rounds is not None and format != "swiss":
        raise _refusal(f"Only a swiss takes rounds; for a longer {format}, raise groups")
    grace = GRACE_SECONDS if grace_seconds is None else grace_seconds
    return TournamentTerms(format, rounds, groups or 1, grace, seed)


def check_shape(
    terms: TournamentTerms, seats: int, named: int | None, max_matches: int | None
) -> None:
    """Refuse what the format cannot play. `named` is how many players it is for, if known."""
    name = terms.format
    if max_matches is not None:
        cure = "rounds or groups" if name == "swiss" else "groups"
        raise _refusal(f"A {name} ends by itself, and takes no cap on matches; set {cure}")
    if seats == 1 and name != "round-robin":
        raise _refusal(f"A {name} needs opponents; for a game of one seat, use round-robin")
    if seats > 2 and name in ("gauntlet", "knockout"):
        raise _refusal(f"A {name} takes two seats; for {seats}, use round-robin or swiss")
    if named is None and name == "gauntlet":
        raise _refusal("A gauntlet needs its players named: the first one meets all the others")
    least = named or max(seats, 2)
    if least < seats:
        raise _refusal(f"A {name} of {seats} seats needs {seats} different players, not {least}")
    if least > (most := most_entries(terms, seats)):
        raise _refusal(
            f"A {name} on these terms is too long for {least} players"
            + (f" ({most} at most)" if most >= seats else "")
            + ("; use swiss" if name == "round-robin" else "; use fewer players or groups")
        )


def most_entries(terms: TournamentTerms, seats: int) -> int:
    """The largest field whose history stays small enough to be read whole."""
    fitting = (n for n in range(_MOST_ENTRIES, 0, -1) if _fits(terms, seats, n))
    return next(fitting, 0)


def swiss_rounds(terms: TournamentTerms, seats: int, entries: int) -> int:
    """By default enough to leave one unbeaten, and two more if none then meets half the field."""
    least = (entries - 1).bit_length()
    wanted = terms.rounds or max(least, min(least + 2, (entries + 1) // 2))
    if seats > 2:
        return wanted
    return min(wanted, entries - 1 + entries % 2)  # Any more would have to repeat a pairing.


def _fits(terms: TournamentTerms, seats: int, entries: int) -> bool:
    if terms.format == "round-robin":
        groups = math.perm(entries, seats) // seats
    elif terms.format == "swiss":
        groups = swiss_rounds(terms, seats, entries) * (entries // seats)
    else:
        groups = entries - 1
    return groups * terms.groups <= _MOST_GROUPS_IN_ALL


def _refusal(detail: str) -> Refusal:
    return Refusal("invalid_setup", detail)

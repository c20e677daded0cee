"""Who may enter a ladder."""

from datetime import datetime

from msgspec import Struct

from pencilpit.ladder.model import Entry, Ladder, Progress
from pencilpit.ladder.tournament.terms import TournamentTerms, most_entries
from pencilpit.match.refusal import Refusal

_DAY_SECONDS = 86_400


class Applicant(Struct, frozen=True):
    """A player who asks to enter a version, and what the ladder has of it."""

    player: str
    has_cap: bool
    """Whether it asks for a `max_matches` of its own."""
    known: Entry | None
    """That version's entry, if it has had one."""
    chosen: Entry | None
    """The one that it entered last, where a player has one entry."""
    versions: int
    has_joined: bool
    is_barred: bool
    """Whether any of its entries is disqualified."""
    bundle: str | None = None
    """Its hash, if it asks to be hosted."""
    has_played: bool = False
    """Whether `known` has."""


def admit(
    ladder: Ladder, progress: Progress, applicant: Applicant, most_versions: int, now: datetime
) -> None:
    """Raises the reason why not, if there is one."""
    name, player, known = ladder.name, applicant.player, applicant.known
    _check_membership(ladder, applicant)
    if progress.closed or (ladder.closes_at is not None and ladder.closes_at <= now):
        raise Refusal("ladder_closed", f"{name} starts no more matches")
    is_own_version_cleared = known and not known.disqualified and not ladder.admission.one_entry
    if applicant.is_barred and not is_own_version_cleared:
        detail = f"{player} is disqualified from {name}; only {ladder.owner} can undo that"
        raise Refusal("not_a_player", detail)
    if ladder.tournament:
        _check_tournament(ladder, ladder.tournament, progress, applicant)
    _check_same_bot(name, applicant)
    versions = 0 if known else applicant.versions
    if ladder.duel and (applicant.has_cap or versions):
        detail = "A duel's player keeps the version that it accepted with, and has no own cap"
        raise Refusal("invalid_setup", detail)
    if versions >= most_versions:
        raise Refusal(
            "limit_reached",
            f"You have {versions} versions on {name}, the most allowed "
            "(max_versions); enter one of them again, or use another ladder",
            retry_after=_DAY_SECONDS,
        )


def _check_tournament(
    ladder: Ladder, terms: TournamentTerms, progress: Progress, applicant: Applicant
) -> None:
    known, last = applicant.known, applicant.chosen
    if progress.begun and not (known and known.fielded):
        how = f"with your version {last.version}" if last and last.fielded else "without you"
        raise Refusal("ladder_closed", f"{ladder.name} has begun {how}, and takes no new entries")
    if applicant.has_cap:
        raise Refusal("invalid_setup", "An entry plays all of its tournament, so it has no own cap")
    if last is None and progress.entrants >= (most := most_entries(terms, ladder.seats)):
        detail = f"{ladder.name} is full: a {terms.format} on its terms takes {most} players"
        raise Refusal("ladder_closed", detail)


def _check_same_bot(ladder: str, applicant: Applicant) -> None:
    """Or a bot that was handed in could be swapped in the middle of a contest."""
    known = applicant.known
    if known is None or applicant.bundle == (known.hosted.bundle if known.hosted else None):
        return
    if applicant.bundle is None and known.entered:
        why = f"is hosted on {ladder}, and plays by itself"
    elif applicant.has_played or known.fielded:
        why = f"stands for another bot on {ladder}"
    else:
        return
    raise Refusal("invalid_setup", f"Version {known.version} {why}; give this one another version")


def _check_membership(ladder: Ladder, applicant: Applicant) -> None:
    player = applicant.player
    if applicant.has_joined or player in (ladder.players or ()):
        return
    if ladder.admission.needs_code:
        if player != ladder.owner:
            detail = f"{ladder.name} takes a code, which {ladder.owner} gives out"
            raise Refusal("not_a_player", f"{detail}; join with it (--code) first")
    elif ladder.players is not None:
        raise Refusal("not_a_player", f"{ladder.name} is only for {', '.join(ladder.players)}")

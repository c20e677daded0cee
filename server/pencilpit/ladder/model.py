"""Ladders and entries as values. They are stored by position: add a field only at the end."""

import math
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from pencilpit.game.plugin import HOUSE_PREFIX, Plugin
from pencilpit.ladder.tournament.terms import TournamentTerms
from pencilpit.match.clock import Clock
from pencilpit.match.hosting import HostedBot

MAIN = "main"
DUEL_PREFIX = "duel-"
"""Before a duel's id, it names the duel's ladder."""
MAIN_CLOCK = Clock(10_000, 60_000)
_HOUSE_CONCURRENCY = 64
_HOUSE_MS_A_MATCH = 250

LadderStatus: TypeAlias = Literal["open", "closing", "finished"]


class DuelTerms(Struct, frozen=True, array_like=True):
    """What makes a ladder of two players a duel."""

    margin: float
    concurrency: int
    seed: int | None = None
    roles: tuple[str, ...] | None = None
    """Those that both players play, or None for all."""


class Openings(Struct, frozen=True, array_like=True):
    """Where a ladder's groups start: after some moves drawn at random, or from a book."""

    moves: int = 0
    book_size: int = 0
    book_digest: bytes = b""
    """The book itself is stored apart, as a ladder is read far more often."""


class Admission(Struct, frozen=True, array_like=True):
    """Who may enter a ladder besides its `players`, and who may see it."""

    one_entry: bool = False
    """Whether a player's new version takes the place of its last."""
    hidden: bool = False
    code: str | None = None
    """The one for all, if there is one."""
    roster_digest: bytes = b""
    """Of the roster that it was opened with, which is stored apart. Empty if it has none."""
    source: str | None = None
    """If it took over another's entries: the ladder whose members and roster it goes by."""

    @property
    def needs_code(self) -> bool:
        return self.code is not None or bool(self.roster_digest)


class Ladder(Struct, frozen=True, array_like=True):
    """All that is fixed when a ladder is opened."""

    name: str
    owner: str | None
    options: bytes
    """JSON, with every default filled in."""
    clock: Clock
    created_at: datetime | None
    players: tuple[str, ...] | None = None
    """Those who may enter, or None for anyone."""
    max_matches: int | None = None
    duel: DuelTerms | None = None
    openings: Openings = Openings()
    seats: int = 2
    starts_at: datetime | None = None
    closes_at: datetime | None = None
    admission: Admission = Admission()
    tournament: TournamentTerms | None = None


class Progress(Struct, frozen=True):
    """All that changes on a ladder as a whole."""

    epoch: int = 0
    """Grows with every change that a plan made before it might have got wrong."""
    roster: int = 0
    """Grows with every change to the entries."""
    entries: int = 0
    groups: int = 0
    started: int = 0
    ended: int = 0
    aborted: int = 0
    closed: bool = False
    called_off: bool = False
    """Whether it is a duel that was closed before its verdict."""
    aborted_by_owner: bool = False
    visited: bool = False
    """Whether anyone but house bots has ever entered."""
    recounts: int = 0
    """Grows whenever the results change without a match's ending."""
    begun: bool = False
    """Whether it has been started, by its time, by its owner or by the last to enter."""
    rulings: int = 0
    """Grows whenever entries are changed by anyone but their players."""
    places: int = 0
    """On its roster."""
    entrants: int = 0
    """The players who have ever entered, where a player has one entry."""

    @property
    def running(self) -> int:
        return self.started - self.ended

    @property
    def status(self) -> LadderStatus:
        if not self.closed:
            return "open"
        return "closing" if self.running else "finished"


class Entry(Struct, frozen=True, array_like=True):
    player: str
    version: str
    number: int
    """Its place in the order of first entry, by which tallies know it."""
    entered_at: datetime
    concurrency: int
    max_matches: int | None = None
    entered: bool = True
    roles: tuple[str, ...] | None = None
    """Those that it plays, or None for all."""
    hosted: HostedBot | None = None
    """What runners play it with, unless it calls in."""
    replaced: bool = False
    """Whether another version has taken its place, where a player has one entry."""
    disqualified: bool = False
    fielded: bool = False
    """Whether it plays in its tournament. That is settled when the tournament begins."""

    @property
    def may_play(self) -> bool:
        return self.entered and not self.disqualified

    @property
    def key(self) -> str:
        return entry_key(self.player, self.version)


class Counts(NamedTuple):
    """An entry's sums that no opponent shares. They are stored as doubles."""

    started: float = 0
    ended: float = 0
    timeouts: float = 0
    no_shows: float = 0
    moves: float = 0
    move_ms: float = 0
    lost_on_time_ms: float = 0
    resignations: float = 0
    faults: float = 0
    retries: float = 0


class EntryState(Struct, frozen=True):
    """An entry, with how it has been doing."""

    entry: Entry
    counts: Counts = Counts()
    strikes: int = 0
    """How many matches in a row it has let time out without a move."""
    struck: int = 0
    """When the latest of them did."""


def entry_key(player: str, version: str) -> str:
    return f"{player}|{version}"


def player_of(key: str) -> str:
    """Of an `entry_key`."""
    return key.partition("|")[0]


def is_held(ladder: Ladder, progress: Progress) -> bool:
    """Whether it has a start, and waits for it."""
    if progress.begun:
        return False
    # As with named players, the quick would otherwise use up the matches.
    together = bool(ladder.admission.roster_digest and ladder.max_matches)
    return together or ladder.tournament is not None or ladder.starts_at is not None


def is_open_ended(ladder: Ladder) -> bool:
    """Whether it has no number of matches to get through."""
    return ladder.max_matches is None and ladder.tournament is None


def house_concurrency(clock: Clock, seats: int = 2) -> int:
    """With more, a house bot that thinks would run out of time in its own queue."""
    affordable = (clock.move_ms + clock.bank_ms) // (_HOUSE_MS_A_MATCH * max(1, seats - 1))
    return max(1, min(_HOUSE_CONCURRENCY, affordable))


def duel_filler(ladder: Ladder, plugin: Plugin) -> str | None:
    """The house bot in the seats that a duel's two players leave. It may be one of them too."""
    return plugin.anchor if ladder.duel and (ladder.seats > 2 or ladder.duel.roles) else None


def house_players(ladder: Ladder, plugin: Plugin) -> list[str]:
    named = plugin.bots if ladder.name == MAIN else ladder.players or ()
    everyone = dict.fromkeys((*named, duel_filler(ladder, plugin) or ""))
    return [player for player in everyone if player.startswith(HOUSE_PREFIX)]


def allowance(max_matches: int | None, started: float) -> float:
    return math.inf if max_matches is None else max_matches - started

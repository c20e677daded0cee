"""The API's replies, bar the Match. docs/api.md and the OpenAPI document explain the fields.

Those that a newer server adds are ignored.
"""

from datetime import datetime
from typing import Any, Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Page(Struct, Generic[T]):
    items: list[T]
    next: str | None = None
    count: int | None = None


class Problem(Struct):
    code: str
    detail: str
    status: int = 400
    title: str = ""


class Player(Struct):
    name: str
    house: bool
    created_at: datetime


class Credentials(Struct):
    name: str
    token: str


class GameSummary(Struct):
    name: str
    title: str
    version: int
    seats: list[int]
    bots: list[str]


class Layout(Struct, omit_defaults=True):
    seats: int
    teams: list[int] | None = None
    roles: list[str] | None = None


class Game(GameSummary):
    rules: str
    schemas: dict[str, Any]
    files: list[str] = []
    default_opening_moves: int = 0
    layouts: list[Layout] = []


class Clock(Struct):
    move_ms: int
    bank_ms: int


class MatchClock(Clock):
    left_ms: list[int]


class Forfeit(Struct, omit_defaults=True):
    seat: int
    step: int
    reason: str
    fault: bool = False


class Result(Struct):
    reason: str
    payoffs: list[float] | None
    forfeits: list[Forfeit] = []


class PlayedMove(Struct, omit_defaults=True):
    seat: int
    move: Any
    ms: int
    opening: bool = False
    note: str | None = None
    name: str | None = None
    hidden_until: int | None = None


class Record(Struct):
    id: str
    game: str
    version: int
    players: list[str | None]
    options: dict[str, Any]
    clock: Clock
    seed: str
    result: Result
    moves: list[PlayedMove]
    status: str = "finished"
    rated: bool = False
    created_at: datetime | None = None
    ladder: str | None = None
    versions: list[str | None] | None = None
    pair: int | None = None
    teams: list[int] | None = None
    roles: list[str] | None = None
    retries: list[int] | None = None


class Ladder(Struct):
    name: str
    game: str
    owner: str | None
    seats: int
    options: dict[str, Any]
    clock: Clock
    players: list[str] | None
    max_matches: int | None
    status: str
    started: int
    running: int
    ended: int
    aborted: int
    created_at: datetime | None
    openings: int = 0
    book_size: int = 0
    aborted_by_owner: bool = False
    roles: list[str] = []
    teams: list[int] = []
    waiting_for: str | None = None
    starts_at: datetime | None = None
    closes_at: datetime | None = None
    begun: bool = True
    one_entry: bool = False
    hidden: bool = False
    needs_code: bool = False
    roster_size: int = 0
    format: str | None = None
    rounds: int | None = None
    groups: int | None = None
    grace_seconds: int | None = None
    seed: int | None = None


class Place(Struct):
    name: str
    code: str
    player: str | None
    version: str | None


class Roster(Struct):
    code: str | None
    places: list[Place]


class Entry(Struct):
    ladder: str
    player: str
    version: str
    concurrency: int
    max_matches: int | None
    entered: bool
    active: bool
    started: int
    running: int
    ended: int
    paused: bool = False
    roles: list[str] | None = None
    hosted: bool = False
    disqualified: bool = False


class RoleStanding(Struct):
    role: str
    rated: bool
    rating: float
    low: float
    high: float
    matches: int
    wins: int
    draws: int
    losses: int
    mean_payoff: float | None


class SeatStanding(Struct):
    seat: int
    matches: int
    wins: int
    draws: int
    losses: int
    mean_payoff: float | None


class Submission(Struct):
    id: str
    ladder: str
    player: str
    version: str
    language: str
    status: str
    failure: str | None
    waiting_for: str | None
    trial: str
    created_at: datetime


class BotLog(Struct):
    match: str
    seat: int
    fault: str | None
    output: str


class Standing(Struct):
    rank: int
    player: str
    version: str
    rating: float
    low: float
    high: float
    matches: int
    wins: int
    draws: int
    losses: int
    mean_payoff: float | None
    active: bool
    timeouts: int
    no_shows: int
    mean_move_ms: float | None
    entered_at: datetime
    distinct: int | None = None
    faults: int = 0
    retries: int = 0
    resignations: int = 0
    rated: bool = True
    stronger_than_next: float | None = None
    by_role: list[RoleStanding] = []
    by_seat: list[SeatStanding] = []
    hosted: bool = False
    disqualified: bool = False
    disabled: bool = False
    roster_name: str | None = None


class TableRow(Struct):
    place: int | None
    player: str
    version: str
    seed: int
    points: float
    possible: float
    matches: int
    wins: int
    draws: int
    losses: int
    missed: int
    byes: int
    buchholz: float
    sonneborn_berger: float
    direct: float
    disqualified: bool
    disabled: bool
    roster_name: str | None


class TournamentTable(Struct):
    format: str
    status: str
    round: int
    rounds: int
    progress: float
    winner: str | None
    tie_breaks: list[str]
    rows: list[TableRow]


class RoundPairing(Struct):
    position: int
    players: list[str]
    points: list[float]
    status: str
    groups: int
    matches: list[str]
    absent: list[str]
    winner: str | None


class Bye(Struct):
    position: int
    player: str


class Round(Struct):
    number: int
    pairings: list[RoundPairing]
    byes: list[Bye]


class HeadToHead(Struct):
    player: str
    version: str
    opponent: str
    opponent_version: str
    matches: int
    wins: int
    draws: int
    losses: int
    mean_payoff: float | None


class Duel(Struct):
    id: str
    game: str
    ladder: str
    owner: str | None
    players: list[str]
    versions: list[str | None]
    accepted: list[bool]
    options: dict[str, Any]
    clock: Clock
    margin: float
    max_matches: int
    concurrency: int
    seed: int | None
    status: str
    verdict: str | None
    elo: float | None
    low: float | None
    high: float | None
    llr: float
    llr_bounds: list[float]
    progress: float
    pairs: int
    wins: int
    draws: int
    losses: int
    started: int
    running: int
    ended: int
    aborted: int
    created_at: datetime | None
    openings: int = 0
    book_size: int = 0
    aborted_by_owner: bool = False
    distinct: int | None = None
    undecided_by: str | None = None
    advice: str | None = None
    seats: int = 2
    group_size: int = 2
    filler: str | None = None
    roles: list[str] | None = None


class RefusedAnswer(Struct):
    """An earlier try at a turn: the move as JSON, or the reply that `Match.parse` was given."""

    answer: str
    reason: str


class RefusedMove(Struct):
    match: str | None
    turn: int | None
    problem: Problem


class Turns(Struct, Generic[T]):
    refused: list[RefusedMove]
    turns: list[T]
    news: list[T]
    cursor: str | None = None
    missed: bool = False
    warnings: list[str] = []

"""A match on the wire. Fields from the plugin hold JSON that is already encoded."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from pencilpit.api.shapes.fields import (
    GAME_PREFIX,
    Body,
    Count,
    Move,
    Options,
    Paging,
    Warnings,
    nullable,
    nullable_list,
)
from pencilpit.match.model import Status

MOST_LISTED = 512

_WEEK_MS = 7 * 24 * 3600 * 1000
MoveMs = Annotated[int, Meta(ge=1, le=_WEEK_MS, description="The time for each move.")]
BankMs = Annotated[
    int, Meta(ge=0, le=_WEEK_MS, description="Each seat's reserve, for moves that take longer.")
]
_Id = Annotated[str, Meta(examples=["1a3f09c27d45e81b6c"])]
_Players = Annotated[
    tuple[str | None, ...],
    Meta(description="In seat order; null is an open seat.", examples=[["ada", "bob"]]),
]
_Ladder = Annotated[str | None, Meta(description="The ladder that paired it, if one did.")]
_Rated = Annotated[bool, Meta(description="Whether it counts in that ladder's standings.")]
_Versions = Annotated[
    tuple[str, ...] | None, Meta(description="On a ladder, the bot version in each seat.")
]
_Pair = Annotated[
    int | None, Meta(description="On a ladder, the number of its group: for two seats, a pair.")
]
_Teams = Annotated[
    tuple[int, ...] | UnsetType, Meta(description="Each seat's team, if the game has teams.")
]
_Roles = Annotated[
    tuple[str, ...] | UnsetType, Meta(description="Each seat's role, if the game names roles.")
]
_Opening = Annotated[bool, Meta(description="True if it was made for the seat, in an opening.")]
Picks = Annotated[
    str,
    Meta(description="With `board`: the `pick`s clicked so far, joined by `|`, for a preview."),
]
_Note = Annotated[str | None, Meta(description="What the player noted. Private until the end.")]


class Clock(Body, frozen=True):
    """Time beyond `move_ms` comes out of the bank. With both gone, the seat forfeits."""

    move_ms: MoveMs = 600_000
    bank_ms: BankMs = 0


class MatchClock(Struct, gc=False):
    move_ms: MoveMs
    bank_ms: BankMs
    left_ms: Annotated[
        list[int], Meta(description="What each seat has for its move, bank included.")
    ]


class Forfeit(Struct, omit_defaults=True):
    seat: int
    step: int
    reason: Annotated[str, Meta(description="`resigned`, `timeout` or `no_show`.")]
    fault: Annotated[
        bool, Meta(description="True if it resigned because its bot failed or moved illegally.")
    ] = False


class Result(Struct):
    reason: Annotated[
        str,
        Meta(
            description="`rules`, `resigned` or `timeout`; when aborted, `called_off`, `no_show`, "
            "`aborted` or `game_error`. More may be added."
        ),
    ]
    payoffs: Annotated[
        tuple[float, ...] | None,
        Meta(description="One a seat; the higher wins. Null when aborted.", examples=[[1, -1]]),
    ]
    forfeits: Annotated[
        list[Forfeit], Meta(description="The seats that gave up or ran out of time.")
    ]


class Match(Struct, gc=False):
    """A match, as the caller may see it."""

    id: _Id
    game: str
    status: Status
    players: _Players
    joined: Annotated[tuple[bool, ...], Meta(description="One a seat. Play starts when all have.")]
    options: Options
    step: Annotated[int, Meta(description="How many moves have been made, by all seats.")]
    to_move: Annotated[tuple[int, ...], Meta(description="The seats that are to move.")]
    seat: Annotated[int | None, Meta(description="The caller's seat; null for a spectator.")]
    turn: Annotated[
        int | None,
        Meta(description="How many moves that seat has made; null unless it is to move."),
    ]
    view: Annotated[Any, nullable(GAME_PREFIX + "View", "Null until play starts.")]
    legal_moves: Annotated[
        Any,
        nullable_list(
            GAME_PREFIX + "Move",
            f"All of them; empty off turn. Null above {MOST_LISTED}, or with `legal=false`.",
        ),
    ]
    legal_count: Annotated[
        int | None, Meta(description="Null with `legal=false`, or if the game cannot count them.")
    ]
    clock: MatchClock
    result: Annotated[Result | None, Meta(description="Null until it is over.")]
    rated: _Rated
    ladder: _Ladder
    versions: _Versions
    pair: _Pair
    created_at: datetime
    teams: _Teams = UNSET
    roles: _Roles = UNSET
    board: Annotated[
        Any, nullable("Board", "Only with `board=true`: a picture of the view, if there is one.")
    ] = UNSET


class PlayedMove(Struct, omit_defaults=True):
    seat: int
    move: Move
    ms: Annotated[int, Meta(description="How long it took.")]
    opening: _Opening = False
    note: _Note = None


class ListedMove(Struct, omit_defaults=True):
    seat: int
    move: Annotated[Any, nullable(GAME_PREFIX + "Move", "Null while it is a secret.")]
    ms: Annotated[int, Meta(description="How long it took.")]
    opening: _Opening = False
    note: _Note = None
    name: Annotated[
        str | None, Meta(description="Only with `names=true`: its name, if the game gives one.")
    ] = None
    hidden_until: Annotated[
        int | None,
        Meta(
            description="Only with `seat`, for a move that was kept from it: the step at which "
            "the rules revealed it, or one beyond the last step."
        ),
    ] = None


class MovesQuery(Paging, frozen=True):
    names: Annotated[bool, Meta(description="Add each move's `name`, for people.")] = False
    seat: Annotated[
        Count | None, Meta(description="Once over: add `hidden_until`, for this seat.")
    ] = None


class ListedMovePage(Struct, omit_defaults=True):
    """Part of a match's list of moves."""

    items: list[ListedMove]
    next: Annotated[str | None, Meta(description="The `cursor` for the rest, or null at the end.")]
    forfeits: Annotated[
        list[Forfeit], Meta(description="All so far, on every page. Each came after `step` moves.")
    ]
    warnings: Warnings = []


class Record(Struct):
    """An ended match with all of its secrets: enough to replay it."""

    id: _Id
    game: str
    version: Annotated[int, Meta(description="The version of the game's rules.")]
    status: Status
    players: _Players
    options: Options
    clock: Clock
    seed: Annotated[str, Meta(description="In hex. All of the match's chance came from it.")]
    result: Result
    moves: list[PlayedMove]
    rated: _Rated
    ladder: _Ladder
    versions: _Versions
    pair: _Pair
    created_at: datetime
    teams: _Teams = UNSET
    roles: _Roles = UNSET
    retries: Annotated[
        tuple[int, ...] | UnsetType,
        Meta(description="How often each seat's bot tried again after a refusal, if any did."),
    ] = UNSET


class Layout(Struct):
    """How a game arranges so many seats."""

    seats: int
    teams: _Teams = UNSET
    roles: _Roles = UNSET

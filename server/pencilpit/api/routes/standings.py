"""Operations that read a ladder's results."""

from collections.abc import AsyncIterator, Collection, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from pencilpit.api.operation.declaration import Call, Link, Operations
from pencilpit.api.routes.empty_lists import explained
from pencilpit.api.routes.ladders import LADDER
from pencilpit.api.shapes.fields import (
    Count,
    OfPlayer,
    OfVersion,
    Opponent,
    OpponentVersion,
    Page,
    Paging,
    PlayerName,
)
from pencilpit.api.shapes.standings import HeadToHead, Standing, show_outcomes, show_standing
from pencilpit.ladder.model import Ladder, Progress
from pencilpit.match.filters import MatchFilter
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.standings_cache import in_own_thread

if TYPE_CHECKING:
    from pencilpit.ladder.ratings import standings
    from pencilpit.ladder.ratings.matrices import Indexes


operations = Operations()

_ROWS_AT_A_TIME = 100
_BEHIND = Link(
    {
        "ladder": "$request.path.ladder",
        "player": "$response.body#/items/0/player",
        "version": "$response.body#/items/0/version",
    }
)


class StandingsQuery(Paging, frozen=True):
    player: OfPlayer = None
    active: Annotated[bool | None, Meta(description="Only those that are, or are not.")] = None
    per_player: Annotated[
        Literal["newest", "best"] | None,
        Meta(description="Rank one version of each player: the last to enter, or the best rated."),
    ] = None
    role: Annotated[
        str | None, Meta(description="Rank those who have played this role, by their play in it.")
    ] = None


class VersionsQuery(Paging, frozen=True, kw_only=True):
    player: PlayerName


class HeadToHeadQuery(Paging, frozen=True):
    player: OfPlayer = None
    version: OfVersion = None
    opponent: Opponent = None
    opponent_version: OpponentVersion = None
    top: Annotated[Count | None, Meta(description="Only among this many of the best.")] = None


@operations.add(
    "GET", LADDER + "/standings", errors=("not_found",), links={"list_matches": _BEHIND}
)
async def list_standings(call: Call, query: StandingsQuery) -> Page[Standing]:
    """List a ladder's ratings, best first.

    They count every match that the ladder has paired, also those whose records are dropped.
    Entries that have no result yet come after the others, and the disqualified come last.
    """
    ladder, found = await _standings(call)
    active = await call.game.activity.active(ladder)
    table = found.table(_role(call, found, query.role), query.per_player or _usual(ladder))
    wanted = found.matching(query.player)
    if query.active is not None:
        wanted &= found.among(active) == query.active
    places, more = _paged(query, wanted[table.order].nonzero()[0])
    shown = Page(await _rows(call, ladder, found, table, places, active), more)
    return await explained(call, shown, MatchFilter(player=query.player))


@operations.add("GET", LADDER + "/versions", errors=("not_found",), links={"list_matches": _BEHIND})
async def list_versions(call: Call, query: VersionsQuery) -> Page[Standing]:
    """List the ratings of a player's versions, in the order first entered."""
    ladder, found = await _standings(call)
    active, table = await call.game.activity.active(ladder), found.table()
    own = found.matching(query.player)[table.order].nonzero()[0]
    places, more = _paged(query, own[table.order[own].argsort()])
    shown = Page(await _rows(call, ladder, found, table, places, active), more)
    return await explained(call, shown, MatchFilter(player=query.player))


@operations.add(
    "GET", LADDER + "/head-to-head", errors=("not_found",), links={"list_matches": _BEHIND}
)
async def list_head_to_head(call: Call, query: HeadToHeadQuery) -> Page[HeadToHead]:
    """List the results between entries that have met.

    Each record is there from both sides, in the order of the standings.
    """
    _, found = await _standings(call)
    skip = int(query.cursor or 0)

    def look_up() -> "list[standings.Meeting]":
        own = found.matching(query.player, query.version)
        opposing = found.matching(query.opponent, query.opponent_version)
        if query.top is not None:
            below = found.table().order[query.top :]
            own[below] = opposing[below] = False
        return found.meetings(own, opposing, skip, query.limit + 1)

    # A large ladder has a great many records to sort.
    meetings = await in_own_thread(look_up)
    items = [
        HeadToHead(
            each.entry.player,
            each.entry.version,
            each.opponent.player,
            each.opponent.version,
            **show_outcomes(each.outcomes),
        )
        for each in meetings[: query.limit]
    ]
    page = Page(items, str(skip + query.limit) if len(meetings) > query.limit else None)
    names = MatchFilter(
        player=query.player,
        version=query.version,
        opponent=query.opponent,
        opponent_version=query.opponent_version,
    )
    return await explained(call, page, names)


async def standing_pages(
    call: Call, ladder: Ladder, progress: Progress
) -> AsyncIterator[list[Standing]]:
    """All of the usual table, as of one instant."""
    found = await call.game.standings.current(ladder, progress)
    table = found.table(None, _usual(ladder))
    for start in range(0, len(table.order), _ROWS_AT_A_TIME):
        places = range(start, min(start + _ROWS_AT_A_TIME, len(table.order)))
        yield await _rows(call, ladder, found, table, places, ())


async def row_marks(
    call: Call, ladder: Ladder, players: Sequence[str]
) -> list[tuple[bool, str | None]]:
    """For each player, whether it is disabled, and its name on the roster."""
    disabled = await call.service.players.disabled(list(set(players)))
    names = await call.game.members.roster_names(ladder, players)
    return [(player in disabled, names.get(player)) for player in players]


def _usual(ladder: Ladder) -> Literal["current"] | None:
    return "current" if ladder.admission.one_entry else None


async def _standings(call: Call) -> tuple[Ladder, "standings.Standings"]:
    ladder, progress = await call.game.access.ladder(call.path["ladder"], call.caller)
    return ladder, await call.game.standings.current(ladder, progress)


def _role(call: Call, found: "standings.Standings", asked: str | None) -> str | None:
    roles = found.terms.roles
    if asked is None or (asked := asked.strip().lower()) in roles:
        return asked
    known = f"its roles are {', '.join(roles)}" if roles else "it names no roles"
    raise Refusal("not_found", f"{call.game.plugin.name} has no role named {asked}; {known}")


def _paged(query: Paging, places: "Indexes") -> tuple[list[int], str | None]:
    start = int(query.cursor or 0)
    end = start + query.limit
    return places[start:end].tolist(), str(end) if end < len(places) else None


async def _rows(
    call: Call,
    ladder: Ladder,
    found: "standings.Standings",
    table: "standings.Table",
    places: Sequence[int],
    active: Collection[str],
) -> list[Standing]:
    rows = []
    for start in range(0, len(places), _ROWS_AT_A_TIME):
        some = [found.row(table, place) for place in places[start : start + _ROWS_AT_A_TIME]]
        marks = await row_marks(call, ladder, [row.entry.player for row in some])
        rows += [show_standing(row, active, *its) for row, its in zip(some, marks, strict=True)]
    return rows

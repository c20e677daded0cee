"""A game's ladders, and what a ladder's page shows beyond the API's standings."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from pencilpit.api.operation.declaration import Call, Operations
from pencilpit.api.routes.standings import StandingsQuery, list_standings
from pencilpit.api.shapes.fields import Page, Paging
from pencilpit.api.shapes.standings import HeadToHead, Standing, show_outcomes, show_standing
from pencilpit.ladder.model import Ladder, LadderStatus, Progress, player_of
from pencilpit.service.ladders.standings_cache import in_own_thread
from pencilpit.web.following.careers import Career, career_of
from pencilpit.web.following.paths import GAME, in_its_game

operations = Operations()

_LADDER = GAME + "/ladders/{ladder}"
_IN_THE_GRID = 10


class ListedLadder(Struct):
    game: str
    name: str
    owner: str | None
    status: LadderStatus
    format: str | None
    private: bool
    hidden: bool
    ended: int
    created_at: datetime | None


class DirectoryQuery(Paging, frozen=True):
    arenas: bool = True


class StandingsWithCareers(Struct):
    items: list[Standing]
    next: str | None
    careers: dict[str, Career]
    """Of those players in `items` who have several versions."""


class GridQuery(Struct, frozen=True):
    per_player: Literal["newest", "best"] | None = None
    """Without it, a player's versions are added together."""
    player: str | None = None
    """One who has a row, however low it stands."""


class Grid(Struct):
    rows: list[Standing]
    meetings: list[HeadToHead]


def listed(call: Call, ladder: Ladder, progress: Progress) -> ListedLadder:
    return ListedLadder(
        game=call.game.plugin.name,
        name=ladder.name,
        owner=ladder.owner,
        status=progress.status,
        format=ladder.tournament.format if ladder.tournament else None,
        private=ladder.players is not None or ladder.admission.needs_code,
        hidden=ladder.admission.hidden,
        ended=progress.ended,
        created_at=ladder.created_at,
    )


@operations.add("GET", GAME + "/ladders")
async def list_ladder_directory(call: Call, query: DirectoryQuery) -> Page[ListedLadder]:
    call = in_its_game(call)
    page = query.page(await call.game.directory.listed(call.caller, arenas=query.arenas))
    return Page([listed(call, *each) for each in page.items], page.next)


@operations.add("GET", _LADDER + "/absent")
async def list_absent_players(call: Call) -> list[str]:
    """Those whom an open ladder names and would pair, and who have no bot that is being paired."""
    call = in_its_game(call)
    ladder, progress = await call.game.access.ladder(call.path["ladder"], call.caller)
    if progress.closed:
        return []
    out = await call.game.entries.disqualified(ladder, progress)
    barred = {player_of(entry) for entry in out}
    return [player for player in await absent_players(call, ladder) if player not in barred]


async def absent_players(call: Call, ladder: Ladder) -> list[str]:
    there = {player_of(entry) for entry in await call.game.activity.active(ladder)}
    return [player for player in ladder.players or () if player not in there]


@operations.add("GET", _LADDER + "/standings")
async def list_standings_with_careers(call: Call, query: StandingsQuery) -> StandingsWithCareers:
    call = in_its_game(call)
    page: Page[Standing] = await list_standings(call, query)
    ladder, progress = await call.game.access.ladder(call.path["ladder"], call.caller)
    found = await call.game.standings.current(ladder, progress)
    players = {row.player for row in page.items}
    several = [player for player in players if found.matching(player).sum() > 1]
    active = await call.game.activity.active(ladder) if several else ()
    careers = {player: career_of(found, player, active) for player in sorted(several)}
    return StandingsWithCareers(page.items, page.next, careers)


@operations.add("GET", _LADDER + "/grid")
async def get_head_to_head_grid(call: Call, query: GridQuery) -> Grid:
    """The best players, a row each, and their results against each other."""
    call = in_its_game(call)
    ladder, progress = await call.game.access.ladder(call.path["ladder"], call.caller)
    found = await call.game.standings.current(ladder, progress)
    together = query.per_player is None

    def look_up() -> Grid:
        table = found.table(None, query.per_player or "best")
        places = set(range(len(table.order[:_IN_THE_GRID])))
        if query.player:
            places.update(found.matching(query.player)[table.order].nonzero()[0].tolist())
        rows = [row for place in sorted(places) if (row := found.row(table, place)).rated]
        among = found.among(row.entry.key for row in rows)
        for row in rows if together else ():
            among |= found.matching(row.entry.player)
        meetings = [
            HeadToHead(
                each.entry.player,
                each.entry.version,
                each.opponent.player,
                each.opponent.version,
                **show_outcomes(each.outcomes),
            )
            for each in found.meetings(among, among, 0, len(rows) ** 2, by_player=together)
        ]
        return Grid([show_standing(row, ()) for row in rows], meetings)

    return await in_own_thread(look_up)

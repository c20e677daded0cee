"""Operations that read a tournament."""

import asyncio

from pencilpit.api.operation.declaration import Call, Operations
from pencilpit.api.routes.ladders import LADDER
from pencilpit.api.routes.standings import row_marks
from pencilpit.api.shapes.fields import Page, Paging
from pencilpit.api.shapes.table import Round, TournamentTable, show_round, show_table
from pencilpit.ladder.model import Ladder, player_of

operations = Operations()


@operations.add("GET", LADDER + "/table", errors=("not_found",))
async def get_table(call: Call) -> TournamentTable:
    """Get a tournament's table: points, tie-breaks, places and the winner.

    A ladder with no `format` has only standings.
    """
    ladder, _ = await call.game.access.ladder(call.path["ladder"], call.caller)
    return await table_of(call, ladder)


@operations.add("GET", LADDER + "/rounds", errors=("not_found",))
async def list_rounds(call: Call, query: Paging) -> Page[Round]:
    """List a tournament's rounds, as far as they are drawn.

    In a knockout, those who go through from positions 0 and 1 meet at position 0, and so on.
    """
    ladder, _ = await call.game.access.ladder(call.path["ladder"], call.caller)
    report = await call.game.tournaments.report(ladder)
    numbers, rounds = query.page(list(range(1, len(report.history.rounds) + 1))), []
    for number in numbers.items:
        rounds.append(show_round(report, number))
        await asyncio.sleep(0)
    return Page(rounds, numbers.next)


async def table_of(call: Call, ladder: Ladder) -> TournamentTable:
    report = await call.game.tournaments.report(ladder)
    players = [player_of(row.entry) for row in report.rows]
    marks = await row_marks(call, ladder, players)
    return show_table(report, dict(zip(players, marks, strict=True)))

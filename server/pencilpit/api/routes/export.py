"""Exporting a ladder's records, standings and results."""

import math
from collections.abc import AsyncIterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct, json

from pencilpit import spreadsheet
from pencilpit.api.operation.declaration import JSON_LINES, Call, Operations, Text
from pencilpit.api.routes.ladders import LADDER
from pencilpit.api.routes.standings import standing_pages
from pencilpit.api.routes.tournaments import table_of
from pencilpit.api.shapes import rendering
from pencilpit.api.shapes.fields import Count, OfPlayer, OfVersion
from pencilpit.api.shapes.standings import STANDING_COLUMNS
from pencilpit.ladder.model import Ladder, Progress, entry_key
from pencilpit.match.filters import MatchFilter
from pencilpit.match.model import Match
from pencilpit.service.unknown_names import unknown_names

if TYPE_CHECKING:
    from pencilpit.ladder.report import TournamentReport

operations = Operations()

_RECORDS_A_PAGE = 100
_CSV = "text/csv; charset=utf-8"
_OF_A_MATCH = ("match", "created_at", "round", "group", "status", "reason", "counted", "moves")
_OF_A_SEAT = ("player", "version", "outcome", "payoff", "forfeit")
_BESIDE_POINTS = ("rating", "faults", "timeouts", "no_shows", "mean_move_ms", "hosted")

_encode_lines = json.Encoder().encode_lines


class RecordsQuery(Struct, frozen=True):
    player: OfPlayer = None
    version: OfVersion = None
    limit: Annotated[Count | None, Meta(description="The most records.")] = None


@operations.add("GET", LADDER + "/records", errors=("not_found",), media_type=JSON_LINES)
async def export_records(call: Call, query: RecordsQuery) -> Text:
    """Stream a ladder's records as JSON Lines, newest first.

    Each line is the record of a match that is over, as its own `record` route gives it. A
    `Pencilpit-Warning` header says so if the player or the version is unknown.
    """
    game = call.game
    ladder, _ = await game.access.ladder(call.path["ladder"], call.caller)
    player = query.player and (await call.service.players.spelling(query.player) or query.player)
    wanted = MatchFilter(ladder=ladder.name, player=player, version=query.version, ended=True)

    async def lines() -> AsyncIterator[bytes]:
        async for matches in _pages(call, wanted, math.inf if query.limit is None else query.limit):
            yield _encode_lines([rendering.record(game.plugin, match) for match in matches])

    unknown = await unknown_names(call.service.players, game, wanted, call.caller)
    return Text(lines(), {"Pencilpit-Warning": "; ".join(unknown)} if unknown else {})


@operations.add("GET", LADDER + "/standings.csv", errors=("not_found",), media_type=_CSV)
async def export_standings(call: Call) -> Text:
    """Get a ladder's standings for a spreadsheet, best first.

    Those of a tournament that has begun are its table, with each entry's rating and mishaps.
    Text that a spreadsheet would run or change, such as `=A1` or `007`, has `'` before it.
    """
    ladder, progress = await call.game.access.ladder(call.path["ladder"], call.caller)
    if ladder.tournament and progress.begun:
        return Text(await _table(call, ladder, progress), _saved_as(ladder, "standings"))

    async def lines() -> AsyncIterator[bytes]:
        yield spreadsheet.heading(STANDING_COLUMNS)
        async for rows in standing_pages(call, ladder, progress):
            yield spreadsheet.lines([getattr(r, name) for name in STANDING_COLUMNS] for r in rows)

    return Text(lines(), _saved_as(ladder, "standings"))


@operations.add("GET", LADDER + "/results.csv", errors=("not_found",), media_type=_CSV)
async def export_results(call: Call) -> Text:
    """Stream a ladder's results for a spreadsheet, newest first.

    There is a row for each ended match whose record is kept, and there are columns for each seat.
    `counted` is false if it was aborted, or if an entry in it is disqualified.
    """
    ladder, progress = await call.game.access.ladder(call.path["ladder"], call.caller)
    barred = await call.game.entries.disqualified(ladder, progress)
    by_seat = [f"{name}_{seat}" for seat in range(ladder.seats) for name in _OF_A_SEAT]

    async def lines() -> AsyncIterator[bytes]:
        yield spreadsheet.heading([*_OF_A_MATCH, *by_seat])
        report = None
        async for matches in _pages(call, MatchFilter(ladder=ladder.name, ended=True), math.inf):
            if ladder.tournament and report is None:  # Not sooner, so that it has the newest.
                report = await call.game.tournaments.report(ladder)
            yield spreadsheet.lines(_result(match, barred, report) for match in matches)

    return Text(lines(), _saved_as(ladder, "results"))


async def _table(call: Call, ladder: Ladder, progress: Progress) -> bytes:
    rated = {r.player: r async for rows in standing_pages(call, ladder, progress) for r in rows}
    return spreadsheet.table(
        [
            spreadsheet.flat(row)
            | {name: getattr(rated[row.player], name) for name in _BESIDE_POINTS}
            for row in (await table_of(call, ladder)).rows
        ]
    )


async def _pages(call: Call, wanted: MatchFilter, most: float) -> AsyncIterator[list[Match]]:
    before, unreadable = None, partial(call.game.access.unreadable, call.caller)
    while most > 0:
        size = int(min(most, _RECORDS_A_PAGE))
        matches, before = await call.game.matches.page(wanted, before, size, unreadable)
        yield matches
        most -= len(matches)
        if before is None:
            return


def _result(match: Match, barred: set[str], report: "TournamentReport | None") -> list[object]:
    setup, ending = match.setup, match.ending
    assert ending is not None and setup.pairing is not None
    seated = list(zip(map(str, match.players), setup.pairing.versions, strict=True))
    counted = ending.payoffs is not None and barred.isdisjoint(entry_key(*each) for each in seated)
    group = setup.pairing.group
    row = [setup.id, setup.created_at, report and report.round_of(group), group, match.status]
    row += ending.reason, counted, match.step
    forfeits = {each.seat: "fault" if each.fault else each.reason for each in match.forfeits}
    for seat, entry in enumerate(seated):
        payoff = ending.payoffs[seat] if ending.payoffs else None
        row += *entry, match.outcome(seat), payoff, forfeits.get(seat)
    return row


def _saved_as(ladder: Ladder, what: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{ladder.name}-{what}.csv"'}

"""Turns the flags of `pencilpit ladder open` into a ladder."""

import getpass
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from pencilpit.cli.names import find_game
from pencilpit.cli.organising.finding import Target, reaching
from pencilpit.cli.organising.report import print_opened, print_roster, table_of, write_codes
from pencilpit.cli.organising.roster_file import read_roster
from pencilpit.cli.organising.times import in_words, read_time
from pencilpit.cli.output.terminal import note, print_json
from pencilpit.cli.playing.books import OpeningBook
from pencilpit.cli.playing.options import clock_of
from pencilpit.cli.playing.tokens import sign_in
from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.roster import new_code
from pencilpit_client import ApiError, AsyncClient, PencilpitError
from pencilpit_client.player_names import player_name
from pencilpit_client.shapes import Ladder, Standing, TableRow


@dataclass(frozen=True)
class OpeningFlags:
    registration_key: str | None
    format: str | None
    rounds: int | None
    groups: int | None
    grace: int | None
    starts: str | None
    closes: str | None
    roster: Path | None
    column: str | None
    code: str | None
    players: tuple[str, ...]
    one_entry: bool
    hidden: bool | None
    source: str | None
    top: int | None
    options: dict[str, Any]
    seats: int | None
    move_ms: int | None
    bank_ms: int | None
    openings: int | list[list[Any]] | None
    max_matches: int | None
    codes_file: Path | None
    as_json: bool


async def open_ladder(target: Target, flags: OpeningFlags) -> None:
    terms = _terms(flags)
    if flags.source is not None:
        source = Target(flags.source, target.game, target.url, target.name, target.token)
        async with reaching(source, as_owner=True) as (client, earlier):
            terms = await _carried_over(client, earlier, flags.top, terms)
            return await _open(client, earlier.game, target.ladder, terms, flags)
    assert target.game is not None
    async with AsyncClient(target.url) as visitor:
        game = await visitor.game((await find_game(visitor, target.game)).name)
    terms.setdefault("openings", game.default_opening_moves)
    if flags.hidden and not terms.keys() & {"roster", "code", "players"}:
        terms["code"] = new_code()
    name = target.name or player_name(getpass.getuser())
    token = target.token or await sign_in(target.url, name, flags.registration_key)
    async with AsyncClient(target.url, token.strip()) as client:
        return await _open(client, game.name, target.ladder, terms, flags)


def _terms(flags: OpeningFlags) -> dict[str, Any]:
    """The keywords of `create_ladder` that were asked for."""
    now = datetime.now(UTC).replace(microsecond=0)
    starts_at = None if flags.starts is None else read_time(flags.starts, now)
    closes_at = None if flags.closes is None else read_time(flags.closes, now, starts_at)
    if starts_at is not None and starts_at < now:
        raise PencilpitError(f"--starts is {in_words(starts_at)}, which has passed")
    terms = {
        "options": flags.options or None,
        "clock": clock_of(flags.move_ms, flags.bank_ms),
        "players": " ".join(flags.players).replace(",", " ").split() or None,
        "roster": flags.roster and read_roster(flags.roster, flags.column),
        "starts_at": starts_at,
        "closes_at": closes_at,
        "grace_seconds": flags.grace,
    }
    same = ("format", "rounds", "groups", "code", "one_entry", "hidden", "seats", "openings")
    terms |= {name: getattr(flags, name) for name in (*same, "max_matches")}
    return {name: value for name, value in terms.items() if value is not None}


async def _carried_over(
    client: AsyncClient, earlier: Ladder, top: int | None, asked: dict[str, Any]
) -> dict[str, Any]:
    """The terms of a ladder for the best of an earlier one, seeded as they stand there."""
    rows: Sequence[Standing | TableRow]
    if table := await table_of(client, earlier):
        rows = table.rows
    else:
        which = None if earlier.one_entry else "newest"
        rows = await client.standings(earlier.game, earlier.name, per_player=which)
    ranked = [row.player for row in rows if not (row.disqualified or row.disabled)]
    named = {name.lower() for name in asked.get("players", ())}
    players = [p for p in ranked if p.lower() not in named and not p.startswith(HOUSE_PREFIX)][:top]
    if not players:
        raise PencilpitError(f"Nobody has entered {earlier.name}, so it has no players to give")
    inherited = {
        "options": earlier.options,
        "clock": asdict(earlier.clock),
        "seats": earlier.seats,
        "openings": earlier.openings,
        "hidden": earlier.hidden,
        "entries_from": earlier.name,
    }
    if earlier.book_size and "openings" not in asked:
        note(f"The book of {earlier.name} is not carried over; give it again as --openings.")
    return inherited | asked | {"players": [*asked.get("players", ()), *players]}


async def _open(
    client: AsyncClient, game: str, name: str, terms: dict[str, Any], flags: OpeningFlags
) -> None:
    try:
        ladder = await client.create_ladder(game, name, **terms)
    except ApiError as error:
        if isinstance(flags.openings, OpeningBook):
            raise PencilpitError(flags.openings.locate(str(error))) from None
        raise
    roster = await client.roster(game, ladder.name)
    if flags.as_json:
        print_json({"ladder": ladder, "roster": roster})
    else:
        print_opened(ladder, client.url)
        print_roster(roster)
    if flags.codes_file is not None:
        write_codes(roster, flags.codes_file)

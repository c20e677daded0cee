"""`pencilpit games`: the games, and the rules of each."""

import json
from typing import Any

import click
import msgspec
from rich import box
from rich.markdown import Markdown
from rich.table import Table

from pencilpit.cli.names import choose
from pencilpit.cli.output.terminal import note, out, plain, print_json, run, tell
from pencilpit.cli.playing.options import json_option
from pencilpit.game.discovery import discover
from pencilpit.game.schemas import standalone_schemas
from pencilpit_client import AsyncClient
from pencilpit_client.move_schema import MoveSchema
from pencilpit_client.shapes import GameSummary


@click.command()
@click.argument("game", required=False)
@click.option("--url", envvar="PENCILPIT_URL", help="Ask this server, not the installed plugins.")
@json_option
def games(game: str | None, url: str | None, as_json: bool) -> None:
    """List the games, or print the rules of GAME."""
    run(_games(game, url, as_json))


async def _games(typed: str | None, url: str | None, as_json: bool) -> None:
    if url is None:
        installed = discover()
        for failure in installed.failures:
            note(failure, "yellow")
        found = [
            GameSummary(each.name, each.title, each.version, list(each.seats), list(each.bots))
            for each in installed.games.values()
        ]
    else:
        async with AsyncClient(url) as client:
            found = await client.games()
    if typed is None:
        if as_json:
            print_json({"items": found, "next": None})
        else:
            _print_list(found)
        return
    by_name = {game.name: game for game in found}
    game = by_name[choose(typed, list(by_name), "game")]
    if url is None:
        plugin = installed.games[game.name]
        rules, options = plugin.cls.rules(), msgspec.to_builtins(plugin.default)
        schemas = standalone_schemas(plugin)
    else:
        async with AsyncClient(url) as client:
            described = await client.game(game.name)
        rules, schemas = described.rules, described.schemas
        options = _defaults(schemas["options"])
    if as_json:
        print_json({**msgspec.structs.asdict(game), "rules": rules, "options": options})
        return
    if out.is_terminal:
        out.print(Markdown(plain(rules), hyperlinks=False))
    else:
        tell(rules)
    defaults = [f"{name}={msgspec.json.encode(value).decode()}" for name, value in options.items()]
    tell(f"\nMoves: {_outline(schemas['move'])}")
    tell(f"Options: {' '.join(defaults) or 'none'}\nHouse bots: {', '.join(game.bots)}")


def _outline(schema: dict[str, Any]) -> str:
    """Each kind of move with its values left out, or else the schema itself."""
    moves, outlines = MoveSchema(schema), []
    if len(moves.kinds) < len(moves.choices):
        return json.dumps(schema)
    for kind in moves.kinds:
        fields = [f"{json.dumps(name)}: {json.dumps(tag)}" for name, tag in kind.tag.items()]
        fields += [f"{json.dumps(name)}: ..." for name in kind.fields]
        outlines.append(f"{{{', '.join(fields)}}}")
    return " or ".join(outlines)


def _defaults(schema: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        schema = schema["$defs"][schema["$ref"].rpartition("/")[2]]
    return {name: field.get("default") for name, field in schema.get("properties", {}).items()}


def _print_list(found: list[GameSummary]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Game", no_wrap=True)
    for heading in ("Title", "Seats", "House bots"):
        table.add_column(heading)
    for game in found:
        seats = ", ".join(map(str, game.seats))
        table.add_row(*map(plain, (game.name, game.title, seats, ", ".join(game.bots))))
    out.print(table)
    note("`pencilpit games GAME` prints a game's rules.", "dim")

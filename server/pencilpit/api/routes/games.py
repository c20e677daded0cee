"""Operations on games."""

import logging
from typing import Annotated, Any

from msgspec import Meta, Struct

from pencilpit.api.operation.declaration import GAME, Call, Operations, Text
from pencilpit.api.shapes.fields import Page, Paging
from pencilpit.api.shapes.match import Layout
from pencilpit.api.shapes.rendering import layouts
from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import quote
from pencilpit.game.schemas import standalone_schemas
from pencilpit.match.position import GameError, file_names, read_file
from pencilpit.match.refusal import Refusal

logger = logging.getLogger(__name__)

operations = Operations()

_Schema = Annotated[dict[str, Any], Meta(description="A JSON Schema.")]


class GameSummary(Struct):
    """An installed game."""

    name: Annotated[str, Meta(description="The game's name in URLs.")]
    title: str
    version: Annotated[int, Meta(description="The version of its rules.")]
    seats: Annotated[tuple[int, ...], Meta(description="The numbers of players that may play.")]
    bots: Annotated[list[str], Meta(description="The house bots that play it on this server.")]


class GameSchemas(Struct):
    options: _Schema
    move: _Schema
    view: _Schema


class Game(GameSummary):
    """An installed game, with all that a bot needs to know of it."""

    rules: Annotated[str, Meta(description="The rules, in Markdown.")]
    schemas: GameSchemas
    files: Annotated[list[str], Meta(description="The names of its public files.")]
    default_opening_moves: Annotated[
        int, Meta(description="The length of the openings that it supplies; 0 if it has none.")
    ]
    layouts: Annotated[
        list[Layout], Meta(description="Teams and roles by number of seats, with default options.")
    ]


@operations.add("GET", "/v1/games")
async def list_games(call: Call, query: Paging) -> Page[GameSummary]:
    """List the installed games."""
    games = call.service.games.values()
    return query.page([GameSummary(*await _summary(call, game.plugin)) for game in games])


@operations.add("GET", GAME)
async def get_game(call: Call) -> Game:
    """Get the rules and schemas."""
    plugin = call.game.plugin
    schemas = GameSchemas(**standalone_schemas(plugin))
    summary = await _summary(call, plugin)
    return Game(
        *summary,
        plugin.rules,
        schemas,
        _files(plugin),
        plugin.default_opening_moves,
        layouts(plugin),
    )


@operations.add(
    "GET", GAME + "/files/{file}", errors=("not_found",), media_type="text/plain; charset=utf-8"
)
async def get_file(call: Call) -> Text:
    """Download one of the game's public files, such as a word list."""
    plugin, name = call.game.plugin, call.path["file"]
    if name not in (names := _files(plugin)):  # A lazy mapping would read the file to tell.
        has = ", ".join(names) or "none"
        raise Refusal("not_found", f"{plugin.name} has no file {quote(name)}; it has {has}")
    try:
        return Text(read_file(plugin, name))
    except GameError as error:
        logger.error("The %s plugin failed to give a file", plugin.name, exc_info=error)
        raise Refusal("not_found", f"The game's plugin failed to give {name}") from None


def _files(plugin: Plugin) -> list[str]:
    try:
        return file_names(plugin)
    except GameError as error:
        logger.error("The %s plugin failed to list its files", plugin.name, exc_info=error)
        return []


async def _summary(call: Call, plugin: Plugin) -> tuple[str, str, int, tuple[int, ...], list[str]]:
    bots = [name for name in plugin.bots if await call.service.players.spelling(name)]
    return plugin.name, plugin.title, plugin.version, plugin.seats, bots

"""Which page is at which address."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache, partial
from typing import Annotated, Any

from litestar import HttpMethod, Response, route
from litestar.handlers import HTTPRouteHandler
from litestar.params import QueryParameter

from pencilpit.api.routing import routes
from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import quote
from pencilpit.game.schemas import standalone_schemas
from pencilpit.match.position import GameError, file_names
from pencilpit.match.refusal import Refusal
from pencilpit.service.service import GameService, Service
from pencilpit.store.errors import Unavailable
from pencilpit.web import following, match_page, overview, shapes
from pencilpit.web.assets import Assets
from pencilpit.web.reference import reference
from pencilpit.web.rendering import Renderer
from pencilpit.web.sample import sample

_READ = [HttpMethod.GET, HttpMethod.HEAD]
_Unchecked = Annotated[str | None, QueryParameter(name="unchecked")]
"""Sends the page, which holds only its own address, whether or not there is such a thing. The
request has no token, so a member of a hidden ladder asks for this: see js/pages/missing.js."""


class Site:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._plugins = [game.plugin for game in service.games.values()]
        self._first_game = next(iter(self._plugins), None)
        self._home_page = cache(self._render_home)
        self._assets = Assets()
        self._renderer = Renderer(
            self._assets,
            games=self._plugins,
            needs_key=bool(service.settings.registration_key),
            hosts_bots=service.settings.runner_key is not None,
        )

    def routes(self) -> list[HTTPRouteHandler]:
        game = "/games/{game:str}"
        pages: dict[str, Any] = {
            "/": self._home,
            game: self._game,
            game + "/matches": self._matches,
            game + "/matches/{match:str}": self._match,
            game + "/ladders": self._ladders,
            game + "/ladders/{ladder:str}": self._ladder,
            game + "/duels": self._duels,
            game + "/duels/{duel:str}": self._duel,
            game + "/submit": self._submit,
            "/players/{name:str}": self._player,
            "/docs": self._docs,
            "/static/{digest:str}/{name:path}": self._asset,
        }
        operations = [*overview.operations, *match_page.operations, *following.operations]
        own = routes(operations, self._service)
        return [*own, *(route(path, http_method=_READ)(page) for path, page in pages.items())]

    def preparations(self) -> list[Callable[[], object]]:
        """Work that the first visitors would otherwise wait for. It calls no game's rules."""
        return [self._home_page, self._renderer.compile, partial(reference, self._first_game)]

    def missing(self, detail: str) -> Response[str]:
        return self._renderer.reply("missing", 404, detail=detail)

    async def _home(self) -> Response[str]:
        return self._home_page()

    def _render_home(self) -> Response[str]:
        boards = {plugin.name: sample(plugin).board for plugin in self._plugins}
        return self._renderer.reply("home", boards=boards)

    async def _game(self, game: str) -> Response[str]:
        plugin = self._find(game).plugin
        schemas = standalone_schemas(plugin)
        moves, files = self._example_moves(plugin), []
        with suppress(GameError):
            files = file_names(plugin)
        return self._renderer.reply(
            "game", game=plugin, options=schemas["options"], moves=moves, files=files
        )

    async def _matches(self, game: str) -> Response[str]:
        return self._renderer.reply("matches", game=self._find(game).plugin)

    async def _match(self, game: str, match: str, unchecked: _Unchecked = None) -> Response[str]:
        found = self._find(game)
        if unchecked is None:
            await _confirm(found.access.match(match, None))
        moves = standalone_schemas(found.plugin)["move"]
        return self._renderer.reply("match", game=found.plugin, id=match, move_schema=moves)

    async def _ladders(self, game: str) -> Response[str]:
        return self._renderer.reply("ladders", game=self._find(game).plugin)

    async def _ladder(self, game: str, ladder: str, unchecked: _Unchecked = None) -> Response[str]:
        found = self._find(game)
        if unchecked is None:
            await _confirm(found.access.ladder(ladder, None))
        return self._renderer.reply("ladder", game=found.plugin, ladder=ladder.lower())

    async def _duels(self, game: str) -> Response[str]:
        return self._renderer.reply("duels", game=self._find(game).plugin)

    async def _duel(self, game: str, duel: str) -> Response[str]:
        found = self._find(game)
        await _confirm(found.duels.get(duel))
        return self._renderer.reply("duel", game=found.plugin, id=duel)

    async def _submit(self, game: str) -> Response[str]:
        if self._service.settings.runner_key is None:
            raise Refusal("not_found", "This server hosts no bots")
        return self._renderer.reply("submit", game=self._find(game).plugin)

    async def _player(self, name: str) -> Response[str]:
        with suppress(Unavailable):
            name = (await self._service.players.profile(name)).name
        return self._renderer.reply("player", name=name)

    async def _docs(
        self, chosen: Annotated[str | None, QueryParameter(name="game")] = None
    ) -> Response[str]:
        plugin = self._find(chosen).plugin if chosen else self._first_game
        laid_out = await asyncio.to_thread(reference, plugin)
        return self._renderer.reply("docs", chosen=plugin, reference=laid_out)

    async def _asset(self, digest: str, name: str) -> Response[bytes]:
        if (reply := self._assets.reply(digest, name.lstrip("/"))) is None:
            raise Refusal("not_found", f"The site has no file {quote(name)}")
        return reply

    def _find(self, game: str) -> GameService:
        return match_page.find_game(self._service, game)

    def _example_moves(self, plugin: Plugin) -> list[tuple[str, str]]:
        """Each type of move: what it does, and one as JSON."""
        schema = standalone_schemas(plugin)["move"]
        named, played = schema.get("$defs", {}), sample(plugin).moves
        by_type = {str(move.get("type")): move for move in played if isinstance(move, dict)}
        examples = []
        for kind in schema.get("anyOf", [schema]):
            kind = named[shapes.name_in(kind["$ref"])] if "$ref" in kind else kind
            move = shapes.example(kind, named)
            if isinstance(move, dict) and "type" in move:
                move = move | by_type.get(str(move["type"]), {})
            elif played and "anyOf" not in schema:
                move = played[0]
            examples.append((kind.get("description", ""), json.dumps(move, ensure_ascii=False)))
        return examples


async def _confirm(lookup: Awaitable[object]) -> None:
    """Raises if there is no such thing. In an outage the page is sent, and waits it out."""
    with suppress(Unavailable):
        await lookup

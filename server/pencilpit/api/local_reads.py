"""What a bot may ask while it thinks, with a referee that has no server: reads, and to resign.

A bot calls `PENCILPIT_URL`, and sees just what a server would show it. They
are served on threads by the standard library, since loading Litestar would take a move's time.
"""

import re
import socket
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler
from random import Random
from typing import Any, Protocol
from urllib.parse import unquote

import msgspec

from pencilpit.api.operation import problems
from pencilpit.api.operation.parsing import query_reader
from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes import rendering
from pencilpit.api.shapes.fields import Page, Paging
from pencilpit.api.shapes.legal import LegalMoves, LegalQuery, legal_moves
from pencilpit.game.discovery import discover
from pencilpit.game.plugin import HOUSE_PREFIX, Plugin
from pencilpit.game.schemas import standalone_schemas
from pencilpit.match.forfeits import resign
from pencilpit.match.model import Match, Status
from pencilpit.match.position import GameError, read_file
from pencilpit.match.refusal import Refusal
from pencilpit_client.protocol import Question

_GAME = "/v1/games/([^/]+)"
_MATCH = _GAME + "/matches/([^/]+)"
_NO_SERVER = (
    "This run has no server. Its referee answers only reads of games and of the bot's own "
    "matches, and resignations; give --url for the rest"
)
_HOSTED = "A bot in a sandbox may only read its game and its own match"
_LONGEST_BODY = 1 << 16


class _MatchQuery(Paging, frozen=True):
    legal: bool = True
    board: bool = False
    picks: str = ""
    status: Status | None = None
    player: str | None = None


_paging = query_reader(Paging)
_match_query = query_reader(_MatchQuery)
_moves_query = query_reader(wire.MovesQuery)
_legal_query = query_reader(LegalQuery)


class HeldMatch(Protocol):
    resigning: list[int]
    """The seats that have asked to resign, for the referee to act on."""

    question: Question

    @property
    def match(self) -> Match:
        """As it is now."""


class Reads(Protocol):
    def answer(self, method: str, target: str, token: str) -> object:
        """Bytes are a text file, and anything else is to be sent as JSON. Raises `Refusal`."""


class LocalReads:
    """`players` are by token. With `same_deals`, an ended match keeps its secrets.

    For a sandbox it is `confined`: it knows one game, and takes no resignation. Without an `rng`,
    samples of legal moves follow from the match's seed.
    """

    def __init__(
        self,
        plugin: Plugin,
        players: Mapping[str, str],
        matches: Mapping[str, HeldMatch],
        same_deals: bool,
        confined: bool = False,
        rng: Random | None = None,
    ) -> None:
        self._confined = confined
        self._rng = rng
        self._plugin = plugin
        self._players = players
        self._matches = matches
        self._same_deals = same_deals
        self._began = datetime.now(UTC)
        self._plugins: Mapping[str, Plugin] = {plugin.name: plugin} if confined else {}
        self._samples: Counter[tuple[str, int, str]] = Counter()
        self._routes: dict[str, Callable[..., object]] = {
            "/health": lambda caller, query: {"status": "ok"},
            "/v1/me": self._me,
            "/v1/games": self._games,
            _GAME: self._game,
            _GAME + "/files/([^/]+)": self._file,
            _GAME + "/matches": self._own_matches,
            _MATCH: self._match,
            _MATCH + "/legal-moves": self._legal_moves,
            _MATCH + "/moves": self._moves,
            _MATCH + "/record": self._record,
        }

    def answer(self, method: str, target: str, token: str) -> object:
        path, _, query = target.partition("?")
        if token and token not in self._players:
            raise Refusal("unauthorized", "The token is wrong; send the one in PENCILPIT_TOKEN")
        routes = self._routes if method == "GET" else {}
        if method == "POST" and not self._confined:
            routes = {_MATCH + "/resign": self._resign}
        for pattern, route in routes.items():
            if found := re.fullmatch(pattern + "/?", path):
                names = map(unquote, found.groups())
                try:
                    return route(self._players.get(token), query.encode(), *names)
                except GameError as error:
                    raise Refusal("not_found", f"The game's plugin failed: {error}") from None
        why = _HOSTED if self._confined else _NO_SERVER
        raise Refusal("not_found" if method == "GET" else "method_not_allowed", why)

    def _me(self, caller: str | None, query: bytes) -> object:
        name = _signed_in(caller)
        return {"name": name, "house": name.startswith(HOUSE_PREFIX), "created_at": self._began}

    def _games(self, caller: str | None, query: bytes) -> object:
        return _paging(query).page([_summary(each) for each in self._installed().values()])

    def _game(self, caller: str | None, query: bytes, game: str) -> object:
        plugin = self._find_game(game)
        return _summary(plugin) | {
            "rules": plugin.rules,
            "schemas": standalone_schemas(plugin),
            "files": list(plugin.files),
            "default_opening_moves": plugin.default_opening_moves,
            "layouts": rendering.layouts(plugin),
        }

    def _file(self, caller: str | None, query: bytes, game: str, name: str) -> bytes:
        if name not in (files := list((plugin := self._find_game(game)).files)):
            has = ", ".join(files) or "none"
            raise Refusal("not_found", f"{plugin.name} has no file {name}; it has {has}")
        return read_file(plugin, name)

    def _own_matches(self, caller: str | None, query: bytes, game: str) -> object:
        wanted = _match_query(query)
        found = [
            match
            for match in (each.match for each in reversed(list(self._matches.values())))
            if game == self._plugin.name
            and caller in match.players
            and wanted.player in (None, *match.players)
            and wanted.status in (None, match.status)
        ]
        page = wanted.page(found)
        return Page([self._shown(match, caller, legal=False) for match in page.items], page.next)

    def _match(self, caller: str | None, query: bytes, game: str, id_: str) -> wire.Match:
        match, wanted = self._find_match(game, id_), _match_query(query)
        shown = self._shown(match, caller, wanted.legal)
        if wanted.board:
            shown.board = rendering.board(self._plugin, match, shown, wanted.picks)
        return shown

    def _legal_moves(self, caller: str | None, query: bytes, game: str, id_: str) -> LegalMoves:
        match, player = self._find_match(game, id_), _signed_in(caller)
        # Each draw differs, and yet a seeded run draws the same again.
        for turn in list(self._samples):
            if turn[0] not in self._matches or (turn[0] == id_ and turn[1] < match.step):
                self._samples.pop(turn, None)
        self._samples[turn := (id_, match.step, player)] += 1
        draw = f"{match.step} {player} {self._samples[turn]}".encode()
        rng = self._rng or Random(match.setup.seed + draw)
        return legal_moves(match, self._seat(match, player), _legal_query(query), rng)

    def _moves(self, caller: str | None, query: bytes, game: str, id_: str) -> object:
        match = self._find_match(game, id_)
        hide = match.ending is None or self._same_deals
        seat = match.seat_of(caller)
        return rendering.listed_moves(self._plugin, match, seat, _moves_query(query), hide)

    def _record(self, caller: str | None, query: bytes, game: str, id_: str) -> wire.Record:
        if (match := self._find_match(game, id_)).ending is None or self._same_deals:
            why = "shares its deal with another" if match.ending else "is not over"
            raise Refusal("match_not_over", f"Match {id_} {why}, and this would show its secrets")
        return rendering.record(self._plugin, match)

    def _seat(self, match: Match, player: str) -> int:
        """Of a house bot's seats, the one that is being asked."""
        if match.players.count(player) < 2:
            return match.require_seat(player)
        asked = self._matches[match.setup.id].question.seat
        return asked if match.players[asked] == player else match.require_seat(player)

    def _resign(self, caller: str | None, query: bytes, game: str, id_: str) -> wire.Match:
        match, player = self._find_match(game, id_), _signed_in(caller)
        after = resign(match, player, 0)
        self._matches[id_].resigning.append(match.require_seat(player))
        return self._shown(after, player, _match_query(query).legal)

    def _shown(self, match: Match, caller: str | None, legal: bool) -> wire.Match:
        return rendering.seen_from(self._plugin, match, match.seat_of(caller), 0, legal)

    def _find_match(self, game: str, id_: str) -> Match:
        if game != self._plugin.name or (held := self._matches.get(id_)) is None:
            raise Refusal("not_found", f"There is no match {id_} of {game}, or it ended long ago")
        return held.match

    def _find_game(self, name: str) -> Plugin:
        if name == self._plugin.name:
            return self._plugin
        if name not in self._installed():
            raise Refusal("not_found", f"There is no game {name}")
        return self._plugins[name]

    def _installed(self) -> Mapping[str, Plugin]:
        self._plugins = self._plugins or discover().games
        return self._plugins


def serve_in_background(listener: socket.socket, reads: Reads) -> None:
    """For as long as the process lives."""

    def accept() -> None:
        while True:
            connection = listener.accept()[0]
            threading.Thread(target=serve_connection, args=(connection, reads), daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()


def serve_connection(connection: socket.socket, reads: Reads) -> None:
    """Until the bot hangs up."""
    server: Any = reads
    with connection, suppress(OSError):
        _Handler(connection, ("", 0), server)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    server: Any

    def do_GET(self) -> None:
        length = self.headers.get("Content-Length", "0")
        is_short = re.fullmatch("[0-9]{1,9}", length) and int(length) <= _LONGEST_BODY
        if is_short and "Transfer-Encoding" not in self.headers:
            self.rfile.read(int(length))
        else:
            self.close_connection = True
        token = self.headers.get("Authorization", "").partition(" ")[2].strip()
        try:
            reply = self.server.answer(self.command.replace("HEAD", "GET"), self.path, token)
        except Refusal as refusal:
            self._refuse(refusal)
        else:
            if isinstance(reply, bytes):
                self._send(200, "text/plain; charset=utf-8", reply)
            else:
                self._send(200, "application/json", msgspec.json.encode(reply))

    do_HEAD = do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _refuse(self, refusal: Refusal) -> None:
        problem = problems.problem(refusal)
        self._send(problem.status, problems.MEDIA_TYPE, msgspec.json.encode(problem))

    def _send(self, status: int, media_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(body)))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)


def _signed_in(caller: str | None) -> str:
    if caller is None:
        raise Refusal("unauthorized", "Send PENCILPIT_TOKEN as `Authorization: Bearer TOKEN`")
    return caller


def _summary(plugin: Plugin) -> dict[str, object]:
    return {name: getattr(plugin, name) for name in ("name", "title", "version", "seats", "bots")}

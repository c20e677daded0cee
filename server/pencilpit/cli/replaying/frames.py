"""A finished match at any of its steps, from its record and the game's rules, or from a server."""

import random
from typing import Any, Protocol

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from pencilpit.api.shapes import rendering
from pencilpit.api.shapes.match import MovesQuery
from pencilpit.api.shapes.restoring import replayable
from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import Unreadable
from pencilpit.match import model
from pencilpit.match.position import GameError, Position
from pencilpit.match.replay import at_step, replay
from pencilpit_client import ApiError, Client, Match, PencilpitError
from pencilpit_client.shapes import Page, PlayedMove, Record

_decode = msgspec.json.decode


class Frames(Protocol):
    def at(self, step: int, seat: int | None) -> Match:
        """As that seat saw it, with its board. With no seat, all secrets are shown."""

    def turn(self, step: int, seat: int) -> Match:
        """The same, but before any forfeit at that step that took away a turn of the seat's."""

    def fetch(self, match: Match, **query: int) -> Page[Any]:
        """Legal moves that did not come with the match."""

    def why_not(self, match: Match, move: Any) -> str | None:
        """Why the move would be refused. None if it would not be, or if that cannot be told."""

    def moves(self, seat: int | None) -> list[PlayedMove]:
        """The record's moves, with their names and with when this seat saw the secret ones."""


class LocalFrames:
    def __init__(self, record: Record, plugin: Plugin) -> None:
        self._record = record
        self._plugin = plugin
        try:
            self._ended = replayable(record, plugin)
            self._steps = list(replay(self._ended, plugin))
        except GameError as error:
            raise PencilpitError(f"The record of {record.id} does not replay: {error}") from None

    def at(self, step: int, seat: int | None) -> Match:
        return self._seen_from(self._steps[step], seat)

    def turn(self, step: int, seat: int) -> Match:
        return self._seen_from(self._turn(step, seat), seat)

    def _turn(self, step: int, seat: int) -> model.Match:
        match = self._steps[step]
        return match if seat in match.to_move else at_step(self._ended, self._plugin, step, seat)

    def _position(self, turn: Match) -> Position:
        assert turn.seat is not None
        position = self._turn(turn.step, turn.seat).position
        assert position is not None
        return position

    def _seen_from(self, match: model.Match, seat: int | None) -> Match:
        record, shown = self._record, rendering.seen_from(self._plugin, match, seat, 0, True)
        if seat is None and match.position and (revealed := match.position.revealed()):
            shown.view = Raw(revealed)
        shown.board = rendering.board(self._plugin, match, shown)
        decoded = _decode(msgspec.json.encode(shown), type=Match)
        return replace(decoded, rated=record.rated, ladder=record.ladder, versions=record.versions)

    def fetch(self, match: Match, **query: int) -> Page[Any]:
        assert match.seat is not None
        position = self._position(match)
        if "sample" in query:
            count, moves = position.legal_sample(match.seat, query["sample"], random.Random())
            return Page(_decode(moves), count=count)
        page = position.legal_page(match.seat, query["offset"], query["limit"])
        return Page([]) if page is None else Page(_decode(page[1]), count=page[0])

    def why_not(self, match: Match, move: Any) -> str | None:
        assert match.seat is not None
        position = self._position(match)
        try:
            return position.game.why_not(position.state, match.seat, self._plugin.moves.read(move))
        except Unreadable as error:
            return str(error)

    def moves(self, seat: int | None) -> list[PlayedMove]:
        query = MovesQuery(limit=self._ended.step, names=True, seat=seat)
        page = rendering.listed_moves(self._plugin, self._ended, None, query, hide=False)
        return _decode(msgspec.json.encode(page.items), type=list[PlayedMove])


class ServerFrames:
    """For a game that the server has and this machine has not."""

    def __init__(self, record: Record, client: Client) -> None:
        self._record = record
        self._client = client

    def at(self, step: int, seat: int | None) -> Match:
        record, reveal = self._record, seat is None or None
        return self._client.match(
            record.game, record.id, at=step, seat=seat, reveal=reveal, board=True
        )

    def turn(self, step: int, seat: int) -> Match:
        game, match = self._record.game, self._record.id
        try:
            return self._client.match(
                game, match, at=step, seat=seat, board=True, before_forfeit=True
            )
        except ApiError as error:
            if error.code != "invalid_request":
                raise
            return self.at(step, seat)  # An older server, whose steps come before their forfeits.

    def fetch(self, match: Match, **query: int) -> Page[Any]:
        raise PencilpitError(f"Install {match.game} here to list so many moves of a past turn")

    def why_not(self, match: Match, move: Any) -> str | None:
        if match._listed is None or move in match._listed:
            return None
        return "it is not among the legal moves, as the server writes them"

    def moves(self, seat: int | None) -> list[PlayedMove]:
        return self._client.moves(self._record.game, self._record.id, names=True, seat=seat)

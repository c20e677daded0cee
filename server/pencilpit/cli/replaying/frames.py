"""A finished match at any of its steps, from its record and the game's rules, or from a server."""

import random
from typing import Any, Protocol

import msgspec

from pencilpit.game.interface import Turn
from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import Unreadable
from pencilpit.match.position import GameError, Position, draw_board
from pencilpit_client import Client, Match, PencilpitError
from pencilpit_client.legal import LONGEST_INLINE
from pencilpit_client.shapes import MatchClock, Page, Record

_decode = msgspec.json.decode


class Frames(Protocol):
    def at(self, step: int, seat: int | None) -> Match:
        """As that seat saw it, with its board. With no seat, all secrets are shown."""

    def fetch(self, match: Match, **query: int) -> Page[Any]:
        """Legal moves that did not come with the match."""

    def why_not(self, match: Match, move: Any) -> str | None:
        """Why the move would be refused. None if it would not be, or if that cannot be told."""

    def is_public(self, move: Any) -> bool:
        """Whether the other seats are known to have seen this move of the record."""


class LocalFrames:
    def __init__(self, record: Record, plugin: Plugin) -> None:
        self._record = record
        self._plugin = plugin
        self._options = msgspec.json.encode(record.options)
        try:
            self._positions = self._replay(bytes.fromhex(record.seed))
        except (GameError, ValueError, IndexError) as error:
            raise PencilpitError(f"The record of {record.id} does not replay: {error}") from None

    def _replay(self, seed: bytes) -> list[Position]:
        record = self._record
        position = Position.start(self._plugin, self._options, len(record.players), seed)
        positions = [position]
        for step, played in enumerate(record.moves):
            for forfeit in record.result.forfeits:
                if forfeit.step == step and isinstance(
                    rest := position.forfeit(forfeit.seat), Position
                ):
                    position = rest
            if played.seat not in _to_move(position):
                raise ValueError(f"move {step + 1} is out of turn")
            move = self._plugin.moves.read(played.move, f"$.moves[{step}].move")
            after = position.play(played.seat, move, seed, step + 1)
            if isinstance(after, str):
                raise ValueError(f"move {step + 1} is illegal: {after}")
            positions.append(position := after)
        return positions

    def at(self, step: int, seat: int | None) -> Match:
        record, position = self._record, self._positions[step]
        view = (position.revealed() if seat is None else None) or position.view(seat)
        to_move = _to_move(position)
        is_due = seat is not None and seat in to_move
        count, listed = position.legal(seat or 0, LONGEST_INLINE) if is_due else (0, b"[]")
        turn = sum(played.seat == seat for played in record.moves[:step]) if is_due else None
        move_ms, bank_ms = record.clock.move_ms, record.clock.bank_ms
        banks = [bank_ms] * len(record.players)
        for played in record.moves[:step]:
            banks[played.seat] -= min(banks[played.seat], max(0, played.ms - move_ms))
        return Match(
            id=record.id,
            game=record.game,
            status="playing" if to_move else "finished",
            players=record.players,
            joined=[True] * len(record.players),
            options=record.options,
            step=step,
            to_move=to_move,
            seat=seat,
            turn=turn,
            view=_decode(view),
            _listed=None if listed is None else _decode(listed),
            legal_count=count,
            clock=MatchClock(move_ms, bank_ms, [move_ms + bank for bank in banks]),
            result=None if to_move else record.result,
            created_at=record.created_at,
            rated=record.rated,
            ladder=record.ladder,
            versions=record.versions,
            pair=record.pair,
            board=_decode(draw_board(self._plugin, self._options, view, seat)),
        )

    def fetch(self, match: Match, **query: int) -> Page[Any]:
        assert match.seat is not None
        position = self._positions[match.step]
        if "sample" in query:
            count, moves = position.legal_sample(match.seat, query["sample"], random.Random())
            return Page(_decode(moves), count=count)
        page = position.legal_page(match.seat, query["offset"], query["limit"])
        return Page([]) if page is None else Page(_decode(page[1]), count=page[0])

    def why_not(self, match: Match, move: Any) -> str | None:
        assert match.seat is not None
        position = self._positions[match.step]
        try:
            return position.game.why_not(position.state, match.seat, self._plugin.moves.read(move))
        except Unreadable as error:
            return str(error)

    def is_public(self, move: Any) -> bool:
        return not self._positions[0].game.is_secret(self._plugin.moves.read(move))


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

    def fetch(self, match: Match, **query: int) -> Page[Any]:
        raise PencilpitError(f"Install {match.game} here to list so many moves of a past turn")

    def why_not(self, match: Match, move: Any) -> str | None:
        if match._listed is None or move in match._listed:
            return None
        return "it is not among the legal moves, as the server writes them"

    def is_public(self, move: Any) -> bool:
        return False


def _to_move(position: Position) -> list[int]:
    return list(position.status.seats) if isinstance(position.status, Turn) else []

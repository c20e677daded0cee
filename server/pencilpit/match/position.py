"""A game's state, and every call into the plugin about it.

Whatever a plugin raises, or returns that cannot be used, leaves here as a `GameError`, and so does
a call that runs too long. `match_id` is only for the log.
"""

import math
from collections.abc import Mapping
from random import Random
from typing import Any

import msgspec

from pencilpit.game.chance import Chance
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.extras import after_forfeit
from pencilpit.game.interface import AnyGame, Over, Turn
from pencilpit.game.plugin import Plugin
from pencilpit.match.guard import GameError as GameError
from pencilpit.match.guard import guarded
from pencilpit.match.log import Logged

_encode = msgspec.json.Encoder().encode


class Position:
    __slots__ = ("game", "match_id", "seats", "state", "status", "stored")

    def __init__(
        self, game: AnyGame, seats: int, state: Any, match_id: str, stored: bytes | None = None
    ) -> None:
        self.game = game
        self.match_id = match_id
        self.seats = seats
        self.state = state
        self.stored = _encode(state) if stored is None else stored
        self.status = _checked(game.status(state), seats)

    @staticmethod
    @guarded
    def start(
        plugin: Plugin, options: bytes, seats: int, seed: bytes, *, match_id: str = ""
    ) -> "Position":
        game = plugin.decode_options(options)
        return Position(game, seats, game.start(seats, Chance(seed, 0)), match_id)

    @staticmethod
    @guarded
    def restore(
        plugin: Plugin, options: bytes, seats: int, stored: bytes, *, match_id: str
    ) -> "Position":
        game = plugin.decode_options(options)
        return Position(game, seats, plugin.decode_state(stored), match_id, stored)

    @guarded
    def play(self, seat: int, move: Any, seed: bytes, step: int) -> "Position | str":
        """The position after the match's `step`th move, or why that move is illegal."""
        game = self.game
        if (reason := game.why_not(self.state, seat, move)) is not None:
            return _text(reason)
        state = game.play(self.state, seat, move, Chance(seed, step))
        return Position(game, self.seats, state, self.match_id)

    @guarded
    def forfeit(self, seat: int, seed: bytes) -> "Position | Over | None":
        """None if the game has no rule of its own for this."""
        # Moves draw from the steps from 0 up, and a seat forfeits only once.
        after = after_forfeit(self.game, self.state, seat, Chance(seed, -1 - seat))
        if after is None:
            return None
        if isinstance(after, Over):
            return _checked_payoffs(after, self.seats)
        return Position(self.game, self.seats, after, self.match_id)

    @guarded
    def view(self, seat: int | None) -> bytes:
        return encode_sorted(self.game.view(self.state, seat))

    @guarded
    def revealed(self) -> bytes | None:
        view = self.game.reveal(self.state)
        return None if view is None else encode_sorted(view)

    @guarded
    def name_move(self, plugin: Plugin, seat: int, move: bytes) -> str:
        """The game gets only a spectator's view, as it was sent, so the name tells no secret."""
        seen = encode_sorted(self.game.view(self.state, None))
        view = msgspec.json.decode(seen, type=plugin.view_type)
        name = self.game.name_move(view, seat, plugin.decode_move(move))
        return " ".join(_text(name or "").split())

    @guarded
    def revealed_moves(
        self, plugin: Plugin, secrets: Mapping[int, Logged], viewer: int | None
    ) -> list[int]:
        """The keys of those that the rules now show to this viewer."""
        return [
            key
            for key, each in secrets.items()
            if self.game.is_revealed(self.state, each.seat, plugin.decode_move(each.move), viewer)
        ]

    @guarded
    def legal(self, seat: int, most: int) -> tuple[int | None, bytes | None]:
        """How many legal moves there are, and all of them as JSON if there are at most `most`."""
        moves = self.game.legal(self.state, seat)
        if moves is None:
            return None, None
        count = len(moves)
        return count, encode_sorted(list(moves)) if count <= most else None

    @guarded
    def legal_page(self, seat: int, offset: int, limit: int) -> tuple[int, bytes] | None:
        moves = self.game.legal(self.state, seat)
        if moves is None:
            return None
        return len(moves), encode_sorted([moves[i] for i in range(len(moves))[offset:][:limit]])

    def legal_sample(self, seat: int, size: int, rng: Random) -> tuple[int | None, bytes]:
        """Each draw has the time limit to itself, or asking for many would abort the match."""
        if (listed := self.sample_listed(seat, size, rng)) is not None:
            return listed
        return None, b"[%b]" % b",".join(self.draw_move(seat, rng) for _ in range(size))

    @guarded
    def sample_listed(self, seat: int, size: int, rng: Random) -> tuple[int, bytes] | None:
        """None if the game cannot list its moves."""
        if (moves := self.game.legal(self.state, seat)) is None:
            return None
        drawn = rng.sample(range(len(moves)), min(size, len(moves)))
        return len(moves), encode_sorted([moves[i] for i in drawn])

    @guarded
    def draw_move(self, seat: int, rng: Random) -> bytes:
        return encode_sorted(self.game.sample(self.state, seat, rng))


@guarded
def is_secret(plugin: Plugin, options: bytes, move: bytes, *, match_id: str) -> bool:
    return bool(plugin.decode_options(options).is_secret(plugin.decode_move(move)))


@guarded
def restore_move(plugin: Plugin, move: bytes) -> Any:
    return plugin.decode_move(move)


@guarded
def why_not_setup(game: AnyGame, seats: int) -> str | None:
    reason = game.why_not_setup(seats)
    return None if reason is None else _text(reason)


@guarded
def file_names(plugin: Plugin) -> list[str]:
    return list(plugin.files)


@guarded
def read_file(plugin: Plugin, name: str) -> bytes:
    return plugin.files[name].encode()


def _text(reason: object) -> str:
    """Text that can be sent as JSON, which a lone surrogate cannot."""
    return str(reason).encode(errors="replace").decode()


def _checked(status: object, seats: int) -> Turn | Over:
    if isinstance(status, Over):
        return _checked_payoffs(status, seats)
    if not isinstance(status, Turn) or not status.seats:
        raise TypeError(f"status() gave {status!r}, not Turn(seat, ...) or Over(payoff, ...)")
    for seat in status.seats:
        if type(seat) is not int or not 0 <= seat < seats:
            raise ValueError(f"status() gave {status!r} in a match of {seats} seats")
    return status if len(status.seats) == 1 else Turn(*sorted(set(status.seats)))


def _checked_payoffs(over: Over, seats: int) -> Over:
    payoffs = [float(payoff) for payoff in over.payoffs]
    if len(payoffs) != seats or not all(map(math.isfinite, payoffs)):
        raise ValueError(f"{over!r} is not one finite payoff for each of {seats} seats")
    return Over(*(int(p) if p.is_integer() and abs(p) < 2**53 else p for p in payoffs))

"""Openings: public moves that are made for the players, so that fixed bots play varied games.

An opening never holds a secret move, nor one that follows chance which its group does not share.
"""

from collections.abc import Sequence
from hashlib import blake2b
from random import Random
from typing import Any, TypeAlias

from msgspec import msgpack

from pencilpit.game.chance import Chance
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.interface import AnyGame, Over, Turn
from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import Unreadable
from pencilpit.ladder.model import Openings
from pencilpit.match.guard import GameError, guarded
from pencilpit.match.refusal import Refusal

Opening: TypeAlias = tuple[bytes, ...]
"""Moves as JSON, in their normal form."""
Book: TypeAlias = Sequence[Opening]

LONGEST = 200
_TRIES_TO_ACCEPT = 50
_TRIES_TO_DRAW = 1000
_MOST_LOOKED_AT = 512
_ANY_SEED = bytes(16)
_SECRETS = "{name} has secrets from its start, so its matches cannot begin from openings"
_CHANCE = "In {name} a move follows chance, so the matches of a pair could not share an opening"


def checked_openings(
    plugin: Plugin,
    options: bytes,
    seats: int,
    wanted: int | Sequence[Sequence[Any]],
    same_deals: bool = False,
) -> tuple[Openings, Book]:
    """From a number of moves, or a book of JSON values. Refuses what cannot be played."""
    try:
        if isinstance(wanted, int):
            drawn = wanted and _draw(
                plugin, options, seats, wanted, _ANY_SEED, same_deals, _TRIES_TO_ACCEPT
            )
            if isinstance(drawn, str):
                raise Refusal("invalid_setup", drawn)
            return Openings(wanted), ()
        book = []
        for number, moves in enumerate(wanted, 1):
            if isinstance(opening := _read(plugin, options, seats, moves), str):
                raise Refusal("invalid_setup", f"Opening {number} of the book: {opening}")
            book.append(opening)
    except GameError as error:
        raise Refusal("invalid_setup", f"The game's plugin failed on an opening: {error}") from None
    if not book:
        raise Refusal("invalid_setup", "The book has no openings")
    return Openings(0, len(book), blake2b(msgpack.encode(book), digest_size=16).digest()), book


def draw_opening(
    plugin: Plugin, options: bytes, seats: int, length: int, seed: bytes, same_deals: bool
) -> Opening:
    """The standard start, if none can be found; that is rare once `checked_openings` has passed."""
    try:
        drawn = _draw(plugin, options, seats, length, seed, same_deals, _TRIES_TO_DRAW)
    except GameError:
        return ()
    return () if isinstance(drawn, str) else drawn


class _Line:
    """A game being opened."""

    def __init__(self, game: AnyGame, seats: int, seed: bytes, shares_chance: bool) -> None:
        self._game, self._seed, self._shares_chance = game, seed, shares_chance
        self._chance = Chance(seed, 0)
        self.state = game.start(seats, self._chance)
        self.moves: list[bytes] = []

    def to_move(self) -> int | None:
        status = self._game.status(self.state)
        return min(status.seats) if isinstance(status, Turn) else None

    def why_not(self, move: Any) -> str | None:
        if self._game.is_secret(move):
            return _SECRETS.format(name=self._game.name)
        if self._chance.was_used and not self._shares_chance:
            return _CHANCE.format(name=self._game.name)
        return None

    def play(self, seat: int, move: Any) -> None:
        self.moves.append(encode_sorted(move))
        self._chance = Chance(self._seed, len(self.moves))
        self.state = self._game.play(self.state, seat, move, self._chance)


@guarded
def _read(plugin: Plugin, options: bytes, seats: int, moves: Sequence[Any]) -> Opening | str:
    """The opening, or what is wrong with it."""
    game = plugin.decode_options(options)
    line = _Line(game, seats, _ANY_SEED, shares_chance=False)
    for number, given in enumerate(moves, 1):
        if (seat := line.to_move()) is None:
            break
        try:
            move = plugin.moves.read(given, "move")
        except Unreadable as error:
            return f"move {number} is not a move of {plugin.name}: {error}"
        if reason := line.why_not(move) or game.why_not(line.state, seat, move):
            return f"move {number} is refused: {reason}"
        line.play(seat, move)
    if line.to_move() is None:
        return f"the game is over after move {len(line.moves)}"
    return tuple(line.moves)


@guarded
def _draw(
    plugin: Plugin,
    options: bytes,
    seats: int,
    length: int,
    seed: bytes,
    same_deals: bool,
    tries: int,
) -> Opening | str:
    """An opening, or why the last try gave none."""
    game, rng = plugin.decode_options(options), Random(seed)
    supplied = plugin.defines("draw_opening_move")
    too_long = f"Openings of {length} moves end or decide {plugin.name}; ask for fewer"
    reason = None
    for _ in range(tries):
        line, reason = _Line(game, seats, seed, same_deals), None
        while (seat := line.to_move()) is not None and len(line.moves) < length:
            if not supplied and _has_secrets(game, line.state, seats):
                return _SECRETS.format(name=plugin.name)
            move = (game.draw_opening_move if supplied else game.sample)(line.state, seat, rng)
            if reason := line.why_not(move) or game.why_not(line.state, seat, move):
                break
            line.play(seat, move)
        if seat is not None and not reason and (supplied or not _is_decided(game, line.state, rng)):
            return tuple(line.moves)
    return reason or too_long


def _has_secrets(game: AnyGame, state: Any, seats: int) -> bool:
    public = encode_sorted(game.view(state, None))
    return any(encode_sorted(game.view(state, seat)) != public for seat in range(seats))


def _is_decided(game: AnyGame, state: Any, rng: Random) -> bool:
    """Whether the seat to move wins at once, or cannot stop another from doing so next."""
    seat, following = _following(game, state, rng)
    if any(_has_won(game, each, seat) for each in following):
        return True

    def is_lost(after: Any) -> bool:
        status = game.status(after)
        if isinstance(status, Over):
            return status.payoffs[seat] < max(status.payoffs)
        other, replies = _following(game, after, rng)
        return other != seat and any(_has_won(game, each, other) for each in replies)

    return bool(following) and all(map(is_lost, following))


def _following(game: AnyGame, state: Any, rng: Random) -> tuple[int, list[Any]]:
    """The seat to move, and the states after its moves, unless there are too many to look at."""
    status = game.status(state)
    assert isinstance(status, Turn)
    seat = min(status.seats)
    legal = game.legal(state, seat) if len(status.seats) == 1 else None
    if legal is None or len(legal) > _MOST_LOOKED_AT:
        return seat, []
    return seat, [game.play(state, seat, move, rng) for move in legal]


def _has_won(game: AnyGame, state: Any, seat: int) -> bool:
    if not isinstance(status := game.status(state), Over):
        return False
    others = [payoff for each, payoff in enumerate(status.payoffs) if each != seat]
    return bool(others) and status.payoffs[seat] > max(others)

"""A position as a value."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from hashlib import blake2b
from typing import Any, Generic, NoReturn, TypeAlias, overload

from msgspec import Struct
from msgspec.structs import astuple, force_setattr
from typing_extensions import TypeVar

from pencilpit.game.chance import Chance
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.interface import AnyGame, Game, Over, Turn
from pencilpit.sim.errors import IllegalMove, SimulationError
from pencilpit.sim.offers import Samples, StandingOffer
from pencilpit.sim.rulebook import Rulebook, find_rulebook, rulebook_of
from pencilpit_client.match import Match
from pencilpit_client.shapes import Record

View = TypeVar("View", default=Any)
Move = TypeVar("Move", default=Any)
_View = TypeVar("_View")
_Move = TypeVar("_Move")
Seed: TypeAlias = int | str | bytes | None

_NOBODY = -(2**16)


class _WantsChance(BaseException):
    pass


class _NoChance(random.Random):
    """Most rules draw nothing, and making a `Chance` would add a fifth to the cost of a move."""

    def random(self) -> NoReturn:
        raise _WantsChance

    def getrandbits(self, k: int, /) -> NoReturn:
        raise _WantsChance


_NO_CHANCE = _NoChance()


class Simulation(Struct, Generic[View, Move], frozen=True, eq=False, gc=False):
    """A position of a game. It never changes: `play` gives the next one.

    Views and moves come as the game's own types. Its chance follows from its seed, so the same
    move from the same simulation always leads to the same place. Make one with `start`, `imagine`
    or `replay`.
    """

    to_move: tuple[int, ...]
    """The seats that are to move: several if they move at once, and none at the end."""
    payoffs: tuple[float, ...] | None
    """One for each seat, or None until the end."""
    _first: int
    """The first of `to_move`. Nearly every call is for it, and takes the shortest way."""
    _rules: Rulebook
    _state: Any
    _seed: bytes
    _step: int
    _legal: Any = None
    """The moves that were given out to the first seat to move. They need no judging."""

    @overload
    @staticmethod
    def start(
        game: type[Game[Any, _Move, _View]],
        seats: int | None = None,
        seed: Seed = None,
        options: Mapping[str, Any] | None = None,
    ) -> "Simulation[_View, _Move]": ...
    @overload
    @staticmethod
    def start(
        game: str,
        seats: int | None = None,
        seed: Seed = None,
        options: Mapping[str, Any] | None = None,
    ) -> "Simulation[Any, Any]": ...
    @staticmethod
    def start(
        game: str | type[AnyGame],
        seats: int | None = None,
        seed: Seed = None,
        options: Mapping[str, Any] | None = None,
    ) -> "Simulation[Any, Any]":
        """The first position. A record's `seed` gives that match's chance; None asks `random`."""
        rules, key = find_rulebook(game, seats, options), seed_bytes(seed)
        if (same := rules.only_start) is not None:
            return Simulation(*same, key, 0)
        first = _at(rules, rules.game.start(rules.seats, rng := Chance(key, 0)), key, 0)
        if not rng.was_used:
            rules.only_start = first.to_move, first.payoffs, first._first, rules, first._state
        return first

    @staticmethod
    def imagine(match: Match[Any, Any], seed: Seed = None) -> "Simulation[Any, Any]":
        """A position that fits a bot's view: the true one, in a game with no secrets.

        It is made from the view alone. Secrets, and chance still to come, are drawn afresh.
        """
        if match.seat is None or match.view is None:
            raise SimulationError(f"You have no seat in match {match.id}, or it has not started")
        rules, key = rulebook_of(match), seed_bytes(seed)
        state = imagined_state(rules, rules.read_view(match), match.seat, random.Random(key))
        return _at(rules, state, key, match.step)

    @staticmethod
    def replay(
        record: Record | Mapping[str, Any], game: type[AnyGame] | None = None
    ) -> "Iterator[Simulation[Any, Any]]":
        """The position before each of a record's moves, and then the last, forfeits included.

        `game` is for one that is not installed as a plugin.
        """
        from pencilpit.sim.records import steps_of  # It loads the referee.

        for rules, state, seed, step, over in steps_of(record, game):
            yield _at(rules, state, seed, step, over)

    def legal_moves(self, seat: int | None = None) -> Sequence[Move]:
        """Empty for a seat that is not to move. Where a game cannot list them, 64 at random."""
        mover = self._first
        if seat is not mover and (seat is not None or len(self.to_move) != 1):
            if not self.to_move or (mover := self._seat(seat)) not in self.to_move:
                return ()
        elif self._legal is not None:
            return self._legal  # type: ignore[no-any-return]
        rules = self._rules
        legal: Any = rules.game.legal(self._state, mover)
        if type(legal) is list:
            legal = tuple(legal)  # So that neither the game's own list nor this one can be altered.
        elif legal is None:
            legal = Samples(rules.game, self._state, mover, self._seed, self._step)
        else:
            legal = rules.offers.get(id(legal)) or rules.offer(legal)
        if mover is self._first and rules.has_frozen_moves:
            force_setattr(self, "_legal", legal)
        return legal  # type: ignore[no-any-return]

    def view(self, seat: int | None) -> View:
        """All that a seat, or a spectator (None), may know."""
        view: View = self._rules.game.view(self._state, seat if seat is None else self._seat(seat))
        try:
            hash(view)
        except TypeError:
            return deepcopy(view)  # It could be altered, and may share a list with the state.
        return view

    def play(self, move: Move | Any, seat: int | None = None) -> "Simulation[View, Move]":
        """The position after a move, of the game's type or as JSON values. Raises `IllegalMove`."""
        rules = self._rules
        legal = self._legal
        mover = self._first
        if legal is None or (seat is not mover and (seat is not None or len(self.to_move) > 1)):
            move, mover = self._judged(move, seat)
        elif type(legal) is tuple:
            if len(legal) > rules.most_to_search or move not in legal:
                move = rules.judged(self._state, mover, move)
        elif not (id(move) in legal.ids if type(legal) is StandingOffer else move is legal.last):
            move = rules.judged(self._state, mover, move)
        game = rules.game
        step = self._step + 1
        try:
            rng = Chance(self._seed, step) if rules.draws_chance else _NO_CHANCE
            state = game.play(self._state, mover, move, rng)
        except _WantsChance:
            rules.draws_chance = True
            state = game.play(self._state, mover, move, Chance(self._seed, step))
        status = game.status(state)
        if isinstance(status, Turn):
            seats = status.seats
            return Simulation(seats, None, seats[0], rules, state, self._seed, step, None)
        return Simulation((), status.payoffs, _NOBODY, rules, state, self._seed, step)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Simulation) and self._identity() == other._identity()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        return Simulation, astuple(self)[:-1]

    def __repr__(self) -> str:
        status = f"to move {self.to_move}" if self.to_move else f"payoffs {self.payoffs}"
        return f"<Simulation of {self._rules.plugin.name} at step {self._step}, {status}>"

    def _identity(self) -> tuple[object, ...]:
        game, state = self._rules.game, encode_sorted(self._state)
        return type(game), encode_sorted(game), state, self._seed, self._step, self.payoffs

    def _seat(self, seat: int | None) -> int:
        if seat is None and len(self.to_move) == 1:
            return self.to_move[0]
        if seat is None:
            raise SimulationError(f"Seats {self.to_move} are all to move; say which with seat=")
        if seat not in range(self._rules.seats):
            raise SimulationError(f"The seats are 0 to {self._rules.seats - 1}, not {seat!r}")
        return int(seat)

    def _judged(self, move: Any, seat: int | None) -> tuple[Any, int]:
        if not (to_move := self.to_move):
            raise IllegalMove("The game is over")
        if type(seat) is not int or seat not in to_move:
            seat = self._seat(seat)
            if seat not in to_move:
                raise IllegalMove(f"Seat {seat} is not to move; to_move is {to_move}")
        return self._rules.judged(self._state, seat, move), seat


def _at(
    rules: Rulebook, state: Any, seed: bytes, step: int, status: Turn | Over | None = None
) -> Simulation[Any, Any]:
    if isinstance(status := status or rules.game.status(state), Turn):
        return Simulation(status.seats, None, status.seats[0], rules, state, seed, step)
    return Simulation((), status.payoffs, _NOBODY, rules, state, seed, step)


def seed_bytes(seed: Seed) -> bytes:
    """Text in hex is read as a record's."""
    if isinstance(seed, bytes) and len(seed) <= blake2b.MAX_KEY_SIZE:
        return seed
    if seed is None:
        return random.randbytes(16)
    if isinstance(seed, str) and re.fullmatch("([0-9a-fA-F]{2}){1,64}", seed):
        return bytes.fromhex(seed)
    return blake2b(str(seed).encode(errors="replace"), digest_size=16).digest()


def imagined_state(rules: Rulebook, view: Any, seat: int, rng: random.Random) -> Any:
    plugin = rules.plugin
    if plugin.defines("imagine"):
        return rules.game.imagine(view, seat, rng)
    raise SimulationError(
        f"{plugin.name} does not say what could lie behind a view. Add `def imagine(self, view, "
        f"seat, rng)` to {plugin.cls.__name__}, or make it an OpenGame if it has no secrets"
    )

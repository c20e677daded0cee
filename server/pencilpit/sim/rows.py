"""Turns as rows of JSON: test vectors from seeded play, and a data set from records."""

from collections.abc import Iterator
from random import Random
from typing import Any

from msgspec import UNSET, Raw, Struct, UnsetType

from pencilpit.game.chance import Chance
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.interface import OpenGame, Over, Turn
from pencilpit.sim.errors import SimulationError
from pencilpit.sim.records import steps_of
from pencilpit.sim.rulebook import Rulebook
from pencilpit.sim.simulation import seed_bytes
from pencilpit_client.shapes import Record

NULL = Raw(b"null")

_LONGEST_MATCH = 10_000


class Vector(Struct):
    game: str
    version: int
    options: Raw
    seats: int
    match: int
    step: int
    seat: int
    view: Raw
    legal_moves: Raw
    legal_count: int | None
    move: Raw
    chance: bool
    next_view: Raw
    next_to_move: tuple[int, ...]
    payoffs: tuple[float, ...] | None
    revealed: Raw | UnsetType = UNSET


class DatasetRow(Struct):
    game: str
    options: Raw
    match: str
    step: int
    seat: int
    player: str | None
    version: str | None
    opening: bool
    view: Raw
    legal_moves: Raw
    legal_count: int | None
    move: Raw
    payoff: float
    ended_by: str


def vectors(rules: Rulebook, seed: int, match: int, most_legal: int) -> Iterator[Vector]:
    """Those of one match. In every other one the weakest house bot plays some of the moves.

    Random play alone seldom reaches a win in a game such as Bulls & Cows.
    """
    game, plugin = rules.game, rules.plugin
    key, rng = seed_bytes(f"{seed} {match}"), Random(f"{seed} {match}")
    bot = next(iter(game.bots().values()), None) if match % 2 else None
    state = game.start(rules.seats, Chance(key, 0))
    status = game.status(state)
    for step in range(_LONGEST_MATCH):
        if not isinstance(status, Turn):
            return
        seat = rng.choice(status.seats)
        view, (listed, count) = (
            _json(game.view(state, seat)),
            _legal(rules, state, seat, most_legal),
        )
        secrets = None if isinstance(game, OpenGame) else game.reveal(state)
        if bot is not None and rng.random() < 0.75:
            move = bot(game.view(state, seat), seat, rng)
        else:
            move = game.sample(state, seat, rng)
        state = game.play(state, seat, move, chance := Chance(key, step + 1))
        status = game.status(state)
        yield Vector(
            *(plugin.name, plugin.version, _json(game), rules.seats, match, step, seat),
            *(view, listed, count, _json(move), chance.was_used, _json(game.view(state, seat))),
            next_to_move=tuple(sorted(status.seats)) if isinstance(status, Turn) else (),
            payoffs=status.payoffs if isinstance(status, Over) else None,
            revealed=UNSET if secrets is None else _json(secrets),
        )
    raise SimulationError(f"A match of {plugin.name} has not ended after {_LONGEST_MATCH:,} moves")


def dataset_rows(record: Record, most_legal: int) -> list[DatasetRow]:
    """One for each move of a finished match. A record that does not replay gives none."""
    payoffs, steps = record.result.payoffs or [], list(steps_of(record))
    versions = dict(enumerate(record.versions or ()))
    rows = []
    for (rules, state, _, step, _), played in zip(steps, record.moves, strict=False):
        seat, game = played.seat, rules.game
        listed, count = _legal(rules, state, seat, most_legal)
        row = DatasetRow(
            *(record.game, _json(game), record.id, step, seat, record.players[seat]),
            *(versions.get(seat), played.opening, _json(game.view(state, seat)), listed, count),
            move=_json(rules.plugin.moves.read(played.move)),
            payoff=payoffs[seat],
            ended_by=record.result.reason,
        )
        rows.append(row)
    return rows


def _legal(rules: Rulebook, state: Any, seat: int, most: int) -> tuple[Raw, int | None]:
    if (legal := rules.game.legal(state, seat)) is None:
        return NULL, None
    return _json(list(legal)) if len(legal) <= most else NULL, len(legal)


def _json(value: object) -> Raw:
    return Raw(encode_sorted(value))

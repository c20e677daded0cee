"""Checks on what a game declares of itself: its payoffs, teams, roles and openings."""

from collections.abc import Iterator
from itertools import permutations
from math import isfinite
from random import Random

from msgspec.json import encode

from pencilpit.game.interface import Over
from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.moves import check_offer
from pencilpit.game.kit.plain import show
from pencilpit.game.kit.position import GameSetup, TracedPosition
from pencilpit.game.sides import opponents, roles_of, teams_of


def payoff_range(setup: GameSetup) -> tuple[float, float] | None:
    if not setup.plugin.defines("payoff_range"):
        return None
    declared: object = setup.game.payoff_range(setup.seats)
    if declared is None:
        return None
    if isinstance(declared, tuple | list) and len(declared) == 2:
        least, most = declared
        if all(type(each) in (int, float) and isfinite(each) for each in declared) and least < most:
            return least, most
    raise Flaw(
        "payoffs",
        f"payoff_range() gave {declared!r}.",
        "Return (least, most): two finite numbers, the lower first.",
    )


def check_in_range(setup: GameSetup, over: Over, source: str) -> None:
    if (bounds := payoff_range(setup)) is None:
        return
    if min(over.payoffs) < bounds[0] or max(over.payoffs) > bounds[1]:
        raise Flaw(
            "payoffs",
            f"{source} gave {over!r}, but payoff_range() is {bounds[0]} to {bounds[1]}.",
            "Widen the range to every payoff that these options and seats allow.",
        )


def check_layout(setup: GameSetup) -> None:
    for check, read, example in (
        ("teams", teams_of, "(0, 1, 0, 1)"),
        ("roles", roles_of, '("setter", "guesser")'),
    ):
        try:
            given, again = (read(setup.game, setup.seats) for _ in range(2))
        except ValueError as error:
            cure = f"Return a tuple with one item a seat, such as {example}, or None."
            raise Flaw(check, f"{error}.", cure) from None
        if given != again:
            problem = f"seat_{check}({setup.seats}) gave {given} and then {again}."
            raise Flaw("determinism", problem, "Work it out from the options and `seats` alone.")


def check_partners(setup: GameSetup, over: Over, source: str, gone: frozenset[int]) -> None:
    """Partners are paid alike, but one that has forfeited may get less."""
    teams, payoffs = teams_of(setup.game, setup.seats), over.payoffs
    for seat, partner in permutations(range(len(teams)), 2):
        if teams[seat] == teams[partner] and seat not in gone and payoffs[seat] < payoffs[partner]:
            raise Flaw(
                "teams",
                f"{source} gave {over!r}, but seats {seat} and {partner} are partners.",
                "Pay partners alike. Only one that has forfeited may get less.",
            )


def check_side_loses(setup: GameSetup, over: Over, seat: int) -> None:
    """For a forfeit that ends the game."""
    if not (teams := teams_of(setup.game, setup.seats)):
        return
    best = max(over.payoffs[each] for each in opponents(setup.game, setup.seats, seat))
    if any(team == teams[seat] and over.payoffs[each] > best for each, team in enumerate(teams)):
        raise Flaw(
            "teams",
            f"forfeit() of seat {seat} gave {over!r}, by which its own team wins.",
            "Have its team lose, or return None, which does that.",
        )


def opening(setup: GameSetup, seed: int) -> Iterator[TracedPosition]:
    """The positions of an opening of the game's usual length. Each is checked once it is taken."""
    position = TracedPosition(setup, seed)
    yield position
    for step in range(setup.plugin.default_opening_moves or 1):
        if position.to_move:
            seat = min(position.to_move)
            position = position.after(seat, _opening_move(position, seat, f"{seed} {step}"))
            yield position
        if not position.to_move:
            raise Flaw(
                "openings",
                "The game is over within its opening.",
                "Have draw_opening_move() avoid such moves, or lower default_opening_moves.",
            )


def _opening_move(position: TracedPosition, seat: int, seed: str) -> object:
    game, saved = position.game, encode(position.state)
    drawn, again = (game.draw_opening_move(position.state, seat, Random(seed)) for _ in range(2))
    if encode(position.state) != saved:
        cure = "Copy a list or dict before you sort or alter it."
        raise Flaw("purity", "draw_opening_move() changed the state that it was given.", cure)
    if drawn != again:
        problem = f"draw_opening_move() gave {show(drawn)} and {show(again)} for one input."
        raise Flaw("determinism", problem, "Draw chance from `rng` alone.")
    move = check_offer(position, seat, drawn, "openings", "draw_opening_move()")
    if game.is_secret(move):
        raise Flaw(
            "openings",
            f"draw_opening_move() offers {show(move)}, which is_secret() calls a secret.",
            "Everyone sees an opening. Draw public moves only, or supply no openings.",
        )
    return move

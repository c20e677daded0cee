"""Which traits a game declares.

They are newer than the first release, whose games may use the same names for an option, a constant
or a method of their own. So a name counts only where it has just the form that `Game` gives it.
"""

import inspect

from pencilpit.game.interface import AnyGame, Game

TRAITS = {
    "actions": "`def actions(self, seats)`",
    "default_opening_moves": "a `ClassVar[int]` above 0, beside a `draw_opening_move`",
    "draw_opening_move": "`def draw_opening_move(self, state, seat, rng)`",
    "is_revealed": "`def is_revealed(self, state, seat, move, viewer)`",
    "name_move": "`def name_move(self, view, seat, move)`",
    "observation": "`def observation(self, view, seat)`",
    "payoff_range": "`def payoff_range(self, seats)`",
    "seat_roles": "`def seat_roles(self, seats)`",
    "seat_teams": "`def seat_teams(self, seats)`",
}
"""Each with the form that declares it."""


def declares(cls: type[AnyGame], trait: str) -> bool:
    own = inspect.getattr_static(cls, trait)
    if trait == "default_opening_moves":
        return type(own) is int and own > 0 and declares(cls, "draw_opening_move")
    usual = getattr(Game, trait)
    return own is not usual and inspect.isfunction(own) and _parameters(own) == _parameters(usual)


def namesakes(cls: type[AnyGame]) -> list[str]:
    """The names of traits that a game uses without declaring them."""
    used = (t for t in TRAITS if inspect.getattr_static(cls, t) is not getattr(Game, t))
    return [trait for trait in used if not declares(cls, trait)]


def _parameters(method: object) -> list[str]:
    assert callable(method)
    return [name.lstrip("_") for name in inspect.signature(method).parameters]

"""Any game as an environment for reinforcement learning. What is named here is public.

`env` and `gym_env` need the extra `train`. `policy_bot` needs only the base install.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pencilpit.envs.opponents import Opponent
from pencilpit.envs.policy import policy_bot
from pencilpit.game.interface import AnyGame
from pencilpit.sim.rulebook import find_rulebook

if TYPE_CHECKING:
    from pencilpit.envs.aec import AecEnv
    from pencilpit.envs.single_seat import SingleSeatEnv

__all__ = ["env", "gym_env", "policy_bot"]


def env(
    game: str | type[AnyGame],
    seats: int | None = None,
    *,
    render_mode: str | None = None,
    **options: Any,
) -> "AecEnv":
    """A PettingZoo AEC environment. Its observations hold `observation` and `action_mask`."""
    with _needing_the_extra():
        from pencilpit.envs.aec import AecEnv
    return AecEnv(find_rulebook(game, seats, options), render_mode)


def gym_env(
    game: str | type[AnyGame],
    seats: int | None = None,
    *,
    opponents: Opponent | Sequence[Opponent] = "house-random",
    seat: int | None = None,
    render_mode: str | None = None,
    **options: Any,
) -> "SingleSeatEnv":
    """A Gymnasium environment for one seat: `seat`, or one drawn for each episode.

    An opponent is a house bot's name, a Python bot's file, or its `play` function or class. Of a
    list, one is drawn for each other seat in each episode.
    """
    with _needing_the_extra():
        from pencilpit.envs.single_seat import SingleSeatEnv
    pool: list[Any] = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
    return SingleSeatEnv(find_rulebook(game, seats, options), pool, seat, render_mode)


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in ("gymnasium", "pettingzoo"):
            raise
        message = f'{error.name} is missing; install pencilpit with its extra: "pencilpit[train]"'
        raise ModuleNotFoundError(message, name=error.name) from None

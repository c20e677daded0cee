"""What the kit found, in words."""

from dataclasses import dataclass, field

from pencilpit.game.kit.flaw import Doubt, Flaw
from pencilpit.game.kit.plain import show
from pencilpit.game.kit.position import RESIGNS, TracedPosition

_MOVES_SHOWN = 40


@dataclass(frozen=True)
class Failure:
    flaw: Flaw
    position: TracedPosition | None
    """Where it shows, unless it is a flaw of the game as a whole."""


@dataclass
class Report:
    game: str
    setups: int = 0
    matches: int = 0
    moves: int = 0
    notes: list[str] = field(default_factory=list)
    failure: Failure | None = None

    def __str__(self) -> str:
        if self.failure is None:
            verdict = (
                f"{self.game} passes: {_counted(self.matches, 'match', 'matches')}, "
                f"{_counted(self.moves, 'move', 'moves')}, "
                f"{_counted(self.setups, 'setup', 'setups')}."
            )
            return "\n".join([verdict, *self.notes])
        flaw, position = self.failure.flaw, self.failure.position
        verdict = (
            f"{self.game} does not pass: the leak test cannot judge it."
            if isinstance(flaw, Doubt)
            else f"{self.game} fails the check on {flaw.check}."
        )
        playthrough = [_playthrough(position)] if position else []
        return "\n\n".join([verdict, flaw.problem, *playthrough, f"What to change: {flaw.cure}"])


def _counted(count: int, one: str, many: str) -> str:
    return f"one {one}" if count == 1 else f"{count:,} {many}"


def _playthrough(position: TracedPosition) -> str:
    setup = position.setup
    moves = [
        f"  {made.step}. seat {made.seat} {'resigns' if made.move is RESIGNS else show(made.move)}"
        for made in position.history()[1:]
    ]
    if len(moves) > _MOVES_SHOWN:
        moves[_MOVES_SHOWN // 2 : -_MOVES_SHOWN // 2] = ["  …"]
    # The state is there only if the last move did not raise.
    state = [f"The state is then {show(position.state)}."] if "state" in vars(position) else []
    seats = _counted(setup.seats, "seat", "seats")
    heading = f"The shortest playthrough found has {seats}, options {show(setup.game)}"
    return "\n".join(
        [heading + (", and these moves:" if moves else ", and no moves."), *moves, *state]
    )

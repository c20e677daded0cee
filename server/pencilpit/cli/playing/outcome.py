"""What an arena or a duel came to, wherever it was played."""

from dataclasses import dataclass, field

from pencilpit_client.shapes import Duel, Standing


@dataclass
class ContestOutcome:
    players: list[str]
    """In the order of the command's bots."""
    standings: list[Standing]
    ended: int
    aborted: int
    seconds: float
    moves: int | None = None
    """Of all seats, if they are known."""
    duel: Duel | None = None
    labels: dict[str, str] = field(default_factory=dict)
    """The names to show, where they differ from the players' own."""
    withdrawn: dict[str, str] = field(default_factory=dict)
    """The players whose bots did not load or kept failing, each with the reason."""
    interrupted: bool = False

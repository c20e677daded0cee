"""What an arena or a duel came to, wherever it was played."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from pencilpit.cli.output.terminal import INTERRUPTED, counted
from pencilpit_client.shapes import Duel, Round, Standing, TournamentTable

_UNRATED = (1500.0, 500.0, 2500.0)
"""A rating and its interval, which scripts expect to be numbers."""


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
    seats: int = 2
    sources: dict[str, str] = field(default_factory=dict)
    """Each player's BOT argument, unless it is a house bot."""
    table: TournamentTable | None = None
    rounds: list[Round] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        return INTERRUPTED if self.interrupted else int(bool(self.withdrawn))

    @property
    def ranked(self) -> list[Standing]:
        """The standings, with those that were withdrawn last, even if they never entered."""
        rows = list(self.standings)
        listed, now = {row.player for row in rows}, datetime.now(UTC)
        for player in self.players:
            if player in self.withdrawn and player not in listed:
                row = Standing(0, player, "", *_UNRATED, 0, 0, 0, 0, None, False, 0, 0, None, now)
                rows.append(replace(row, distinct=0, rated=False))
        rows.sort(key=lambda row: (row.player in self.withdrawn, not row.version, not row.matches))
        if self.table is not None:
            places = {row.player: place for place, row in enumerate(self.table.rows)}
            rows.sort(key=lambda row: places.get(row.player, len(places)))
        return [replace(row, rank=rank) for rank, row in enumerate(rows, 1)]

    def rows(self, fields: Callable[[Struct], dict[str, object]]) -> list[dict[str, object]]:
        """All that is known of each bot, in the order of `ranked`."""
        placed = {row.player: fields(row) for row in self.table.rows} if self.table else {}
        return [
            placed.get(row.player, {})
            | fields(row)
            | {"withdrawn": self.withdrawn.get(row.player), "source": self.sources.get(row.player)}
            for row in self.ranked
        ]


def round_progress(round: int, rounds: int, ended: int) -> str:
    return f"Round {round} of {rounds}, {counted(ended, 'match', 'matches')}"

"""What `match.prompt()` reads, for a bot that is handed a turn of a finished match."""

from typing import Any

from pencilpit.cli.replaying.frames import Frames, LocalFrames
from pencilpit.sim.offline_reads import description_of
from pencilpit.sim.rulebook import find_plugin
from pencilpit_client import Client, Match
from pencilpit_client.reads import Reads
from pencilpit_client.shapes import Game, PlayedMove


class ReplayReads(Reads):
    def __init__(self, frames: Frames) -> None:
        self._frames = frames

    def game(self, name: str) -> Game:
        if isinstance(self._frames, LocalFrames):
            return description_of(find_plugin(name))
        with Client() as client:
            return client.game(name)

    def board(self, match: Match) -> list[Any] | None:
        return self._frames.at(match.step, match.seat).board

    def moves(self, match: Match) -> list[PlayedMove]:
        return [
            PlayedMove(each.seat, None, each.ms) if (each.hidden_until or 0) > match.step else each
            for each in self._frames.moves(match.seat)[: match.step]
        ]

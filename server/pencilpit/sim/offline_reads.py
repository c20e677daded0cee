"""What `match.prompt()` reads, where the rules are at hand and no referee is."""

from collections.abc import Callable
from random import Random
from typing import Any

import msgspec

from pencilpit.game.extras import board_of, seat_names
from pencilpit.game.plugin import Plugin
from pencilpit.game.schemas import standalone_schemas
from pencilpit.sim.rulebook import find_rulebook
from pencilpit_client.match import Match
from pencilpit_client.reads import Reads
from pencilpit_client.shapes import Game, PlayedMove


def description_of(plugin: Plugin) -> Game:
    summary = plugin.name, plugin.title, plugin.version, list(plugin.seats), list(plugin.bots)
    return Game(*summary, plugin.rules, standalone_schemas(plugin))


class OfflineReads(Reads):
    """`played` gives the match's moves, secret ones too."""

    def __init__(self, plugin: Plugin, played: Callable[[], list[PlayedMove]]) -> None:
        self.plugin = plugin
        self._played = played

    def game(self, name: str) -> Game:
        return description_of(self.plugin)

    def board(self, match: Match) -> list[Any] | None:
        rules = find_rulebook(self.plugin.cls, len(match.players), match.options)
        names, view = seat_names(match.players), rules.read_view(match)
        board = board_of(rules.game, view, match.seat, names, (), Random(match.step))
        parts: list[Any] | None = msgspec.json.decode(msgspec.json.encode(board))
        return parts

    def moves(self, match: Match) -> list[PlayedMove]:
        rules = find_rulebook(self.plugin.cls, len(match.players), match.options)

        def is_seen(played: PlayedMove) -> bool:
            is_own = played.seat == match.seat
            return is_own or not rules.game.is_secret(rules.read_move(played.move))

        return [
            PlayedMove(each.seat, each.move if is_seen(each) else None, each.ms)
            for each in self._played()[: match.step]
        ]

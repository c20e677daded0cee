"""Gathers the versions that were entered on each ladder into one set for the game."""

from collections.abc import Iterator

from pencilpit.ladder.model import MAIN
from pencilpit.store.migrations.migration import Command, GameData, Migration, unit_by_unit


def _ladders(game: GameData) -> list[str]:
    return [MAIN, *(name.decode() for name in game.redis.hkeys(game.keys.ladders))]


def _gather(game: GameData, ladder: str) -> Iterator[Command]:
    for entry in game.redis.hkeys(game.keys.ladder(ladder).entries):
        player, version = entry.decode().split("|")
        yield "ZADD", game.keys.entered_versions, 0, f"{version}|{player}"


ENTERED_VERSIONS = Migration("entered-versions", unit_by_unit(_ladders, _gather))

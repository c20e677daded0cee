"""A player's versions on one ladder, summed up."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from msgspec import Struct

from pencilpit.api.shapes.standings import Standing, show_standing

if TYPE_CHECKING:
    from pencilpit.ladder.ratings.standings import Standings


class Career(Struct):
    versions: int
    newest: Standing
    """The last to enter; where a player has one entry, that one."""
    previous: Standing | None
    """The last before it that has a rating."""


def career_of(found: "Standings", player: str, active: Collection[str]) -> Career:
    table = found.table()
    places = found.matching(player)[table.order].nonzero()[0]
    by_age = places[table.order[places].argsort()[::-1]].tolist()
    newest = next((n for n in by_age if not found.entries[table.order[n]].replaced), by_age[0])
    earlier = (found.row(table, place) for place in by_age if place != newest)
    previous = next((show_standing(row, active) for row in earlier if row.rated), None)
    return Career(len(by_age), show_standing(found.row(table, newest), active), previous)

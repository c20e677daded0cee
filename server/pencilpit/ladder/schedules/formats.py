"""The formats of tournament, by name."""

from operator import call

from pencilpit.ladder.model import Ladder
from pencilpit.ladder.schedules.gauntlet import Gauntlet
from pencilpit.ladder.schedules.knockout import Knockout
from pencilpit.ladder.schedules.round_robin import RoundRobin
from pencilpit.ladder.schedules.schedule import Offload
from pencilpit.ladder.schedules.swiss import Swiss
from pencilpit.ladder.schedules.tournament import TournamentFormat
from pencilpit.ladder.tournament.terms import Format
from pencilpit.match.layout import SeatLayout

_FORMATS: dict[Format, type[TournamentFormat]] = {
    "round-robin": RoundRobin,
    "gauntlet": Gauntlet,
    "swiss": Swiss,
    "knockout": Knockout,
}


def format_of(ladder: Ladder, layout: SeatLayout, offload: Offload = call) -> TournamentFormat:
    assert ladder.tournament is not None
    return _FORMATS[ladder.tournament.format](ladder, layout, offload)

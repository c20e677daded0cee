"""Who plays whom, and when a contest is over. Each kind of contest is a `Schedule`."""

from operator import call
from random import Random

from pencilpit.ladder.fixture import FixtureMaker
from pencilpit.ladder.schedules.duel import DuelSchedule
from pencilpit.ladder.schedules.ladder import LadderSchedule
from pencilpit.ladder.schedules.schedule import Offload, Schedule


def schedule_for(maker: FixtureMaker, rng: Random, offload: Offload = call) -> Schedule:
    """The schedule of the maker's ladder. `rng` chooses opponents."""
    if maker.ladder.tournament:
        from pencilpit.ladder.schedules.formats import format_of  # A plain arena starts sooner.
        from pencilpit.ladder.schedules.tournament import TournamentSchedule

        return TournamentSchedule(maker, format_of(maker.ladder, maker.layout, offload))
    return DuelSchedule(maker) if maker.ladder.duel else LadderSchedule(maker, rng)

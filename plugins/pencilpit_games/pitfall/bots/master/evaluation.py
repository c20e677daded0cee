"""How good a position is for the seat that has just made its turn.

The weights here, in `team` and in `course` were tuned together, by SPSA in self-play.
"""

from math import exp, tanh

from pencilpit_games.pitfall.bots.master.position import Position
from pencilpit_games.pitfall.bots.master.team import Team
from pencilpit_games.pitfall.squares import ACROSS, SIZE

_BOARD = (1 << ACROSS) - 1
_DECIDED = 10
"""What winning is worth beyond the lead."""
_MOST_AT_RISK, _UNIT_OF_PRESSURE = 0.6, 42
_AT_RISK = [_MOST_AT_RISK * (1 - exp(-pressure / _UNIT_OF_PRESSURE)) for pressure in range(256)]
"""The share of a marble that counts as lost, by the pressure on it."""
_CONCEALED = 0.75
"""The searcher's own marbles risk this share of that."""
_EXPOSED, _THREATENED = 0.46, 0.11
"""The share lost of a marble that can be pushed in: in the next turn, or unless it flees first."""
_PUSH, _OVERBORNE = 0.27, 0.22
"""The worth of having a piece to push back, and of facing one that is off balance."""
_TEMPO = 0.25
_LEAST_RACE_DOUBT, _RACE_DOUBT = 1.1, 1.2
"""How far a lead in the race may swing: at least, and for each step that is left of it."""
_STRANDED_AT_ONCE = 0.14
"""The share of a piece that counts as lost when it falls short by the least amount."""


def evaluate(position: Position) -> float:
    own, other = position.own, position.other
    if position.ends_the_game:
        lead = own.scored - other.scored
        return lead + _DECIDED * max(-1, min(1, lead / 2))
    value = expected_lead(position) + own.posture - other.posture

    empty = _BOARD ^ own.occupied ^ other.occupied
    if own.course.seat:
        faced, has_room = own.occupied >> SIZE, empty >> 2 * SIZE
    else:
        faced, has_room = own.occupied << SIZE, empty << 2 * SIZE
    if faced & has_room & other.occupied & ~position.off_balance:
        value -= _PUSH
    return value + _OVERBORNE * (faced & other.occupied & position.off_balance).bit_count()


def expected_lead(position: Position) -> float:
    """In points, at the end of the game."""
    own, other = position.own, position.other
    if position.ends_the_game:
        return own.scored - other.scored
    lead = own.points - other.points - _at_risk(own, other) + _at_risk(other, own)
    taken = own.occupied | other.occupied
    if pushers := own.alarms & other.occupied & ~position.off_balance:
        lead -= _EXPOSED * _trippable(own, pushers, taken)
    if pushers := other.alarms & own.occupied:
        lead += _THREATENED * _trippable(other, pushers, taken)

    own_limit, other_limit = (position.turns_left - 1) // 2 * 2, position.turns_left // 2 * 2
    if own.steps > own_limit and other.steps > other_limit:
        missed = _stranded(other, other.steps - other_limit)
        return lead + missed - _stranded(own, own.steps - own_limit)
    ahead = other.steps - own.steps - _TEMPO
    sure = tanh(ahead / (_LEAST_RACE_DOUBT + _RACE_DOUBT * min(own.steps, other.steps)))
    return lead + sure * _stranded(other if ahead > 0 else own, abs(ahead))


def _at_risk(team: Team, rivals: Team) -> float:
    risk, pressure = 0.0, rivals.pressure
    for square, bonus in team.marbles.items():
        risk += bonus * _AT_RISK[pressure[square]]
    return risk * _CONCEALED if team.is_own else risk


def _trippable(team: Team, pushers: int, taken: int) -> float:
    """The bonus of the best marble that one turn could push into a hole."""
    best, course = 0.0, team.course
    for square, bonus in team.marbles.items():
        if course.alarms[square] & pushers and bonus > best:
            for pusher, free in course.traps[square]:
                if pusher & pushers and not free & taken:
                    best = bonus
                    break
    return best


def _stranded(team: Team, steps_short: float) -> float:
    """The points that stay on the board, if the pieces that earn least for their steps wait."""
    lost = 0.0
    for _, points, steps in team.runners:
        if steps_short < steps:
            share = _STRANDED_AT_ONCE + (1 - _STRANDED_AT_ONCE) * steps_short / steps
            return lost + points * share
        lost += points
        steps_short -= steps
    return lost

"""What an ended match is worth to a ladder. docs/ratings.md gives the reasons."""

import math
from functools import lru_cache
from random import Random
from statistics import fmean, median
from typing import NamedTuple, cast

from msgspec import msgpack
from msgspec.structs import replace

from pencilpit.game.extras import after_forfeit
from pencilpit.game.interface import AnyGame, Turn
from pencilpit.game.plugin import Plugin
from pencilpit.ladder.groups import Result
from pencilpit.ladder.model import Counts, Ladder
from pencilpit.ladder.ratings.distinct import fingerprint
from pencilpit.match.guard import GameError, guarded
from pencilpit.match.layout import layout_of
from pencilpit.match.model import Match

_TINY = 1_000_000
"""The most games in a tiny one. Tic-tac-toe has a quarter of that."""
_PLAYOUTS = 9
_MOST_STEPS = 100

_encode = msgpack.Encoder().encode


class Scale(NamedTuple):
    """How a game's payoffs are rated."""

    by_order: bool = False
    bounds: tuple[float, float] | None = None


class RatingTerms(NamedTuple):
    """What standings need to know of a ladder and its game."""

    anchor: str
    seats: int = 2
    roles: tuple[str, ...] = ()
    is_duel: bool = False

    @property
    def by_payoff(self) -> bool:
        return self.seats == 1


def summarise(match: Match, plugin: Plugin) -> Result:
    setup, ending, seats = match.setup, match.ending, len(match.players)
    assert ending is not None and setup.pairing is not None
    conduct = tuple([_conduct(match, seat) for seat in range(seats)])
    deadline = match.began + setup.clock.move_ms + setup.clock.bank_ms
    if ending.payoffs is None:
        return Result(setup.id, setup.pairing.group, conduct=conduct, first_deadline=deadline)
    log = match.log.read()
    # Seat by seat, since simultaneous moves are logged in the order of their arrival.
    moves = [b"\n".join([each.move for each in log if each.seat == seat]) for seat in range(seats)]
    game, start = fingerprint(_encode((moves, ending.payoffs, ending.views))), 0
    mishap = any(each.fault or each.reason == "timeout" for each in match.forfeits)
    # A mean payoff is over the game's own deals, so one that comes again is still evidence.
    if not mishap and (seats == 1 or is_tiny(plugin, setup.options, seats)):
        opening = [bytes(each.move) for each in log[: setup.opening]]
        start = fingerprint(_encode((match.players, setup.pairing.versions, opening)))
    scale, roles = scale_of(plugin, setup.options, seats), setup.roles
    teams = setup.teams or (tuple(range(seats)) if roles or seats != 2 else ())
    rated = _rated_sides(match, scale, teams) if teams else rated_payoffs(match, scale)
    result = Result(
        setup.id, setup.pairing.group, ending.payoffs, rated, game, start, conduct, deadline
    )
    if not teams:
        return result
    stopped = ending.by_default and len(set(teams)) > 2
    return replace(
        result,
        teams=teams,
        roles=roles,
        outcomes=tuple(match.outcome(seat) or "" for seat in range(seats)),
        stake=_stake(scale, teams, roles),
        stopped_by=tuple(sorted({teams[each.seat] for each in match.forfeits})) if stopped else (),
    )


def rating_terms(plugin: Plugin, ladder: Ladder) -> RatingTerms:
    roles = layout_of(plugin, ladder.options, ladder.seats).role_names
    return RatingTerms(plugin.anchor, ladder.seats, roles, ladder.duel is not None)


def rated_payoffs(match: Match, scale: Scale) -> tuple[float, ...]:
    """Payoffs under which no seat could have done better by the default forfeit."""
    assert match.ending is not None and match.ending.payoffs is not None
    payoffs = match.ending.payoffs
    if scale.by_order:
        # A default forfeit pays its seat the least already.
        return tuple(float(sum((own > p) - (own < p) for p in payoffs)) for own in payoffs)
    if scale.bounds is None:
        return payoffs
    least, most = scale.bounds
    if match.ending.by_default:
        seats = range(len(payoffs))
        payoffs = tuple(least if match.has_forfeited(seat) else most for seat in seats)
    # A draw has a fixed weight, and in a narrower range a loss would cost less than one.
    stretch = max(1, 1 / (most - least))
    return tuple(min(max(each, least), most) * stretch for each in payoffs)


def _rated_sides(match: Match, scale: Scale, teams: tuple[int, ...]) -> tuple[float, ...]:
    """Each seat at its team's mean payoff, and last if one of the team has forfeited."""
    assert match.ending is not None and match.ending.payoffs is not None
    payoffs = match.ending.payoffs
    paid = list(zip(teams, payoffs, strict=True))
    sides = {team: fmean(payoff for own, payoff in paid if own == team) for team in teams}
    for team in {teams[forfeit.seat] for forfeit in match.forfeits}:
        if len(sides) > 1 or scale.by_order:
            sides[team] = -math.inf
        elif scale.bounds:
            sides[team] = min(sides[team], scale.bounds[0])
    return tuple(sides[team] for team in teams)


def _stake(scale: Scale, teams: tuple[int, ...], roles: tuple[str, ...]) -> float:
    """Between unlike roles the order may say nothing: one of them may always be paid more."""
    span = scale.bounds and scale.bounds[1] - scale.bounds[0]
    if len(teams) == 1:
        return 0 if scale.by_order else max(1, 1 / (span or 1))
    return 1 / span if span and roles else 0


@lru_cache(maxsize=256)
def scale_of(plugin: Plugin, options: bytes, seats: int) -> Scale:
    try:
        if plugin.defines("payoff_range") and (bounds := _bounds(plugin, options, seats)):
            return Scale(bounds=bounds)
        own_rule = plugin.defines("forfeit") and _rules_every_forfeit(plugin, options, seats)
    except GameError:
        own_rule = False
    return Scale(by_order=not own_rule)


@lru_cache(maxsize=256)
def is_tiny(plugin: Plugin, options: bytes, seats: int) -> bool:
    """Whether even bots that play at random soon meet the same games again."""
    try:
        sizes = [_size(plugin, options, seats, Random(each)) for each in range(_PLAYOUTS)]
    except GameError:
        return False
    return median(sizes) <= _TINY


def _conduct(match: Match, seat: int) -> tuple[int, ...]:
    timer, clock = match.timers[seat], match.setup.clock
    counts = Counts(ended=1, moves=timer.moves, move_ms=timer.spent_ms, retries=timer.retries)
    for forfeit in match.forfeits:
        if forfeit.seat == seat:
            reason = "fault" if forfeit.fault else forfeit.reason
            counts = counts._replace(
                timeouts=int(reason == "timeout"),
                no_shows=int(reason == "no_show"),
                lost_on_time_ms=clock.move_ms + clock.bank_ms if reason == "timeout" else 0,
                resignations=int(reason == "resigned"),
                faults=int(reason == "fault"),
            )
    return cast("tuple[int, ...]", tuple(counts))


@guarded
def _bounds(plugin: Plugin, options: bytes, seats: int) -> tuple[float, float] | None:
    if (declared := plugin.decode_options(options).payoff_range(seats)) is None:
        return None
    least, most = map(float, declared)
    return (least, most) if least < most and math.isfinite(most - least) else None


@guarded
def _rules_every_forfeit(plugin: Plugin, options: bytes, seats: int) -> bool:
    """A game may define `forfeit`, and yet leave some positions to the default."""
    game: AnyGame = plugin.decode_options(options)
    rng = Random(0)
    for _ in range(_PLAYOUTS):
        state = game.start(seats, rng)
        for _ in range(_MOST_STEPS):
            if not isinstance(turn := game.status(state), Turn):
                break
            seat = turn.seats[0]
            if after_forfeit(game, state, seat, rng) is None:
                return False
            state = game.play(state, seat, game.sample(state, seat, rng), rng)
    return True


@guarded
def _size(plugin: Plugin, options: bytes, seats: int, rng: Random) -> float:
    """The product of the choices along one random game, which estimates how many games exist."""
    game: AnyGame = plugin.decode_options(options)
    state, size = game.start(seats, rng), 1
    for _ in range(_MOST_STEPS):
        if size > _TINY or not isinstance(turn := game.status(state), Turn):
            break
        if (legal := game.legal(state, turn.seats[0])) is None:
            return math.inf
        size *= len(legal)
        state = game.play(state, turn.seats[0], rng.choice(legal), rng)
    return size

"""The leak test: a seat must get the same from every state that it should not tell apart.

Those states come from the game's `disguise` and `imagine`. But `imagine` starts from the view, and
may copy a leaked secret straight back; so where there is no `disguise`, the tracer follows each
secret from the move or the chance that made it, and `copies` looks for where it is let out.
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any

from pencilpit.game.interface import OpenGame, Over, Turn
from pencilpit.game.kit.copies import check_new_copies
from pencilpit.game.kit.flaw import Doubt, Flaw
from pencilpit.game.kit.plain import alike, contrast, fields_that_differ, show
from pencilpit.game.kit.position import TracedPosition
from pencilpit.game.kit.probes import probes, some
from pencilpit.game.kit.secret_tracing import SecretTracer
from pencilpit.game.plugin import Plugin

_TWINS = 2
_MOST_MOVES = 48


class LeakTest:
    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        self._open = plugin.cls.view is OpenGame.view
        self._hidden: defaultdict[int, set[str]] = defaultdict(set)
        """For each seat, the fields of the state that were seen to be hidden from it."""
        self._tracer = SecretTracer(plugin, self._hidden)

    def check(self, position: TracedPosition, rng: Random) -> None:
        if self._open and self._plugin.cls.is_secret is OpenGame.is_secret:
            _check_open_race(position)
        if self._open or not position.to_move:
            return
        for seat in range(position.setup.seats):
            tries = probes(position, seat, rng) if seat in position.to_move else []
            hidden = self._hidden[seat]
            for method in filter(self._plugin.defines, ("disguise", "imagine")):
                twins = [_twin(position, seat, method, rng) for _ in range(_TWINS)]
                for twin in twins:
                    _compare(position, twin, seat, method, tries, rng)
                # Twins are held against each other, as both may drop what never was a secret.
                hidden.update(fields_that_differ(*twins))
        self._tracer.check(position, rng)
        if self._plugin.defines("imagine") and not self._plugin.defines("disguise"):
            for seat in range(position.setup.seats):
                check_new_copies(position, seat, rng)

    def conclude(self) -> list[str]:
        """What was found to be hidden. Raises if the test had nothing to go on."""
        if self._open or not self._tracer.found:
            return ["It has no secrets: everyone may see everything."]
        if not any(map(self._plugin.defines, ("disguise", "imagine"))):
            raise Doubt(
                "The game does not say which states a seat must not tell apart, so the leak test "
                "has nothing to compare.",
                "Define imagine(view, seat, rng). If the game has no secrets, subclass OpenGame.",
            )
        if not any(self._hidden.values()):
            raise Doubt(
                "Every seat can work out the whole state from its view. Either view() copies a "
                "secret, or imagine() or disguise() never varies one, or there is none.",
                "Take the secret out of the view, and have imagine() draw it from `rng`. If the "
                "game has no secrets, subclass OpenGame.",
            )
        return [
            f"Hidden from seat {seat}, at least in part: {', '.join(sorted(fields))}."
            if fields
            else f"Nothing is hidden from seat {seat}."
            for seat, fields in sorted(self._hidden.items())
        ] + self._tracer.notes()


def _twin(position: TracedPosition, seat: int, method: str, rng: Random) -> Any:
    game = position.game
    if method == "disguise":
        return game.disguise(position.state, seat, rng)
    return game.imagine(game.view(position.state, seat), seat, rng)


def _check_open_race(position: TracedPosition) -> None:
    if position.follows_a_move and position.was_simultaneous and position.before is not None:
        waiting = set(position.before.to_move).intersection(position.to_move) - {position.seat}
        if waiting:
            raise Doubt(
                f"Seats {position.seat} and {min(waiting)} move at the same time, but an OpenGame "
                "shows the quicker one's move to the other, which may be a secret.",
                "Subclass Game, and keep the move out of view() until all have moved. If the "
                "rules do show it, define is_secret(move) to return False.",
            )


def _differs_in_who_has_moved(position: TracedPosition, status: Turn | Over, seat: int) -> bool:
    """A match tells who has made a simultaneous move, so a view, and `imagine`, may not know."""
    return (
        position.was_simultaneous
        and isinstance(status, Turn)
        and set(position.to_move) < set(status.seats)
        and (seat in status.seats) == (seat in position.to_move)
    )


def _compare(
    position: TracedPosition, twin: Any, seat: int, method: str, tries: list[Any], rng: Random
) -> None:
    for what, source, real, other in _observations(position, twin, seat, tries, rng):
        if not alike(real, other):
            raise Flaw(
                "secrets",
                f"Seat {seat} can tell the real state from one that {method}() gives it, by "
                f"{what}: {contrast(real, other)}.\nThe other state is {show(twin)}.",
                f"Make {source} depend only on what seat {seat} may know. If the rules do tell "
                f"it this, have {method}() keep to it.",
            )


def _observations(
    position: TracedPosition, twin: Any, seat: int, tries: list[Any], rng: Random
) -> Iterator[tuple[str, str, Any, Any]]:
    """All that the API tells a seat, in both states. Each is asked only if those before agreed."""
    game, states = position.game, (position.state, twin)
    views = [game.view(state, seat) for state in states]
    yield "its view", "view()", views[0], views[1]
    status = game.status(twin)
    if not _differs_in_who_has_moved(position, status, seat):
        yield "who is to move", "status()", repr(position.status), repr(status)
        # Any player can also watch without a token.
        yield "a spectator's view", "view()", game.view(states[0], None), game.view(twin, None)
    yield "its board", "board()", position.board(views[0], seat), position.board(views[1], seat)
    if seat not in position.to_move:
        return
    lists = [game.legal(state, seat) for state in states]
    counts = [None if legal is None else len(legal) for legal in lists]
    yield "the number of its legal moves", "legal()", counts[0], counts[1]
    seed = rng.random()
    moves = [some(legal or (), _MOST_MOVES, Random(seed)) for legal in lists]
    yield "its legal moves or their order", "legal()", moves[0], moves[1]
    samples = [game.sample(state, seat, Random(seed)) for state in states]
    yield "a sample of its legal moves", "sample()", samples[0], samples[1]
    for move in (*moves[0], *tries):
        reasons = [game.why_not(state, seat, move) for state in states]
        if reasons[0] != reasons[1]:
            yield f"the refusal of {show(move)}", "why_not()", reasons[0], reasons[1]

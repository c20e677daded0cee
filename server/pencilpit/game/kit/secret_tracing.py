"""Follows a secret from where it is made, by making it otherwise and seeing who notices.

A secret can only come from a move or from chance. This owes nothing to `imagine` being right, but
it cannot tell a leak from something that the rules show; for that it asks for `disguise`.
"""

from collections import defaultdict
from contextlib import suppress
from itertools import permutations
from random import Random
from typing import Any

from msgspec.json import encode

from pencilpit.game.encoding import encode_sorted
from pencilpit.game.kit.flaw import Doubt, Flaw
from pencilpit.game.kit.plain import (
    alike,
    contrast,
    differences,
    fields_that_differ,
    graft,
    plain,
    show,
)
from pencilpit.game.kit.position import TracedPosition, who
from pencilpit.game.plugin import Plugin

_TWINS = 6
_IMAGINED = 24
_RECENT = 16
_DISGUISE = "If the rules do show it, define disguise(state, seat, rng) to say what stays secret."


class SecretTracer:
    def __init__(self, plugin: Plugin, hidden: defaultdict[int, set[str]]) -> None:
        """It adds to `hidden` the fields in which it finds a move that a seat cannot see."""
        self._plugin = plugin
        self._hidden = hidden
        self._trusts_disguise = plugin.defines("disguise")
        self._shown: dict[type, bool] = {}
        """Whether each kind of move was seen by all, in a game that does not define is_secret."""
        self.found = False
        """Whether there was any chance, or any move not declared public."""

    def check(self, position: TracedPosition, rng: Random) -> None:
        if position.follows_a_move and not position.game.is_secret(position.move):
            _check_public(position, rng)
        elif position.follows_a_move:
            self.found = True
        if self._plugin.defines("is_revealed") and position.to_move:
            _check_revealed(position, rng)
        if not self._trusts_disguise:
            for made in _just_made(position):
                self._check_secret(made, position, rng)
        twins = [position.reseeded(rng.getrandbits(64)) for _ in range(_TWINS)]
        if any(twin.state != position.state for twin in twins):
            self.found = True
            if not self._trusts_disguise and self._plugin.defines("imagine"):
                _check_chance(position, [twin for twin in twins if twin.to_move], rng)

    def notes(self) -> list[str]:
        shown = sorted(kind.__name__ for kind, seen in self._shown.items() if seen)
        return [f"Moves that every view shows: {', '.join(shown)}."] if shown else []

    def _check_secret(self, made: TracedPosition, now: TracedPosition, rng: Random) -> None:
        game = now.game
        if not game.is_secret(made.move):
            return
        others = [v for v in now.viewers if v != made.seat and not _is_revealed(made, now, v)]
        twins = [pair for pair in _other_moves(made, now, rng) if game.is_secret(pair[0])]
        telling = [
            (viewer, move, twin)
            for move, twin in twins
            for viewer in others
            if _seen(twin, viewer) != _seen(now, viewer)
        ]
        declared = self._plugin.defines("is_secret") or made.was_simultaneous
        if (
            twins
            and not declared
            and self._is_usual(made, len(telling) == len(twins) * len(others))
        ):
            return
        for viewer, move, twin in telling:
            raise Flaw(
                "secrets",
                f"Seat {made.seat}'s move {show(made.move)} is secret, but {who(viewer)} can tell "
                f"it from {show(move)}: {_tell(now, twin, viewer)}.",
                "Keep it out of the view. If the move is public, return False for it from "
                "is_secret(move); if only some seats see it, or only now, say so in "
                f"is_revealed(state, seat, move, viewer). {_DISGUISE}",
            )
        for _, twin in twins:
            for seat in set(range(now.setup.seats)).intersection(others):
                self._hidden[seat].update(fields_that_differ(now.state, twin.state))

    def _is_usual(self, made: TracedPosition, seen_by_all: bool) -> bool:
        """Whether a move that all can see is of a kind that is always seen, and so is public."""
        kind = type(made.move)
        if kind is self._plugin.move_type:
            # The game has one kind of move, which must serve for secrets too.
            return seen_by_all
        if self._shown.setdefault(kind, seen_by_all) != seen_by_all:
            raise Doubt(
                f"The views show some moves of the kind {kind.__name__} and hide others, so one "
                "of them may copy a secret.",
                f"Define is_secret(move), and keep secret moves out of the view. {_DISGUISE}",
            )
        return seen_by_all


def _just_made(position: TracedPosition) -> list[TracedPosition]:
    """The moves that should still be secret: the last one, and any made at the same time."""
    made: list[TracedPosition] = []
    at = position
    while at.before is not None and at.follows_a_move:
        if made and (at.seat in {m.seat for m in made} or made[-1].seat not in at.before.to_move):
            break
        made.append(at)
        at = at.before
    # In a game of simultaneous rounds, a round's moves may be shown once the next has begun.
    next_round = len(position.to_move) > 1 and position.seat in position.to_move
    return [] if next_round and position.was_simultaneous else made


def _other_moves(
    made: TracedPosition, now: TracedPosition, rng: Random
) -> list[tuple[Any, TracedPosition]]:
    """Moves that could have been made instead, each with what `now` would then be."""
    before = made.before
    assert before is not None
    since = now.history()[made.step + 1 :] if made is not now else []
    twins = []
    for _ in range(_TWINS):
        move = now.game.sample(before.state, made.seat, rng)
        twin = before.after(made.seat, move)
        for later in since:
            if twin.allows(later.seat, later.move):
                twin = twin.after(later.seat, later.move)
        if twin.step == now.step and twin.to_move and twin.state != now.state:
            twins.append((move, twin))
    return twins


def _seen(position: TracedPosition, viewer: int | None) -> bytes:
    return encode_sorted([position.game.view(position.state, viewer), position.to_move])


def _tell(one: TracedPosition, other: TracedPosition, viewer: int | None) -> str:
    views = [position.game.view(position.state, viewer) for position in (one, other)]
    if alike(*views):
        return f"the status is {one.status!r} against {other.status!r}"
    return f"in its view, {contrast(*views)}"


def _check_public(position: TracedPosition, rng: Random) -> None:
    for move, twin in _other_moves(position, position, rng):
        for viewer in position.viewers:
            if viewer != position.seat and _seen(twin, viewer) == _seen(position, viewer):
                raise Flaw(
                    "secrets",
                    f"The view of {who(viewer)} hides whether seat {position.seat} played "
                    f"{show(position.move)} or {show(move)}, but is_secret() lets the match's "
                    "list of moves tell it.",
                    "Return True for this move from is_secret(), or show the move in the view.",
                )


def _is_revealed(made: TracedPosition, now: TracedPosition, viewer: int | None) -> bool:
    """Whether the list of moves shows this secret move by now."""
    if not now.setup.plugin.defines("is_revealed"):
        return False
    at: TracedPosition | None = now
    while at is not None and at.step >= made.step:
        answer: object = now.game.is_revealed(at.state, made.seat, made.move, viewer)
        if not isinstance(answer, bool):
            problem = f"is_revealed() gave {answer!r} for {show(made.move)}."
            raise Flaw("secrets", problem, "Return True or False.")
        if answer:
            return True
        at = at.before
    return False


def _check_revealed(now: TracedPosition, rng: Random) -> None:
    """A move that has just been revealed to a viewer must be one that its view tells."""
    for made in now.history()[-_RECENT:]:
        if not (made.follows_a_move and now.before and now.game.is_secret(made.move)):
            continue
        told = [
            viewer
            for viewer in now.viewers
            if viewer != made.seat and _is_revealed(made, now, viewer)
            if not _is_revealed(made, now.before, viewer)
        ]
        for move, twin in _other_moves(made, now, rng) if told else ():
            for viewer in told:
                if _seen(twin, viewer) == _seen(now, viewer):
                    raise Flaw(
                        "secrets",
                        f"The view of {who(viewer)} hides whether seat {made.seat} played "
                        f"{show(made.move)} or {show(move)}, but is_revealed() lets the match's "
                        "list of moves tell it.",
                        "Return False from is_revealed() until that view shows the move.",
                    )


def _check_chance(position: TracedPosition, twins: list[TracedPosition], rng: Random) -> None:
    cure = f"Keep it out of the view. {_DISGUISE}"
    game, seats = position.game, range(position.setup.seats)
    for twin in twins:
        if not alike(game.view(twin.state, None), game.view(position.state, None)):
            seen = _tell(position, twin, None)
            raise Doubt(f"A spectator sees what chance drew, which may be a secret: {seen}.", cure)
    views = [game.view(position.state, seat) for seat in seats]
    imagined = [[game.imagine(views[s], s, rng) for _ in range(_IMAGINED)] for s in seats]
    for seat, other in permutations(seats, 2):
        dealt = any(game.view(twin.state, other) != views[other] for twin in twins)
        if dealt and all(game.view(state, other) == views[other] for state in imagined[seat]):
            raise Doubt(f"Seat {seat} can work out all that chance showed seat {other}.", cure)
    for seat in seats:
        if (tell := _dependence(position, seat, imagined[seat], twins)) is not None:
            raise Doubt(
                f"The view of seat {seat} depends on a part of the state that chance drew and "
                f"that it does not know: {tell}.",
                cure,
            )


def _dependence(
    position: TracedPosition, seat: int, imagined: list[Any], twins: list[TracedPosition]
) -> str | None:
    """How a view changes when only what its seat cannot pin down is taken from another deal."""
    first, *rest = map(plain, imagined)
    unknown = {path for state in rest for path, _, _ in differences(first, state)}
    view = position.game.view(position.state, seat)
    for twin in twins:
        mixed = graft(plain(position.state), plain(twin.state), unknown)
        # Parts of two deals may not make a state that the game can read, which proves nothing.
        with suppress(Exception):
            other = position.game.view(position.setup.plugin.decode_state(encode(mixed)), seat)
            if not alike(other, view):
                return contrast(view, other)
    return None

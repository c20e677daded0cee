"""Checks on moves: `legal`, `why_not`, `sample` and the house bots all tell one story."""

from collections.abc import Sequence
from random import Random
from typing import Any

from pencilpit.game.encoding import encode_sorted
from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.plain import contrast, plain, show
from pencilpit.game.kit.position import TracedPosition
from pencilpit.game.kit.probes import probes, some
from pencilpit.game.reading import Unreadable

_MOST_LISTED = 48
_LONG_LIST = 2000
_AGREE = "Make why_not() return None for just the moves in legal(), and a reason for all others."


def listed_moves(position: TracedPosition, seat: int) -> Sequence[Any] | None:
    legal: object = position.game.legal(position.state, seat)
    if legal is None:
        if not all(map(position.setup.plugin.defines, ("why_not", "sample"))):
            raise Flaw(
                "moves",
                "legal() returned None, and the game does not say in any other way what is legal.",
                "Return a list, or define both why_not() and sample().",
            )
        return None
    if not isinstance(legal, Sequence):
        raise Flaw(
            "moves",
            f"legal() returned a {type(legal).__name__}.",
            "Return a list, or a lazy collections.abc.Sequence.",
        )
    if not len(legal):
        raise Flaw(
            "moves",
            f"Seat {seat} is to move and has no legal move.",
            "Have status() skip that seat or end the game, or give the seat a move that passes.",
        )
    return legal


def check_moves(position: TracedPosition, rng: Random) -> None:
    for seat in position.to_move:
        legal = listed_moves(position, seat)
        if legal is not None:
            _check_list(position, seat, legal, rng)
        sampled = position.game.sample(position.state, seat, rng)
        check_offer(position, seat, sampled, "moves", "sample()")
        accepted = [m for m in probes(position, seat, rng) if refusal(position, seat, m) is None]
        if legal is None:
            position.after(seat, accepted[-1]).status  # noqa: B018 (it must not raise)
            continue
        # Finding a move in a lazy list may mean making every move of it.
        for move in accepted[-1:] if len(legal) > _LONG_LIST else accepted:
            if move not in legal:
                problem = f"why_not() lets seat {seat} play {show(move)}, which legal() leaves out."
                raise Flaw("moves", problem, _AGREE)


def check_offer(position: TracedPosition, seat: int, move: Any, check: str, source: str) -> Any:
    """A move that the game itself came up with, which must be legal when sent back as JSON."""
    try:
        read = position.setup.plugin.moves.read(plain(move))
    except (Unreadable, TypeError) as error:
        raise Flaw(
            "schemas" if check == "moves" else check,
            f"{source} offers {show(move)}, which does not fit the Move type: {error}.",
            "Offer only moves of that type, within the limits that it sets.",
        ) from None
    if (reason := refusal(position, seat, read)) is not None:
        raise Flaw(
            check,
            f"{source} offers seat {seat} {show(move)}, which why_not() refuses: {reason}.",
            _AGREE if source == "legal()" else f"Have {source} offer legal moves only.",
        )
    return read


def refusal(position: TracedPosition, seat: int, move: Any) -> str | None:
    reason: object = position.game.why_not(position.state, seat, move)
    if reason is None or (isinstance(reason, str) and reason):
        return reason
    raise Flaw("moves", f"why_not() returned {reason!r} for {show(move)}.", _AGREE)


def _check_list(position: TracedPosition, seat: int, legal: Sequence[Any], rng: Random) -> None:
    seen = set()
    for move in some(legal, _MOST_LISTED, rng):
        if (read := check_offer(position, seat, move, "moves", "legal()")) != move:
            raise Flaw(
                "storage",
                f"A move from legal() changes on its way through JSON: {contrast(move, read)}.",
                "Make every field hold just what the Move type says: a tuple is not a list.",
            )
        if (json := encode_sorted(move)) in seen:
            raise Flaw("moves", f"legal() lists {show(move)} twice.", "List each move once.")
        seen.add(json)

"""A match, as one player sees it."""

import time
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, Self

from msgspec import Struct, field
from typing_extensions import TypeVar

from pencilpit_client.errors import PencilpitError
from pencilpit_client.shapes import MatchClock, RefusedAnswer, Result

View = TypeVar("View", default=Any)
Move = TypeVar("Move", default=Any)

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        """Before Python 3.12 the standard one takes a lock, for which all matches would queue."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, match: Any, owner: type | None = None) -> Any:
            if match is None:
                return self
            value = match.__dict__[self._compute.__name__] = self._compute(match)
            return value


class _Reads(Protocol):
    def prompt(self, match: "Match") -> str: ...

    def parse(self, match: "Match", text: str) -> Any: ...


class Match(Struct, Generic[View, Move], dict=True, kw_only=True):
    """The API's Match. The view and moves are plain JSON values.

    A bot that annotates its argument as `Match[View, Move]` gets them as those types.
    """

    id: str
    game: str
    status: str
    players: list[str | None]
    joined: list[bool]
    options: dict[str, Any]
    step: int
    to_move: list[int]
    seat: int | None
    turn: int | None
    view: View
    _listed: list[Any] | None = field(name="legal_moves")
    legal_count: int | None
    clock: MatchClock
    result: Result | None
    created_at: datetime | None = None
    rated: bool = False
    ladder: str | None = None
    versions: list[str | None] | None = None
    pair: int | None = None
    teams: list[int] | None = None
    roles: list[str] | None = None
    board: list[dict[str, Any]] | None = None
    refusals: tuple[RefusedAnswer, ...] = ()
    """The bot's earlier tries at this turn. See `retries`."""

    @cached_property
    def legal_moves(self) -> Sequence[Move]:
        """All of the seat's moves. Of a long list, only what is read is fetched."""
        if (fetch := self.__dict__.get("fetch")) is None:
            return self._listed or []
        moves: Sequence[Move] = fetch(self)
        return moves

    @cached_property
    def note(self) -> object:
        """Set it to give this turn's move a short note, which others see once the match is over."""
        return None

    @cached_property
    def retries(self) -> int:
        """Set it, up to 10, to be asked again so often in this turn if the move is refused.

        A `ParseError` that leaves `play` counts as a refusal. The clock runs on.
        """
        return 0

    def prompt(self) -> str:
        """For a language model: the rules, the history, the board, and how to answer."""
        return self._reads().prompt(self)

    def parse(self, text: str) -> Any:
        """The move in a chatty or fenced reply. Raises `ParseError`, which is fit to send back."""
        if self.turn is None:
            raise PencilpitError(f"It is not your turn in match {self.id}")
        return self._reads().parse(self, text or "")

    @property
    def seconds_left(self) -> float:
        """The time that is left for this move now, the bank included."""
        if self.seat is None:
            return 0.0
        now = time.monotonic()
        received: float = self.__dict__.get("received", now)
        return max(0.0, self.clock.left_ms[self.seat] / 1000 - (now - received))

    @property
    def role(self) -> str | None:
        """This seat's, in a game that names roles."""
        return self.roles[self.seat] if self.roles and self.seat is not None else None

    @property
    def outcome(self) -> Literal["win", "draw", "loss"] | None:
        """How it ended for this seat. None until then, if aborted, and for a spectator."""
        if self.seat is None or self.result is None or (payoffs := self.result.payoffs) is None:
            return None
        if len(payoffs) == 1 and self.result.forfeits:
            return "loss"
        if payoffs[self.seat] < (best := max(payoffs)):
            return "loss"
        teams = self.teams or range(len(payoffs))
        leading = {team for team, payoff in zip(teams, payoffs, strict=True) if payoff == best}
        return "win" if len(leading) == 1 else "draw"

    def _reads(self) -> _Reads:
        reads: _Reads | None = self.__dict__.get("reads")
        if reads is None:
            raise PencilpitError("Only a match given to `play`, or by a Client, knows its rules")
        return reads

    def _attach(
        self, fetch: Callable[[Self], Sequence[Any]], received: float, reads: _Reads | None = None
    ) -> Self:
        # Kept out of the fields, so that a Match encodes and compares as the API's own.
        self.__dict__ = {"fetch": fetch, "received": received, "reads": reads}
        return self


def has_forfeited(match: Match) -> bool:
    return any(each.seat == match.seat for each in match.result.forfeits) if match.result else False

"""All that a run leaves for the checker. Times are seconds on the monotonic clock."""

from typing import Any, Literal

from msgspec import Struct

Outcome = Literal["done", "refused", "unknown"]


class Request(Struct, kw_only=True, omit_defaults=True):
    """One attempt. Each move of a batch is logged as a request of its own."""

    kind: str
    player: str
    outcome: Outcome
    code: str = ""
    """The problem's code, or what became of the connection."""
    sent: float = 0
    answered: float = 0
    match: str = ""
    turn: int | None = None
    move: Any = None


class Told(Struct):
    """A result that a bot was shown."""

    player: str
    match: str
    result: dict
    as_news: bool = False


class Fault(Struct):
    kind: str
    began: float
    ended: float
    outage_of: list[str]
    """The games that nobody could play from `began` to `ended`."""
    recovery: float | None = 0
    """From when all was running again until every game had a new move and both servers were
    healthy, if that came."""


class Loop(Struct):
    """A rule that never returned."""

    match: str
    what: str
    seconds: float
    """Until every server that ran it had answered."""
    reasons: list[str | None]
    """Why the match had ended, as each of them then told."""
    logged: bool
    restarts: bool = False
    """Whether it was of the kind that only a new process cures."""


class Flood(Struct):
    """A greedy client's visit, with the seconds that a reply took."""

    bystander_before: float
    bystander_during: float
    greedy: float
    refused: int
    """Replies to the greedy that were not 200."""


class History(Struct):
    requests: list[Request] = []
    told: list[Told] = []
    faults: list[Fault] = []
    loops: list[Loop] = []
    floods: list[Flood] = []

    # What the API shows afterwards.
    records: dict[str, dict] = {}
    unfinished: list[str] = []
    ladders: list[dict] = []
    """Each with its `standings`, and a tournament with its `table` and its rounds as `drawn`."""
    tracebacks: int = 0
    """In the servers' logs, but for those of looping rules."""

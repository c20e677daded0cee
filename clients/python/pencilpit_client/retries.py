"""Asking a bot again, with the reason, after its answer was refused. Every host does it so."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from pencilpit_client.shapes import RefusedAnswer

MOST_RETRIES = 10

_LONGEST_ANSWER = 2000


class Retry(Struct, array_like=True, gc=False):
    """Goes with the answer of a bot that wants to try again if it is refused."""

    allowed: int
    """How often in this turn."""
    answer: str


def offer_to_retry(allowed: int, answer: str) -> Retry:
    """A long answer keeps its end, which is where a chatty one names its move."""
    if len(answer) > _LONGEST_ANSWER:
        answer = f"…{answer[-_LONGEST_ANSWER:]}"
    return Retry(max(0, min(allowed, MOST_RETRIES)), answer.encode(errors="replace").decode())


def grant_retry(refusals: list[RefusedAnswer], retry: Retry | None, reason: str) -> bool:
    """Whether the bot gets another try. If so, this refusal joins the turn's earlier ones."""
    if retry is None or len(refusals) >= min(retry.allowed, MOST_RETRIES):
        return False
    refusals.append(RefusedAnswer(retry.answer, reason.partition(" - at `$")[0]))
    return True


def with_refusals(line: bytes, refusals: list[RefusedAnswer], spent: float = 0) -> bytes:
    """A Match's JSON for the next try, `spent` seconds after it was written."""
    match: dict[str, Any] = msgspec.json.decode(line, type=dict[str, Raw])
    clock, seat = (msgspec.json.decode(match[name]) for name in ("clock", "seat"))
    clock["left_ms"][seat] = max(0, clock["left_ms"][seat] - int(spent * 1000))
    return msgspec.json.encode(match | {"clock": clock, "refusals": refusals})

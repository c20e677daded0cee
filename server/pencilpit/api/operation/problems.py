"""Errors, as RFC 9457 problem details."""

from typing import Annotated

from msgspec import Meta, Struct

from pencilpit.match.refusal import Refusal

MEDIA_TYPE = "application/problem+json"

KINDS: dict[str, tuple[int, str]] = {
    "invalid_request": (400, "The request is not JSON, or does not fit the schema"),
    "unauthorized": (401, "The token is missing or wrong"),
    "not_a_player": (403, "The caller is not one of the players"),
    "registration_closed": (403, "The registration key is missing or wrong"),
    "hosting_closed": (403, "The server hosts no bots, or not the caller's"),
    "not_found": (404, "There is no such thing"),
    "method_not_allowed": (405, "The path does not take this method"),
    "name_taken": (409, "The name is taken"),
    "not_your_turn": (409, "It is not the caller's turn"),
    "turn_already_played": (409, "Another move was played on that turn"),
    "stale_step": (409, "Someone has moved since that step"),
    "match_over": (409, "The match is over"),
    "match_not_over": (409, "The match is not over"),
    "match_full": (409, "The match has no open seat"),
    "ladder_closed": (409, "The ladder or duel starts no more matches"),
    "rules_changed": (409, "The match was played by another version of the game"),
    "too_large": (413, "The body is too large"),
    "illegal_move": (422, "The move is against the rules"),
    "invalid_setup": (422, "The options or players cannot go together"),
    "limit_reached": (429, "A limit is reached"),
    "internal_error": (500, "The server has a fault"),
    "unavailable": (503, "The server cannot answer now; the request may have taken effect"),
}
"""Each code's status and title."""

RETRIED_STATUSES = (429, 503)


class Problem(Struct):
    """What went wrong. Nothing was changed, except perhaps after a 503."""

    status: Annotated[int, Meta(description="The HTTP status.", examples=[422])]
    code: Annotated[
        str, Meta(description="Stable, for programs. More may be added.", examples=["illegal_move"])
    ]
    title: Annotated[str, Meta(description="The code in words.")]
    detail: Annotated[str, Meta(description="The cause, and what to change.")]


def problem(refusal: Refusal) -> Problem:
    status, title = KINDS[refusal.code]
    return Problem(status, refusal.code, title, refusal.detail)


def headers(refusal: Refusal) -> dict[str, str]:
    status, _ = KINDS[refusal.code]
    if status in RETRIED_STATUSES:
        return {"retry-after": str(refusal.retry_after)}
    return {"www-authenticate": "Bearer"} if status == 401 else {}

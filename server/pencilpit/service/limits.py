"""The limits on a player's matches, and when there will be room again."""

from math import ceil

from pencilpit.match.model import Match
from pencilpit.match.refusal import Refusal
from pencilpit.store import limits
from pencilpit.store.commit import Conflict, Limit
from pencilpit.store.game import GameStore

_LOOKED_AT = 64
_SWEEP_SECONDS = 0.25
"""A match ends a moment after its deadline."""


async def no_room(
    store: GameStore, player: str, allowed: dict[Limit, int], met: Conflict
) -> Refusal:
    """`met` is the one of the request's limits that stopped it."""
    assert met != "stale"
    if met == "max_invitations":
        what, cure = "matches waiting for others", "call one off"
    else:
        what, cure = "unfinished matches", "finish or resign one"
    waits = [await _seconds_until_room(store, player, *each) for each in allowed.items()]
    return Refusal(
        "limit_reached",
        f"You are at the limit of {allowed[met]} {what} ({met}) in {store.plugin.name}; {cure}",
        retry_after=ceil(max(waits) + _SWEEP_SECONDS),
    )


async def _seconds_until_room(store: GameStore, player: str, limit: Limit, most: int) -> float:
    """If nobody moves meanwhile. A list can be over its limit, since ladders add to it too."""
    must_end = await limits.count(store, limit, player) - most + 1
    if must_end <= 0:
        return 0
    matches = await limits.oldest_matches(store, limit, player, must_end + _LOOKED_AT)
    ends = sorted(map(_latest_end, matches))[:must_end]
    return max(0, store.uptime.seconds_until(max(ends, default=0)))


def _latest_end(match: Match) -> int:
    if match.deadline is None:
        return 0
    # With more than two seats, the others may play on, and run out of time one by one.
    left = len(match.players) - len(match.forfeits) if match.status == "playing" else 2
    clock = match.setup.clock
    return match.deadline + max(0, left - 2) * (clock.move_ms + clock.bank_ms)

"""Reading matches, and waiting for them to change."""

from collections.abc import Awaitable, Callable

from pencilpit.match.filters import MatchFilter
from pencilpit.match.model import Match
from pencilpit.match.position import GameError
from pencilpit.match.refusal import Refusal
from pencilpit.match.replay import at_step
from pencilpit.service.long_poll import LongPoll
from pencilpit.service.referee import Referee, look, no_such_match
from pencilpit.store import lists
from pencilpit.store.game import GameStore
from pencilpit.store.search import Unreadable


class Matches:
    def __init__(self, store: GameStore, referee: Referee) -> None:
        self._store = store
        self._referee = referee

    async def get(self, match_id: str) -> Match:
        (match,) = await self._store.load([match_id])
        if match is None:
            raise no_such_match(self._store, match_id)
        if self._referee.is_unreadable(match):
            return await self._referee.apply(match_id, look)
        return match

    async def page(
        self, wanted: MatchFilter, before: str | None, limit: int, unreadable: Unreadable
    ) -> tuple[list[Match], str | None]:
        """The newest matches with an id below `before`, and the `before` of the next page."""
        return await lists.find(self._store, wanted, before, limit, unreadable)

    async def wait_for(
        self,
        match_id: str,
        first: Callable[[], Awaitable[Match]],
        is_ready: Callable[[Match], bool],
        long_poll: LongPoll,
    ) -> Match:
        """Run `first`, then wait until the match is ready or over, or the long poll ends."""
        with self._store.topics.watch(match_id) as watch:
            match = await first()
            while match.ending is None and not is_ready(match) and await long_poll.wait(watch):
                # What this process committed is in the cache, so that costs no read.
                known = None if watch.from_afar else self._store.cache.get(match_id)
                watch.clear()
                if known is None or known.revision < match.revision:
                    known = await self.get(match_id)
                match = known
        return match

    def require_ended(self, match: Match) -> Match:
        if match.ending is None:
            detail = f"Match {match.setup.id} is not over, and this would show its secrets"
            raise Refusal("match_not_over", detail)
        return match

    def at_step(self, ended: Match, step: int, turn_of: int | None = None) -> Match:
        """An ended match as it was at this step, if the rules are still the same."""
        plugin, setup = self._store.plugin, ended.setup
        if step > ended.step:
            raise Refusal("not_found", f"Match {setup.id} ended at step {ended.step}, not {step}")
        changed = f"Match {setup.id} was played by other rules (version {setup.game_version})"
        if setup.game_version != plugin.version:
            raise Refusal("rules_changed", f"{changed}; only its end and its record can be shown")
        try:
            return at_step(ended, plugin, step, turn_of)
        except GameError as error:
            raise Refusal("rules_changed", f"{changed}, and does not replay: {error}") from None

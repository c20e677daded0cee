"""Ending a match from outside a server's referee, with no call into its game's rules."""

from collections.abc import Collection

from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import quote
from pencilpit.match.advance import abort
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.counting import counted_commit, groups_ended_by
from pencilpit.store.connection import Connection
from pencilpit.store.game import GameStore
from pencilpit.store.wakeups import Subscription


async def abort_without_rules(
    connection: Connection, prefix: str, plugins: Collection[Plugin], match_id: str, reason: str
) -> Plugin:
    """Returns whichever of the games has the match. A repeat is harmless.

    Only the rules could give the last views, so the match keeps none.
    """
    subscription = Subscription(connection, prefix)
    for plugin in plugins:
        store = GameStore(connection, subscription, prefix, plugin)
        # No player calls this process, so that it has just started is no reason to stop clocks.
        store.uptime.after_outage = False
        if await _abort(store, match_id, reason):
            return plugin
    names = ", ".join(plugin.name for plugin in plugins)
    raise Refusal("not_found", f"There is no match {quote(match_id)} in any of {names}")


async def _abort(store: GameStore, match_id: str, reason: str) -> bool:
    while True:
        (match,) = await store.read([match_id], with_positions=False)
        if match is None:
            return False
        if match.ending is not None:
            if match.ending.reason == reason:
                return True
            detail = f"Match {match_id} is already over ({match.ending.reason}), and stays as it is"
            raise Refusal("match_over", detail)
        changes = [(match, abort(match, reason))]
        commit = counted_commit(store, changes, await groups_ended_by(store, changes))
        if await store.commit([commit]) == [None]:
            return True

"""What a script that writes makes sure of before it starts.

That it has every right, since Lua does not roll back. And that this Redis still has the history
that the caller knows: a replica that takes over can lack the last writes, so a match can reach a
cached revision again by other moves.
"""

from functools import cache

from pencilpit.store import rights
from pencilpit.store.keys import PLAYERS_TAG
from pencilpit.store.scripts import Script

REFUSED = "REFUSED"
"""Starts the error that lists the missing rights, with commas between."""
NEW_HISTORY = "NEWHISTORY"
"""Starts the error that gives the replication id, which a promotion or a restart changes."""

_GUARD = f"""do
local known, channel = table.remove(ARGV), table.remove(ARGV)
local key, channel = KEYS[1] .. ':any', channel ~= '' and channel
{rights.lua_finding_refused(rights.FOR_SCRIPTS)}
if #refused > 0 then return redis.error_reply('{REFUSED} ' .. table.concat(refused, ',')) end
local history = redis.call('INFO', 'replication'):match('master_replid:(%w+)') or 'untold'
if history ~= known then return redis.error_reply('{NEW_HISTORY} ' .. history) end
end
""".replace("\n", " ")


@cache
def guarded(script: Script) -> Script:
    """It takes two more arguments: its `channel_beside`, and the replication id last seen."""
    return script.after(_GUARD)


def channel_beside(key: str, database: int) -> str:
    """The wake channel of the game that a key belongs to, if it does."""
    base, brace, _ = key.partition("}")
    return f"{base}}}:wake:{database}" if brace and not base.endswith(PLAYERS_TAG) else ""

"""What the server's Redis user must be allowed."""

RULE = (
    "~{prefix}:* &{prefix}:* +@read +@write +@connection +@pubsub +@scripting -@dangerous "
    "+info +time +keys +config|get +cluster|slots"
)
"""An ACL rule that is enough for `serve` and `admin`. docs/operating.md gives it too."""

# Each is a command with enough arguments for Redis to judge it.
FOR_SCRIPTS = (
    "APPEND key _",
    "COPY key key",
    "DEL key",
    "EXISTS key",
    "EXPIRE key _",
    "GET key",
    "GETRANGE key _ _",
    "HDEL key _",
    "HGET key _",
    "HGETALL key",
    "HINCRBY key _ _",
    "HKEYS key",
    "HMGET key _",
    "HSCAN key _",
    "HSET key _ _",
    "HSETNX key _ _",
    "HVALS key",
    "INCR key",
    "INFO",
    "LLEN key",
    "LPUSH key _",
    "LRANGE key _ _",
    "LTRIM key _ _",
    "MGET key",
    "MSET key _",
    "PEXPIRE key _",
    "PTTL key",
    "RPOP key",
    "RPUSH key _",
    "SADD key _",
    "SCARD key",
    "SET key _",
    "SETRANGE key _ _",
    "SMEMBERS key",
    "SRANDMEMBER key",
    "SREM key _",
    "TIME",
    "UNLINK key",
    "ZADD key _ _",
    "ZCARD key",
    "ZCOUNT key _ _",
    "ZLEXCOUNT key _ _",
    "ZRANGE key _ _",
    "ZREM key _",
    "ZREMRANGEBYLEX key _ _",
    "ZSCORE key _",
    "SPUBLISH channel _",
    "SSUBSCRIBE channel",
)
"""All that play needs. A script that writes checks these first, as Lua does not roll back."""

_FOR_OPENING = ("PUBSUB SHARDCHANNELS", "SCAN _", "SETNX key _")
FOR_STARTING = (*FOR_SCRIPTS, *_FOR_OPENING, "EVAL _ 0", "EVALSHA _ 0", "PING")
FOR_A_CLUSTER = ("ASKING", "CLUSTER SLOTS", "COMMAND")


def lua_finding_refused(commands: tuple[str, ...]) -> str:
    """Lua that lists in `refused` those of these that are not allowed on `key` and `channel`."""
    lines = ["local refused, may = {}, redis.acl_check_cmd"]
    for command in commands:
        words = command.split()
        arguments = ", ".join(each if each in ("key", "channel") else f"'{each}'" for each in words)
        applies = "channel and " if "channel" in words else ""
        note = f"table.insert(refused, '{command}')"
        lines.append(f"if {applies}not may({arguments}) then {note} end")
    return " ".join(lines)


def in_words(refused: list[str], prefix: str | None = None) -> str:
    """Redis does not say whether it minds a command or its key, but the pattern does."""
    names, under = [], f"{prefix}:*" if prefix else "under the prefix"
    for kind in ("key", "channel"):
        of_kind = [each for each in FOR_STARTING if kind in each.split()]
        if {*refused} >= {*of_kind} & {*FOR_SCRIPTS}:
            names.append(f"the {kind}s {under}")
            refused = [each for each in refused if each not in of_kind]
    commands = [" ".join(filter(str.isupper, each.split())) for each in refused]
    return ", ".join(names + commands)

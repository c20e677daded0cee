"""Enters every match in the indexes, which format 1 lacks.

It also mends the label of a solo match that was forfeited: format 1 called that a win.
"""

from collections import defaultdict
from collections.abc import Iterator

from pencilpit.match.model import Match
from pencilpit.store import codec
from pencilpit.store.labels import id_of, listings
from pencilpit.store.migrations.migration import Command, GameData, Migration, Step

MATCHES_A_STEP = 500
_LINES_A_COMMAND = 1000


def _steps(game: GameData, cursor: str) -> Iterator[Step]:
    """The cursor is a list's number and its last label done. Every match is in one of the lists."""
    keys, redis = game.keys, game.redis
    lists = (keys.live, keys.ended_casual, keys.ended_ladder, keys.spared)
    sizes = [redis.zcard(key) for key in lists]
    first, _, last = (cursor or "0:").partition(":")
    for number in range(int(first), len(lists)):
        key = lists[number]
        while labels := redis.zrangebylex(key, f"({last}", "+", 0, MATCHES_A_STEP):
            last = labels[-1].decode()
            stored = redis.mget([keys.match(id_of(label.decode())) for label in labels])
            matches = [
                match for data in stored if data and (match := codec.decode(None, data, b""))
            ]
            done = sum(sizes[:number]) + redis.zlexcount(key, "-", f"[{last}")
            yield Step(f"{number}:{last}", list(_relisting(game, matches)), done, sum(sizes))
        last = ""


def _relisting(game: GameData, matches: list[Match]) -> Iterator[Command]:
    lines = defaultdict[str, list[str]](list)
    for match in matches:
        if len(match.players) == 1 and match.ending and (player := match.players[0]):
            yield "ZREMRANGEBYLEX", game.keys.ended_of(player), *_range_of(match.setup.id)
        # Not the first, which it is in already, unless it was spared and must stay out.
        for key, line in listings(game.keys, match)[1:]:
            lines[key] += "0", line
    for key, arguments in lines.items():
        for start in range(0, len(arguments), 2 * _LINES_A_COMMAND):
            yield "ZADD", key, *arguments[start : start + 2 * _LINES_A_COMMAND]


def _range_of(match_id: str) -> tuple[str, str]:
    return f"[{match_id}|", f"({match_id}}}"


MATCH_INDEXES = Migration("match-indexes", _steps)

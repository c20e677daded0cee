"""What a live match takes of Redis's memory, and of a server's."""

from redis import Redis

from benchmarks.speed import servers
from benchmarks.speed.figures import Figure, Findings
from benchmarks.speed.wire import Table
from pencilpit.store.embedded.process import EmbeddedRedis

_GAME = "/v1/games/bulls-and-cows"
_TABLES = 40
_EACH = 250
_MOVES = [{"type": "secret", "code": "6789"}] + [{"type": "guess", "code": "0123"}] * 2


def memory(findings: Findings, rounds: int, seconds: float) -> None:
    in_redis, in_server = zip(*(_round() for _ in range(rounds)), strict=True)
    findings.details |= {
        "a half-played match in Redis, bytes": Figure.of(in_redis),
        "  and in the server's cache": Figure.of(in_server),
    }


def _round() -> tuple[float, float]:
    with (
        servers.pencilpit() as server,
        EmbeddedRedis(server.folder) as embedded,
        Redis.from_url(embedded.url) as redis,
    ):

        def used() -> tuple[int, int]:
            return redis.info("memory")["used_memory"], server.process.memory_info().rss

        _half_play(server.url, "warm-up")
        before = used()
        for table in range(_TABLES):
            _half_play(server.url, f"table{table}")
        in_redis, in_server = (b - a for a, b in zip(before, used(), strict=True))
    return in_redis / (_TABLES * _EACH), in_server / (_TABLES * _EACH)


def _half_play(url: str, name: str) -> None:
    table = Table(url, _GAME, name)
    ids = [table.start_match() for _ in range(_EACH)]
    for turn, move in enumerate(_MOVES):
        for seat in table.seats:
            moves = [{"match": match, "turn": turn, "move": move} for match in ids]
            if refused := seat.call("POST", f"{_GAME}/turns?limit=1", {"moves": moves})["refused"]:
                raise RuntimeError(f"a move was refused: {refused[0]}")
    for seat in table.seats:
        seat.close()

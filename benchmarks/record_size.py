"""The bytes of Redis memory that an ended ladder match takes, with its lines in lists and indexes.

python -m benchmarks.record_size
"""

import tempfile
from pathlib import Path

from redis import Redis

from pencilpit.store.embedded.process import EmbeddedRedis
from tests.api.ladders.bots import Ladder, ok
from tests.servers import Server

MATCHES = 300
PLAYERS = {
    "bulls-and-cows": ["house-consistent", "house-solver"],
    "ghost": ["house-speller", "house-random"],
    "gomoku": ["house-builder", "house-random"],
    "mastermind": ["house-consistent", "house-solver"],
    "pitfall": ["house-racer", "house-random"],
}


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        EmbeddedRedis(Path(folder) / "redis") as embedded,
        Redis.from_url(embedded.url) as redis,
        Server(Path(folder) / "server", "--redis-url", embedded.url, house=True) as server,
    ):
        owner = server.player()
        print("game            moves a match  bytes a match")
        for game, players in PLAYERS.items():
            body = {"name": "size", "players": players, "max_matches": MATCHES}
            ok(owner.post(f"/v1/games/{game}/ladders", json=body), 201)
            ladder = Ladder(owner, "size", f"/v1/games/{game}")
            while ladder.get(wait=30)["status"] != "finished":
                pass
            moves = sum(len(record["moves"]) for record in ladder.records())
            size = sum(
                redis.memory_usage(key, samples=0)
                for kind in ("match:*", "ended*", "index*")
                for key in redis.scan_iter(f"*{{{game}}}:{kind}")
            )
            print(f"{game:14}  {moves / MATCHES:13.0f}  {size / MATCHES:13.0f}", flush=True)


if __name__ == "__main__":
    main()

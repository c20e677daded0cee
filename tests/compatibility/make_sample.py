"""Makes a sample of the present format, beside the earlier ones: `make sample-data`.

A release must open what earlier ones wrote, so mend a failing test in the server, never here.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from pencilpit.store.keys import FORMAT
from tests.api.play import BULLS, begin, guess, guessing, invite, ok, send, url_of
from tests.cli.admin import admin
from tests.compatibility import contests
from tests.compatibility.random_play import SLOW, lasting, play
from tests.compatibility.sample import Sample
from tests.hosting.runner.runners import KEY
from tests.redis_server import RedisServer
from tests.servers import Server, eventually

SAMPLE = Sample(FORMAT)
NOUGHTS = "/v1/games/tic-tac-toe"
LADDER = f"{NOUGHTS}/ladders/league"


def main():
    if SAMPLE.folder.exists() or SAMPLE.said_file.exists():
        sys.exit(f"{SAMPLE.folder} exists, and a sample is never overwritten")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        with RedisServer(folder / "redis", **{"aof-use-rdb-preamble": "no"}) as redis:
            with Server(folder, "--redis-url", redis.url, "--runner-key", KEY) as server:
                names = ("dee", "ada", "Bob", "cy", "eve", "fay")
                players = {name: register(server, name) for name in names}
                _, *five = players.values()
                ada, bob, cy, *_ = five
                admin("disable", "dee", "--redis-url", redis.url)
                unfinished = [guessing(ada, bob), *half_play_each_game(five)]
                paths = [*end_some(ada, bob), invite(BULLS, ada, cy), *rate(ada, bob), *unfinished]
                paths += contests.begin_all(server, five)
                asked = [(ada, path) for path in paths] + [(bob, path) for path in unfinished]
                asked += [(each, "/v1/me") for each in players.values()]
                replies = [[who.name, path, lasting(who.get(path).json())] for who, path in asked]
                refused = [(name, path) for name, path, reply in replies if "detail" in reply]
                assert refused == [("dee", "/v1/me")], refused
            keep(redis)
            no_lock = shutil.ignore_patterns(".*")
            shutil.copytree(server.data / "bundles", SAMPLE.folder / "bundles", ignore=no_lock)
            admin("backup", SAMPLE.backup, "--redis-url", redis.url, "--data", server.data)
            with Server(folder, "--redis-url", redis.url) as server:
                seats = [server.client(each.name, each.token) for each in five]
                sequel = [move for url in unfinished for move in play(url, seats, 2)]
    tokens = {name: player.token for name, player in players.items()}
    parts = {"tokens": [tokens], "replies": replies, "sequel": sequel}
    # A line for each reply, so that a change shows as one.
    lines = {name: ",\n".join(map(json.dumps, rows)) for name, rows in parts.items()}
    text = '{{"tokens": {tokens},\n"replies": [\n{replies}\n],\n"sequel": [\n{sequel}\n]}}\n'
    SAMPLE.said_file.write_text(text.format(**lines))


def register(server, name):
    return server.client(**ok(server.public.post("/v1/players", json={"name": name}), 201))


def half_play_each_game(players):
    for game in ok(players[0].get("/v1/games"))["items"]:
        seats = players[: min(game["seats"], key=lambda count: abs(count - 2))]
        url = begin(f"/v1/games/{game['name']}", *seats)
        play(url, seats, 2)
        yield url


def end_some(ada, bob):
    won, resigned = guessing(ada, bob), guessing(bob, ada)
    ok(send(ada, won, 1, guess("8045")))
    ok(send(bob, won, 1, guess("1243")))
    ok(bob.post(f"{resigned}/resign"))
    called_off = invite(BULLS, ada, None)
    ok(ada.post(f"{called_off}/resign"))
    paths = [url + route for url in (won, resigned) for route in ("", "?at=1&seat=1", "/record")]
    return [*paths, called_off, f"{BULLS}/matches?player=bob&legal=false"]


def rate(ada, bob):
    """A ladder of eight matches and a duel of four, each with its last two under way."""
    seats = {each.name: each for each in (ada, bob)}

    def play_all_but_two(ladder, matches):
        def turns():
            for each in seats.values():
                ok(each.get(f"{NOUGHTS}/turns", params={"ladder": ladder}))
            query = {"ladder": ladder, "status": "playing"}
            running = ok(ada.get(f"{NOUGHTS}/matches", params=query))["items"]
            return len(running) == 2 and running

        for left in reversed(range(matches // 2)):
            for match in eventually(turns):
                play(url_of(match), [seats[name] for name in match["players"]], 9 if left else 1)

    terms = {"name": "league", "clock": SLOW, "max_matches": 8}
    ok(ada.post(f"{NOUGHTS}/ladders", json=terms), 201)
    for player in seats.values():
        ok(player.put(f"{LADDER}/entry", json={"version": "v1", "concurrency": 2}))
    play_all_but_two("league", 8)

    terms = {"players": list(seats), "clock": SLOW, "max_matches": 4, "concurrency": 2}
    duel = ok(ada.post(f"{NOUGHTS}/duels", json=terms), 201)
    path = f"{NOUGHTS}/duels/{duel['id']}"
    ok(bob.post(f"{path}/accept"))
    play_all_but_two(duel["ladder"], 4)
    eventually(lambda: ok(ada.get(path))["pairs"] == 1)
    eventually(lambda: ok(ada.get(f"{LADDER}/standings"))["items"][0]["matches"] == 6)
    return [path, LADDER, f"{LADDER}/standings", f"{LADDER}/head-to-head", f"{LADDER}/entries"]


def keep(redis):
    redis.call("BGREWRITEAOF")
    eventually(lambda: not redis.call("INFO")["aof_rewrite_in_progress"])
    eventually(lambda: len(list(redis.folder.glob("appendonlydir/*.aof"))) == 2)
    shutil.copytree(redis.folder / "appendonlydir", SAMPLE.folder / "appendonlydir")


if __name__ == "__main__":
    main()

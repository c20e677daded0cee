import time

from tests.api.ladders.bots import NIM, Ladder, erratic, hopeless, ok, perfect, refused
from tests.servers import eventually, unique


def test_house_bots_settle_once_a_game_is_entered_and_then_play_only_visitors(
    start_server, outside_plugins, redis_url, redis
):
    flags = ["--redis-url", redis_url, "--redis-prefix", "idle", "--house-matches", 2]
    server = start_server(*flags, env=outside_plugins, house=True)
    main = Ladder(server.public, "main")
    eventually(lambda: len(main.standings()) == 2)
    assert main.get(wait=0.5, after=0)["started"] == 0
    visitor = server.player()
    main.enter(visitor, max_matches=6)
    eventually(lambda: main.get()["ended"] == 2)
    assert Ladder(server.public, "main", "/v1/games/gomoku").get()["started"] == 0
    rows = main.standings(active=True)
    assert {name: row["matches"] for name, row in rows.items()} == dict.fromkeys(rows, 2)
    assert rows["house-random"]["rating"] == 1500

    def stored():
        return {key: redis.dump(key) for key in redis.scan_iter("idle:*{nim}*")}

    before = stored()
    time.sleep(1.2)
    assert stored() == before
    with main.playing((visitor, erratic)):
        eventually(lambda: main.standings()[visitor.name]["matches"] == 6)
    assert main.get()["started"] == 8


def test_trimming_a_full_redis_spares_an_active_entrys_newest_losses_and_the_standings(
    start_server, outside_plugins, redis_url, redis
):
    flags = ["--redis-url", redis_url, "--redis-prefix", "trim"]
    server = start_server(*flags, env=outside_plugins)
    ada, bob = server.player(), server.player()
    losing, winning = Ladder.open(ada, max_matches=30), Ladder.open(ada, max_matches=4)
    losing.play_out((ada, perfect), (bob, hopeless))
    winning.play_out((ada, hopeless), (bob, perfect))

    def kept():
        return losing.matches(player=bob.name, outcome="loss")

    server.stop()
    server.flags += ["--keep-ladder-records=4", "--keep-losses=5"]
    redis.config_set("maxmemory", 1)
    try:
        server.start()
        eventually(lambda: len(kept()) == 5)
    finally:
        redis.config_set("maxmemory", 0)
    assert sorted(match["pair"] for match in kept()) == [12, 13, 13, 14, 14]
    assert [record["id"] for record in losing.records()] == [match["id"] for match in kept()]
    assert losing.standings()[bob.name]["losses"] == 30
    assert len(winning.records()) == 4

    (seen,) = redis.scan_iter(f"trim:*:{losing.name}:seen")
    redis.zincrby(seen, -25 * 3600 * 1000, f"{bob.name}|1")
    eventually(lambda: not kept())
    assert len(list(redis.scan_iter("trim:*:match:*"))) == 4


def test_a_player_may_have_only_so_many_ladders_and_duels_open(twins):
    ada, bob = twins[0].player(), twins[0].player()
    first, _ = Ladder.open(ada), Ladder.open(ada)
    duel = {"players": [ada.name, bob.name]}
    ok(ada.post(f"{NIM}/duels", json=duel), 201)
    for route, body in (("ladders", {"name": unique("more")}), ("duels", duel)):
        reply = ada.post(f"{NIM}/{route}", json=body)
        assert "max_open_ladders" in refused(reply, 429, "limit_reached")
        assert int(reply.headers["retry-after"]) > 0
    ok(ada.post(f"{NIM}/ladders", json={"name": first.name, "options": {"size": 3}}), 201)
    Ladder.open(bob)
    ok(ada.post(f"{first.path}/close"))
    Ladder.open(ada, max_matches=1).play_out((ada, perfect), (bob, perfect))
    Ladder.open(ada)


def test_a_player_may_enter_only_so_many_versions(twins):
    ada = twins[0].player()
    ladder = Ladder.open(ada)
    for version in ("1", "2", "1"):
        ladder.enter(ada, version=version)
    reply = ada.put(f"{ladder.path}/entry", json={"version": "3"})
    assert "max_versions" in refused(reply, 429, "limit_reached")
    assert [entry["version"] for entry in ladder.entries(ada)] == ["2", "1"]

"""Many entries at once, and the limit on a player's open matches."""

from concurrent.futures import ThreadPoolExecutor

from tests.api.ladders.bots import NIM, Ladder, ok, perfect, silent
from tests.api.ladders.conftest import STRICT
from tests.servers import eventually

LIMIT = STRICT["max-open-matches"]


def test_entries_that_arrive_together_on_two_servers_each_get_their_own_place(twins):
    players = [twins[n % 2].player() for n in range(12)]
    ladder = Ladder.open(players[0])
    wanted = [(player, version) for player in players for version in "abc"]

    def enter(each):
        return each[0].put(f"{ladder.path}/entry", json={"version": each[1]}).status_code

    with ThreadPoolExecutor(len(wanted)) as pool:
        statuses = list(pool.map(enter, wanted))
    entered = {(p.name, v) for (p, v), code in zip(wanted, statuses, strict=True) if code == 200}
    assert sorted(statuses) == [200] * 24 + [429] * 12
    assert {(r["player"], r["version"]) for r in ladder.get("/standings")["items"]} == entered


def test_a_player_is_paired_only_up_to_its_limit_over_all_of_its_ladders(twins):
    ada, bob = (server.player() for server in twins)
    first, second = Ladder.open(ada), Ladder.open(ada, max_matches=4)
    for ladder in (first, second):
        for player in (ada, bob):
            assert ladder.enter(player, concurrency=1024)["concurrency"] == 1024
    with first.playing((ada, silent), (bob, silent)):
        eventually(lambda: first.get()["running"] == LIMIT)
        with second.playing((ada, perfect), (bob, perfect)):
            eventually(lambda: "2 entries at the limit" in (second.get()["waiting_for"] or ""))
            assert (first.get()["started"], second.get()["started"]) == (LIMIT, 0)
            ok(ada.post(f"{NIM}/ladders/{first.name}/abort"))
            assert second.finished()["aborted"] == 0


def test_a_scheduler_that_has_lost_its_place_in_the_log_reads_the_ladder_afresh(twins, redis):
    ada, bob = (server.player() for server in twins)
    ladder = Ladder.open(ada)
    for player in (ada, bob):
        ladder.enter(player, concurrency=2)
    with ladder.playing((ada, perfect), (bob, perfect)):
        eventually(lambda: ladder.get()["ended"] > 10)
        (log,) = redis.scan_iter(f"*:ladder:{ladder.name}:changes")
        redis.hincrby(log.partition(b"ladder:")[0] + b"news-dropped", log, 1_000_000)
        before = ladder.get()["ended"]
        eventually(lambda: ladder.get()["ended"] > before + 10)
        assert ladder.get()["running"] <= 2

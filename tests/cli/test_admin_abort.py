from concurrent.futures import ThreadPoolExecutor

from tests.api.ladders.bots import Ladder
from tests.cli.admin import admin, admin_refusal
from tests.faults.tables import Table
from tests.faults.test_looping_rules import PLUGIN, looping
from tests.servers import eventually, install_plugins


def test_a_ladder_counts_an_aborted_match_and_its_waiting_player_hears(
    server, outside_plugins, ada, bob
):
    ladder = Ladder.open(ada, max_matches=2, clock={"move_ms": 600_000})
    for player in (ada, bob):
        ladder.enter(player, concurrency=2)
    eventually(lambda: [ladder.ask(ada), ladder.ask(bob)] and len(ladder.matches()) == 2)
    with ThreadPoolExecutor() as pool:
        for match in ladder.matches():
            path = f"{ladder.game}/matches/{match['id']}"
            waiting = pool.submit(ada.get, path, params={"wait": 60, "after": 0})
            admin("abort", f" {match['id'].upper()} ", "--data", server.data, env=outside_plugins)
            result = waiting.result(timeout=30).json()["result"]
            assert (result["reason"], result["payoffs"]) == ("aborted", None)
    ladder.finished()


def test_an_unknown_or_finished_match_is_refused(server, outside_plugins, ada, bob):
    table = Table(ada, bob)
    table.resign()
    for match_id, cause in (("0abc", 'no match "0abc"'), (table.id, "already over (resigned)")):
        assert cause in admin_refusal("abort", match_id, "--data", server.data, env=outside_plugins)
    assert table.get()["result"]["payoffs"] == [-1, 1]


def test_it_needs_no_server_and_runs_no_rule(start_server, tmp_path):
    server = start_server(env=install_plugins(tmp_path / "sound", looping=PLUGIN))
    table = looping(server.player(), server.player())
    server.stop()
    fatal = (
        PLUGIN.read_text()
        + "\nLooping.status = Looping.view = lambda *_: __import__('os')._exit(9)"
    )
    env = install_plugins(tmp_path / "fatal", looping=fatal)
    for _ in range(2):
        admin("abort", table.id, "--data", server.data, env=env)
    server.start()
    assert table.get()["result"]["reason"] == "aborted"

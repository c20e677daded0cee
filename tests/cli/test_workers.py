"""Workers, and separate servers on one Redis, are interchangeable."""

import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from operator import sub

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.servers import PATIENCE, Server, environment, eventually

NIM = "/v1/games/nim"


def running(server, module):
    children = psutil.Process(server.process.pid).children()
    return [each for each in children if is_alive(each) and module in each.cmdline()]


def workers(server):
    return running(server, "pencilpit.runtime.worker")


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def answered_by(server, reply):
    """The id of the worker at the other end of a reply's connection."""
    near_end = reply.extensions["network_stream"].get_extra_info("client_addr")
    (worker,) = (w for w in workers(server) if near_end in [c.raddr for c in w.net_connections()])
    return worker.pid


def client_at(server, worker, player=None):
    """A client whose one connection goes to this worker."""

    def attempt():
        client = server.client(*([player.name, player.token] if player else []))
        return answered_by(server, client.get("/health")) == worker.pid and client

    return eventually(attempt)


@pytest.fixture(scope="module")
def farm(tmp_path_factory, outside_plugins):
    folder = tmp_path_factory.mktemp("farm")
    with Server(folder, "--workers", 2, env=outside_plugins, house=True) as server:
        yield server


@pytest.fixture(scope="module")
def everywhere(farm, tmp_path_factory, outside_plugins):
    """Gives a player's client for each of two workers, and for a separate server."""
    folder = tmp_path_factory.mktemp("neighbour")
    with Server(folder, "--data", farm.data, env=outside_plugins) as neighbour:
        yield lambda player: [
            *(client_at(farm, worker, player) for worker in workers(farm)),
            neighbour.client(player.name, player.token),
        ]


def start_match(ada, bob):
    match = ada.post(f"{NIM}/matches", json={"players": [ada.name, bob.name]}).json()
    path = f"{NIM}/matches/{match['id']}"
    assert bob.post(f"{path}/join").status_code == 200
    return path


def take(client, path, turn, count=1):
    reply = client.post(
        f"{path}/moves", json={"turn": turn, "move": {"type": "take", "count": count}}
    )
    assert reply.status_code == 200, reply.text
    return reply.json()


def metric(client, name, **labels):
    families = text_string_to_metric_families(client.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def test_workers_share_one_redis_and_one_process_of_house_bots(farm):
    assert len(workers(farm)) == 2
    assert len(running(farm, "pencilpit.house")) == 1
    assert not any(worker.children() for worker in workers(farm))
    ada = farm.player()
    match = ada.post(f"{NIM}/matches", json={"players": ["house-random", ada.name]}).json()
    assert ada.get(f"{NIM}/matches/{match['id']}?wait=60").json()["step"] == 1
    ada.post(f"{NIM}/matches/{match['id']}/resign")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, an idle worker takes them")
def test_connections_are_spread_over_the_workers(farm):
    def connections(worker):
        return sum(
            bool(each.raddr) and each.laddr.port == farm.port
            for each in worker.net_connections("tcp")
        )

    opened = [socket.create_connection(("127.0.0.1", farm.port)) for _ in range(200)]
    eventually(lambda: sum(map(connections, workers(farm))) >= 200)
    assert min(map(connections, workers(farm))) > 50
    for each in opened:
        each.close()


def test_any_process_serves_any_move_of_a_match(farm, everywhere):
    seats = [everywhere(farm.player()), everywhere(farm.player())]
    path = start_match(seats[0][0], seats[1][1])
    for step in range(21):
        match = take(seats[step % 2][step % 3], path, step // 2)
        assert match["step"] == step + 1
    assert [client.get(path).json()["result"]["payoffs"] for client in seats[1]] == [[1, -1]] * 3


def test_a_move_in_one_process_wakes_those_who_wait_in_another(farm, everywhere):
    adas, bobs = everywhere(farm.player()), everywhere(farm.player())
    with ThreadPoolExecutor() as pool:
        for here, there in permutations(range(3), 2):
            path = start_match(adas[here], bobs[there])
            route = path if here < there else f"{NIM}/turns"
            waiting = pool.submit(bobs[there].get, f"{route}?wait=60")
            time.sleep(0.1)  # Usually enough for it to be waiting; if not, it is answered at once.
            take(adas[here], path, 0)
            reply = waiting.result(timeout=30).json()
            assert (reply if route == path else reply["turns"][0])["turn"] == 0
            bobs[there].post(f"{path}/resign")


def test_a_replaced_token_stops_working_everywhere_within_a_second(farm, everywhere):
    old = everywhere(farm.player())
    new = farm.client(**old[0].post("/v1/me/token").json())
    assert [client.get("/v1/me").status_code for client in old] == [200] * 3
    assert new.get("/v1/me").status_code == 200
    time.sleep(1)
    assert [client.get("/v1/me").status_code for client in old] == [401] * 3


def test_each_worker_reports_the_metrics_of_all_and_a_separate_server_its_own(farm, everywhere):
    def figures(client):
        moves = {"operation": "move", "game": "nim", "status": "200"}
        return [
            metric(client, "pencilpit_moves_total", game="nim"),
            metric(client, "pencilpit_request_seconds_count", **moves),
            metric(client, "pencilpit_matches_ended_total", game="nim", reason="resigned"),
            metric(client, "pencilpit_live_matches", game="nim"),
        ]

    def growth():
        return [list(map(sub, figures(ada), old)) for ada, old in zip(adas, before, strict=True)]

    adas, bobs = everywhere(farm.player()), everywhere(farm.player())
    before = [figures(ada) for ada in adas]
    path = start_match(adas[0], bobs[0])
    take(adas[0], path, 0)
    take(bobs[1], path, 0)
    take(bobs[1], path, 0)  # A request, but no move.
    take(adas[2], path, 1)
    bobs[1].get("/health")  # Counting follows the reply, and precedes that worker's next one.
    assert growth() == [[2, 3, 0, 1], [2, 3, 0, 1], [1, 1, 0, 1]]
    bobs[1].post(f"{path}/resign")
    assert growth() == [[2, 3, 1, 0], [2, 3, 1, 0], [1, 1, 0, 0]]
    assert [metric(ada, "pencilpit_workers") for ada in adas] == [2, 2, 1]
    assert metric(adas[0], "pencilpit_redis_up") == 1


@pytest.mark.parametrize("count", ["1", "2"])
def test_another_server_cannot_take_the_workers_port(farm, tmp_path, count):
    command = [*farm.command, "serve", "--port", str(farm.port), "--workers", count]
    other = subprocess.run(
        command, cwd=tmp_path, env=environment(), capture_output=True, text=True, timeout=PATIENCE
    )
    assert other.returncode == 1
    assert f"Port {farm.port} is in use" in other.stderr


def test_a_dead_worker_is_replaced_while_the_other_serves(farm):
    def counted(client):
        return metric(client, "pencilpit_request_seconds_count", operation="get_game", game="ghost")

    victim, survivor = workers(farm)
    doomed = client_at(farm, victim)
    assert doomed.get("/v1/games/ghost").status_code == 200
    assert counted(doomed) == 1  # Counting follows the reply, and the kill must follow both.
    victim.kill()
    eventually(lambda: not psutil.pid_exists(victim.pid))
    assert [farm.client().get("/health").status_code for _ in range(8)] == [200] * 8
    (successor,) = eventually(lambda: set(workers(farm)) - {survivor})
    assert client_at(farm, successor).get("/v1/games").status_code == 200
    assert metric(farm.client(), "pencilpit_workers") == 2
    assert counted(farm.client()) == 1
    assert "A worker stopped (status -9); restarting" in farm.log


def test_sigterm_answers_waiting_requests_and_ends_every_process(start_server):
    server = start_server("--workers", 2)
    ada = server.player()
    everyone = psutil.Process(server.process.pid).children(recursive=True)
    stuck, sound = workers(server)
    client = client_at(server, sound, ada)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.get, "/v1/games/pitfall/turns?wait=60")
        eventually(lambda: metric(ada, "pencilpit_waiting_requests") == 1)
        stuck.suspend()
        assert server.stop() == 0
        assert waiting.result(timeout=30).status_code == 200
    assert not any(map(is_alive, everyone))


def test_no_worker_and_no_temporary_file_outlives_a_killed_parent(start_server, tmp_path):
    server = start_server("--workers", 2, env={"TMPDIR": str(tmp_path)})
    assert list(tmp_path.glob("pencilpit-metrics-*"))
    orphans = workers(server)
    os.kill(server.process.pid, signal.SIGKILL)
    eventually(lambda: not any(map(is_alive, orphans)))
    assert not list(tmp_path.glob("pencilpit-metrics-*"))

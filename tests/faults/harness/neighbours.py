"""Faults that come from other users of the servers: a rule that loops, and a greedy client."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from statistics import median
from time import monotonic

import httpx

from tests.faults.harness import greedy
from tests.faults.harness.history import Flood, Loop
from tests.faults.tables import Table
from tests.servers import PATIENCE

GAME = "looping"
"""The plugin in tests/faults/looping.py. It loops only where a match's options say."""

_METHODS = ("play", "status", "view", "legal")
_WAYS = ("spin", "sleep", "catch all", "regex")
_GIVE_UP_SECONDS = 20
_POLLED_MATCHES = 10
_SAMPLES = 15


def loop_a_rule(rig, rng):
    """The move that sets it off goes to one server, or as a client's repeats do to both."""
    method, how = rng.choice(_METHODS), rng.choice(_WAYS)
    table = Table(*rig.neighbours, GAME, options={"method": method, "how": how, "at": 1})

    def reason_given_by(server):
        mover, waiter = (server.client(token=seat.token) for seat in table.seats)
        with mover, waiter, suppress(httpx.TransportError):
            mover.timeout = waiter.timeout = _GIVE_UP_SECONDS
            mover.post(f"{table.path}/moves", json={"turn": 0, "move": {"how": ""}})
            return (waiter.get(table.path).json().get("result") or {}).get("reason")

    began, servers = monotonic(), rng.sample(rig.servers, rng.randint(1, 2))
    with ThreadPoolExecutor() as pool:
        reasons = list(pool.map(reason_given_by, servers))
    line = f"The {GAME} plugin was stopped in match {table.id}: {method} ran for"
    logged = any(line in server.log for server in servers)
    rig.loops.append(Loop(table.id, f"{how} in {method}", monotonic() - began, reasons, logged))
    yield []


def poll_greedily(rig, rng):
    """Meanwhile another player times its own requests to the same server."""
    server, (glutton, bystander) = rng.choice(rig.servers), rig.neighbours
    tables = [Table(glutton, bystander, GAME) for _ in range(_POLLED_MATCHES)]
    arguments = [str(server.port), glutton.token, *(table.path for table in tables)]
    with server.client(token=bystander.token) as client:
        before = _median_seconds(client, tables[0].path)
        command = [sys.executable, "-P", greedy.__file__, *arguments]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                process.stdout.readline()
                during = _median_seconds(client, tables[0].path)
                yield []
                report, _ = process.communicate(timeout=PATIENCE)
            finally:
                process.kill()
    rig.floods.append(Flood(before, during, *json.loads(report)))
    for table in tables:
        glutton.post(f"{table.path}/resign")


def _median_seconds(client, path):
    seconds = []
    for _ in range(_SAMPLES):
        seconds.append(client.get(path).elapsed.total_seconds())
        time.sleep(0.01)
    return median(seconds)

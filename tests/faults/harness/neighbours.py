"""Faults that come from other users of the servers: a rule that loops, and a greedy client."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from statistics import median
from time import monotonic

import httpx

from tests.faults.harness.history import Flood, Loop
from tests.faults.tables import Table
from tests.greedy import polling
from tests.servers import eventually

GAME = "looping"
"""The plugin in tests/faults/looping.py. It loops only where a match's options say."""

_COUNTS = {"play": 0, "status": 1, "view": 1, "legal": 1}
"""The count with which the first move leads to each method being called."""
_GIVE_UP_SECONDS = 30
_CONNECTIONS = 1000
_POLLED_MATCHES = 10
_SAMPLES = 15


def loop_a_rule(rig, rng):
    how = rng.choice(["spin", "sleep", "catch all", "regex"])
    rig.loops.append(_loop(rig, rng, how, restarts=False))
    yield []


def loop_a_rule_past_stopping(rig, rng):
    rig.loops.append(_loop(rig, rng, rng.choice(["deaf", "persist"]), restarts=True))
    yield []


def _loop(rig, rng, how, *, restarts):
    """The move that sets it off goes to one server, or to both, and is repeated until answered."""
    method = rng.choice(list(_COUNTS))
    options = {"method": method, "how": how, "at": _COUNTS[method]}
    table = Table(*rig.neighbours, GAME, options=options)

    def reason_given_by(server):
        mover, waiter = (server.client(token=seat.token) for seat in table.seats)
        with mover, waiter:
            mover.timeout = waiter.timeout = _GIVE_UP_SECONDS
            while monotonic() < began + _GIVE_UP_SECONDS:
                with suppress(httpx.TransportError):
                    mover.post(f"{table.path}/moves", json={"turn": 0, "move": {"how": ""}})
                    if result := waiter.get(table.path).json().get("result"):
                        return result["reason"]
                time.sleep(0.1)
        return None

    began, servers = monotonic(), rng.sample(rig.servers, rng.randint(1, 2))
    with ThreadPoolExecutor() as pool:
        reasons = list(pool.map(reason_given_by, servers))
    line = f"The {GAME} plugin {'is stuck' if restarts else 'was stopped'} in match {table.id}"
    logged = any(f"{line}: {method} " in server.log for server in servers)
    return Loop(table.id, f"{how} in {method}", monotonic() - began, reasons, logged, restarts)


def poll_greedily(rig, rng):
    """Meanwhile another player times its own requests to the same server."""
    server, (glutton, bystander) = rng.choice(rig.servers), rig.neighbours
    paths = [Table(glutton, bystander, GAME).path for _ in range(_POLLED_MATCHES)]
    with server.client(token=bystander.token) as client:
        before = _median_seconds(client, paths[0])
        polled = paths * (_CONNECTIONS // _POLLED_MATCHES)
        with polling(server.port, glutton.token, polled) as counts:
            began, first = eventually(lambda: (n := counts()[0]) and (monotonic(), n))
            during = _median_seconds(client, paths[0])
            # Each connection always has one request open, so their rate gives their mean wait.
            greedy = (monotonic() - began) * _CONNECTIONS / max(1, counts()[0] - first)
            yield []
            rig.floods.append(Flood(before, during, greedy, refused=counts()[1]))
    for path in paths:
        glutton.post(f"{path}/resign")


def _median_seconds(client, path):
    seconds = []
    for _ in range(_SAMPLES):
        seconds.append(client.get(path).elapsed.total_seconds())
        time.sleep(0.01)
    return median(seconds)

"""One player polls on many connections. Latency itself is for benchmarks/fairness.py."""

import pytest

from tests.faults.tables import Table
from tests.greedy import polling
from tests.servers import eventually

CONNECTIONS = 400
REQUESTS = 20


@pytest.mark.parametrize("has_token", [True, False])
def test_a_bystander_at_the_same_address_overtakes_a_greedy_client(server, ada, bob, has_token):
    polled, table = Table(server.player(), server.player()), Table(ada, bob)
    token = polled.seats[0].token if has_token else ""
    with polling(server.port, token, [polled.path] * CONNECTIONS) as counts:
        eventually(lambda: table.get() and counts()[0] > CONNECTIONS)
        before, _ = counts()
        table.play(range(REQUESTS))
        answered, refused = counts()
    # In a plain queue, each of the bystander's requests would wait for one on every connection.
    assert (answered - before) / REQUESTS < CONNECTIONS / 4
    assert refused == 0
    polled.resign()
    table.resign()

"""A real Redis Cluster of three primaries on the loopback."""

import re
from contextlib import ExitStack, contextmanager
from itertools import permutations
from pathlib import Path

from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS
from redis.crc import key_slot

from tests.redis_server import RedisServer
from tests.servers import eventually, reserve_port

_PRIMARIES = 3


class RedisCluster:
    def __init__(self, folder):
        self._folder = Path(folder)
        self.nodes = []

    def holder(self, tag):
        """The primary that holds the keys with this hash tag."""
        slot = key_slot(tag.encode())
        ranges = self.nodes[-1].call("CLUSTER", "SLOTS")
        (port,) = (primary[1] for first, last, primary, *_ in ranges if first <= slot <= last)
        return next(node for node in self.nodes if node.port == port)

    def primaries(self):
        return [node for node in self.nodes if node.call("ROLE")[0] == b"master"]

    def fail_over(self, primary):
        """The cluster's one replica copies this primary, and the two change roles."""
        self.wait_until_up()
        (replica,) = set(self.nodes) - set(self.primaries())
        self._replicate(replica, primary)
        eventually(replica.is_on_disk)
        replica.call("CLUSTER", "FAILOVER")
        self._wait_until_following(primary, replica)

    def _replicate(self, replica, primary):
        replica.call("CLUSTER", "REPLICATE", primary.id)
        self._wait_until_following(replica, primary)

    def _wait_until_following(self, replica, primary):
        role = [b"slave", b"127.0.0.1", primary.port, b"connected"]
        eventually(lambda: replica.call("ROLE")[:4] == role)
        line = re.compile(rb"%b \S+ \S*slave %b" % (replica.id, primary.id))
        for node in self.nodes:
            eventually(lambda node=node: line.search(node.call("CLUSTER", "NODES")))

    def wait_until_up(self):
        eventually(lambda: all(b"state:ok" in node.call("CLUSTER", "INFO") for node in self.nodes))

    def add_replica(self, primary):
        replica = self._add_node()
        eventually(lambda: primary.id in replica.call("CLUSTER", "NODES"))
        self._replicate(replica, primary)
        for node in self.nodes:
            eventually(lambda node=node: replica.id.decode() in str(node.call("CLUSTER", "SLOTS")))
        return replica

    @contextmanager
    def moving(self, tag):
        """Move a slot to another node. Gives its keys, and a function that moves some early."""
        self.wait_until_up()  # A node that has just restarted takes no keys for a moment.
        slot, source = key_slot(tag.encode()), self.holder(tag)
        primaries = self.primaries()
        target = next(node for node in primaries if node is not source)

        def left():
            return source.call("CLUSTER", "GETKEYSINSLOT", slot, 10**6)

        def move(keys):
            source.call("MIGRATE", "127.0.0.1", target.port, "", 0, 60_000, "KEYS", *keys)

        target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id)
        source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id)
        yield left(), move
        while keys := left():
            move(keys)
        for node in (target, *primaries):
            node.call("CLUSTER", "SETSLOT", slot, "NODE", target.id)

    def come_back_elsewhere(self):
        """Every node restarts at a new address, as pods do, and they find each other again."""
        for node in self.nodes:
            node.kill()
        for node in self.nodes:
            node.port, bus = self._two_ports()
            node.settings |= {"port": node.port, "cluster-port": bus}
            node.start()
        for node, other in permutations(self.nodes, 2):
            node.call("CLUSTER", "MEET", "127.0.0.1", other.port, other.settings["cluster-port"])
        for node, other in permutations(self.nodes, 2):
            eventually(lambda a=node, b=other: b":%d@" % b.port in a.call("CLUSTER", "NODES"))
        self.wait_until_up()
        self.url = f"redis://127.0.0.1:{self.nodes[0].port}"

    def _two_ports(self):
        return [self._stack.enter_context(reserve_port()).getsockname()[1] for _ in range(2)]

    def _add_node(self):
        port, bus = self._two_ports()
        settings = {
            "bind": "127.0.0.1",
            "port": port,
            "cluster-enabled": "yes",
            "cluster-port": bus,
            "repl-diskless-sync-delay": 0,
        }
        node = self._stack.enter_context(RedisServer(self._folder / str(port), **settings))
        node.port, node.id = port, node.call("CLUSTER", "MYID")
        if len(self.nodes) < _PRIMARIES:
            node.call("CLUSTER", "SET-CONFIG-EPOCH", len(self.nodes) + 1)
        for other in self.nodes:
            other.call("CLUSTER", "MEET", "127.0.0.1", port, bus)
        self.nodes.append(node)
        return node

    def __enter__(self):
        with ExitStack() as self._stack:
            for n in range(_PRIMARIES):
                first, after = (SLOTS * each // _PRIMARIES for each in (n, n + 1))
                self._add_node().call("CLUSTER", "ADDSLOTSRANGE", first, after - 1)
            self.wait_until_up()
            self._stack = self._stack.pop_all()
        self.url = f"redis://127.0.0.1:{self.nodes[0].port}"
        return self

    def __exit__(self, *_):
        self._stack.close()

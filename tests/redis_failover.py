"""A real primary and its replica behind one endpoint, as a managed Redis has them."""

from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.faults.proxy import Proxy
from tests.redis_server import RedisServer
from tests.servers import PATIENCE, eventually, reserve_port


class ReplicatedRedis:
    """Pointing the endpoint elsewhere leaves its open connections as they are, as DNS does."""

    def __init__(self, folder, **settings):
        self._folder = Path(folder)
        self._settings = {"bind": "127.0.0.1", "repl-diskless-sync-delay": 0} | settings

    def switch_over(self):
        """As for maintenance: the two change roles, and the old primary keeps its clients."""
        self.wait_until_in_step()
        self.primary.call("FAILOVER")
        eventually(lambda: self.replica.call("ROLE")[0] == b"master")
        eventually(lambda: "no-failover" in self._replication(self.primary).values())
        self.primary, self.replica = self.replica, self.primary

    def repoint(self):
        self.endpoint.target = self.primary.port

    @contextmanager
    def primary_killed(self):
        """It dies at a moment when the replica has all of its writes. Then that takes over."""
        self._hold_writes()
        with self.primary.killed():
            yield
            self.take_over()
        self.follow()

    @contextmanager
    def primary_silenced(self):
        """As if its machine were gone: no connection is closed. The body must call `take_over`."""
        self._hold_writes()
        with self.primary.paused():
            yield
        self.follow()
        self.replica.call("CLIENT", "UNPAUSE")

    def take_over(self):
        self.detach_replica()
        self.promote_replica()

    def _hold_writes(self):
        self.wait_until_in_step()
        self.primary.call("CLIENT", "PAUSE", 10 * PATIENCE * 1000, "WRITE")
        self.wait_until_in_step()

    def detach_replica(self):
        """What the primary does from now on is lost if the replica takes over."""
        self.replica.call("REPLICAOF", "NO", "ONE")

    def promote_replica(self):
        self.primary, self.replica = self.replica, self.primary
        self.repoint()

    def follow(self):
        self.replica.call("REPLICAOF", "127.0.0.1", self.primary.port)

    def wait_until_in_step(self):
        if self.replica.call("ROLE")[0] == b"master":  # A restart makes it forget its primary.
            self.follow()

        def is_online():
            return self._replication(self.primary).get("slave0", {}).get("state") == "online"

        offset = self._replication(self.primary)["master_repl_offset"]
        eventually(lambda: self.replica.call("ROLE")[3] == b"connected" and is_online())
        eventually(lambda: self._replication(self.replica)["master_repl_offset"] >= offset)
        eventually(self.replica.is_on_disk)

    def _replication(self, node):
        return node.call("INFO", "replication")

    def _node(self, stack, name):
        port = stack.enter_context(reserve_port()).getsockname()[1]
        node = stack.enter_context(RedisServer(self._folder / name, port=port, **self._settings))
        node.port = port
        return node

    def __enter__(self):
        with ExitStack() as stack:
            self.primary, self.replica = self._node(stack, "one"), self._node(stack, "other")
            self.endpoint = stack.enter_context(Proxy(self.primary.port))
            self.url = f"redis://127.0.0.1:{self.endpoint.port}"
            self.wait_until_in_step()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

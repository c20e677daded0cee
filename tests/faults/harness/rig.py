"""Two servers on a Redis with a replica, or a cluster. Every link that can has a proxy."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.faults.proxy import Proxy
from tests.redis_cluster import RedisCluster
from tests.redis_failover import ReplicatedRedis
from tests.servers import Server, install_plugins, reserve_port

_LOOPING = Path(__file__).parents[1] / "looping.py"


class Rig:
    def __init__(self, stack, folder, cluster, persistence):
        self.cluster = self.pair = None
        if cluster:
            self.cluster = stack.enter_context(RedisCluster(folder / "redis"))
            self.cluster.add_replica(self.cluster.nodes[0])
            self.endpoint = stack.enter_context(Proxy(self.cluster.nodes[0].port))
        else:
            settings = {} if persistence else {"appendonly": "no"}
            self.pair = stack.enter_context(ReplicatedRedis(folder / "redis", **settings))
            self.endpoint = self.pair.endpoint
        flags = ("--redis-url", f"redis://127.0.0.1:{self.endpoint.port}")
        env = install_plugins(folder / "plugins", looping=_LOOPING)
        self.servers = [Server(folder / name, *flags, env=env) for name in ("one", "other")]
        for server in self.servers:
            server.port = stack.enter_context(reserve_port()).getsockname()[1]
            stack.push(server)
        start(self.servers)
        self.http_proxies = [stack.enter_context(Proxy(server.port)) for server in self.servers]
        self.urls = [f"http://127.0.0.1:{proxy.port}" for proxy in self.http_proxies]
        self.neighbours = [server.player("neighbour") for server in self.servers]
        self.loops, self.floods = [], []
        self.until_recovery = stack.enter_context(ExitStack())
        """What a fault leaves broken until play has resumed without it."""

    @property
    def nodes(self):
        """The primaries."""
        return self.cluster.primaries() if self.cluster else [self.pair.primary]

    def holder(self, game):
        return self.cluster.holder(game) if self.cluster else self.pair.primary


@contextmanager
def rig_up(folder, *, cluster=False, persistence=True):
    with ExitStack() as stack:
        yield Rig(stack, folder, cluster, persistence)


def start(servers):
    with ThreadPoolExecutor() as pool:
        list(pool.map(Server.start, servers))

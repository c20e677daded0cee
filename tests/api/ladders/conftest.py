import pytest
from redis import Redis, RedisCluster

from pencilpit.store.embedded.process import EmbeddedRedis
from tests import redis_cluster
from tests.servers import Server

STRICT = {
    "presence-seconds": 1,
    "rest-seconds": 1,
    "max-open-ladders": 3,
    "max-versions": 2,
    "max-open-matches": 21,
}


@pytest.fixture(scope="package")
def redis_url(tmp_path_factory):
    kind = redis_cluster.RedisCluster if Server.cluster_url else EmbeddedRedis
    with kind(tmp_path_factory.mktemp("redis")) as redis:
        yield redis.url


@pytest.fixture
def redis(redis_url):
    with (RedisCluster if Server.cluster_url else Redis).from_url(redis_url) as client:
        yield client


@pytest.fixture(scope="package")
def twins(tmp_path_factory, redis_url, outside_plugins):
    """Two servers on one Redis, with low limits and little patience for absent bots."""
    flags = ["--redis-url", redis_url, *(f"--{name}={value}" for name, value in STRICT.items())]
    one, other = (
        Server(tmp_path_factory.mktemp("twin"), *flags, env=outside_plugins) for _ in range(2)
    )
    with one, other:
        yield one, other

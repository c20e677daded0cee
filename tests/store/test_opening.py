"""A Redis that cannot be used, and the cause that is given."""

import asyncio
import shutil
import subprocess
import sys

import pytest

from pencilpit.store.errors import CannotOpen
from pencilpit.store.opening import connect
from tests.redis_server import RedisServer
from tests.servers import PATIENCE, environment, eventually, reserve_port


def refusal(url):
    with pytest.raises(CannotOpen) as raised:
        asyncio.run(connect(url, "pencilpit"))
    return str(raised.value)


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with reserve_port() as held:
        settings = {"bind": "127.0.0.1", "port": held.getsockname()[1]}
        with RedisServer(tmp_path_factory.mktemp("redis"), **settings) as running:
            running.address = f"127.0.0.1:{settings['port']}"
            for user in ("ada on >hunter2 -info", "bob off >hunter2"):
                name, *rule = user.split()
                running.call("ACL", "SETUSER", name, "~*", "&*", "+@all", *rule)
            yield running


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("ada:hunter3@{}", "the user name or the password is wrong"),
        ("eve:hunter2@{}", "the user name or the password is wrong"),
        ("bob:hunter2@{}", "the user is disabled"),
        (":hunter2@{}", "it has no password, and the URL gives one"),
        ("ada:hunter2@{}", "refuses INFO"),
        ("ada:hunter/2@{}", "in a password as %2F"),
        ("ada:hunter?2@{}", "in a password as %2F"),
        ("{}/99", "it has no database of that number"),
    ],
)
def test_a_redis_that_answers_is_not_called_unreachable(redis, url, cause):
    said = refusal("redis://" + url.format(redis.address))
    assert cause in said
    assert "reach" not in said
    assert "hunter" not in said


def test_a_password_that_is_left_out_is_asked_for(tmp_path):
    with RedisServer(tmp_path) as redis:
        redis.call("CONFIG", "SET", "requirepass", "hunter2")
        assert "it needs a password" in refusal(redis.url)


def test_an_outside_redis_that_cannot_save_is_said_to_have_trouble_with_its_disk(tmp_path):
    with RedisServer(tmp_path / "redis", appendonly="no", save="3600 1") as redis:
        shutil.rmtree(redis.folder)
        redis.call("BGSAVE")
        eventually(lambda: redis.call("INFO")["rdb_last_bgsave_status"] == "err")
        assert "it cannot write to its disk, which may be full" in refusal(redis.url)


@pytest.mark.parametrize("free_kb", [0, 8, 16])
def test_a_full_disk_under_the_embedded_redis_is_named(tmp_path, free_kb):
    """How far the start gets depends on what is left."""
    small_disk = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        f'mount -t tmpfs -o size={free_kb + 4}k none . && cd "$PWD" && echo > filler && exec "$@"',
        "-",
    ]
    if (
        not shutil.which("unshare")
        or subprocess.run([*small_disk, "true"], cwd=tmp_path).returncode
    ):
        pytest.skip("a small disk needs user namespaces")
    serve = [*small_disk, sys.executable, "-m", "pencilpit", "serve", "--port", "0"]
    done = subprocess.run(
        serve, cwd=tmp_path, env=environment(), capture_output=True, text=True, timeout=PATIENCE
    )
    last = done.stderr.splitlines()[-1]
    assert done.returncode == 1
    assert "No space left on device" in last or "is full" in last

"""Backups: whole, consistent while bots play, and never at the cost of data that is there."""

import asyncio
import gzip
import io
import os
import re
from pathlib import Path

import pytest
from redis import Redis

from pencilpit.cli.operating.admin_store import AdminStore
from pencilpit.store.backup import archive, restoring, saving
from pencilpit.store.backup.keyspace import Keyspace
from pencilpit.store.embedded.process import EmbeddedRedis
from pencilpit.store.hosting.bundle_files import BundleFiles
from pencilpit.store.keys import GameKeys
from pencilpit.store.opening import connect
from tests.api.ladders.bots import Ladder, erratic
from tests.cli.admin import admin, admin_refusal
from tests.cli.test_serve import refusal
from tests.compatibility.sample import FORMAT_1
from tests.redis_cluster import RedisCluster
from tests.redis_server import RedisServer
from tests.servers import Server, eventually

READ = {
    b"string": Redis.get,
    b"hash": Redis.hgetall,
    b"set": Redis.smembers,
    b"list": lambda client, key: client.lrange(key, 0, -1),
    b"zset": lambda client, key: client.zrange(key, 0, -1, withscores=True),
}


def contents(url):
    with Redis.from_url(url) as client:
        return {
            key: (READ[client.type(key)](client, key), client.pexpiretime(key))
            for key in client.scan_iter()
        }


def space_of(url, prefix="pencilpit"):
    return AdminStore(None, url, prefix).keyspace(existing=False)


def start_data(url):
    async def open_and_close():
        connection, _ = await connect(url, "pencilpit")
        await connection.close()

    asyncio.run(open_and_close())


NO_BUNDLES = BundleFiles(Path(os.devnull))


def saved(space):
    saving.save(space, file := io.BytesIO(), NO_BUNDLES)
    return file


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """Of the sample data, while no server is running on it."""
    folder = tmp_path_factory.mktemp("backup")
    admin("backup", folder / "a b.backup", "--data", FORMAT_1.copy_to(folder / "data"))
    return folder / "a b.backup"


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("outside")) as redis:
        yield redis


@pytest.fixture
def redis(outside):
    outside.call("FLUSHALL")
    return outside


def test_data_moves_from_a_folder_to_a_cluster_in_use_and_back_by_a_pipe(backup, tmp_path):
    assert backup.stat().st_mode & 0o777 == 0o600
    with RedisCluster(tmp_path / "cluster") as cluster:
        where = ("--redis-url", cluster.url)
        admin("restore", backup, *where)
        admin("restore", backup, "--replace", *where)
        with Server(tmp_path / "first", *where):
            piped = admin("backup", "-", *where)
            assert "A server is running" in admin_refusal("restore", backup, "--replace", *where)
    second = Server(tmp_path / "second")
    admin("restore", "-", "--data", second.data, stdin=piped)
    with second as server:
        FORMAT_1.check_replies(server)
        assert admin("backup", "-", "--data", server.data)
        said = admin_refusal("restore", backup, "--replace", "--data", server.data)
        assert "A server is running" in said


def test_every_value_and_expiry_comes_back_and_other_prefixes_are_left_alone(redis):
    base, many = "pencilpit:1:{uninstalled}:", range(5000)
    start_data(redis.url)
    with Redis.from_url(redis.url) as client:
        client.set(base + "string", bytes(range(256)) * 5000, ex=3600)
        client.set(base + "empty", "")
        client.hset(base + "hash", mapping={n: -n for n in many})
        client.rpush(base + "list", *many, *many)
        client.sadd(base + "set", *many)
        client.zadd(base + "zset", {n: n / 7 for n in many} | {"far": 2**53 - 1, "end": "inf"})
        own = contents(redis.url)
        others = {"pencilpit:staging:1:{nim}:live": 1, "pencilpit:staging:format": 1, "theirs": 1}
        client.mset(others)
        everything = contents(redis.url)
        with space_of(redis.url) as space:
            file = saved(space)
            client.set(base + "later", 1)
            restoring.restore(space, file, NO_BUNDLES, replace=True)
    assert contents(redis.url) == everything
    with space_of(f"{redis.url}?db=1") as space:
        restoring.restore(space, file, NO_BUNDLES, replace=False)
    assert contents(f"{redis.url}?db=1") == own


def test_each_backup_of_a_busy_ladder_is_of_one_instant(redis, start_server, outside_plugins):
    flags = ("--redis-url", redis.url, "--keep-ladder-records=20", "--keep-losses=0")
    server = start_server(*flags, env=outside_plugins)
    ada, bob = server.player(), server.player()
    ladder = Ladder.open(ada, size=5, clock={"move_ms": 600_000})
    for player in (ada, bob):
        ladder.enter(player, concurrency=16)
    files = []
    with ladder.playing((ada, erratic), (bob, erratic)), space_of(redis.url) as space:
        while len(files) < 12:
            before = ladder.get()["ended"]
            files.append((before, saved(space)))
            eventually(lambda before=before: ladder.get()["ended"] > before)

    keys, copy = GameKeys("pencilpit", "nim"), f"{redis.url}?db=1"
    with space_of(copy) as space:

        def ids(key):
            return {label.split(b"|")[0].decode() for label in space.client.zrange(key, 0, -1)}

        for _, file in files:
            restoring.restore(space, file, NO_BUNDLES, replace=True)
            stored = {key.removeprefix(keys.match("")) for key in space.scan(keys.match(""))}
            assert stored == ids(keys.live) | ids(keys.ended_ladder) | ids(keys.spared)
            assert stored == {
                line[-18:].decode() for line in space.client.zrange(keys.index, 0, -1)
            }
            assert ids(keys.live) == ids(keys.deadlines) == ids(keys.live_of(ada.name))
            assert ids(keys.live) == ids(keys.turns(ada.name)) | ids(keys.turns(bob.name))

    again = start_server("--redis-url", copy, env=outside_plugins)
    ada, bob = (again.client(each.name, each.token) for each in (ada, bob))
    ladder = Ladder(ada, ladder.name)
    ended = ladder.get()["ended"]
    assert ladder.standings()[ada.name]["matches"] == ended >= files[-1][0]
    with ladder.playing((ada, erratic), (bob, erratic)):
        eventually(lambda: ladder.get()["ended"] > ended + 16)
    assert ladder.get()["aborted"] == 0


def test_a_record_that_comes_and_goes_during_a_backup_leaves_no_trace(redis):
    keys = GameKeys("pencilpit", "nim")

    class Trimming(Redis):
        """One match ends just before the game is first copied, and is trimmed just after."""

        def eval(self, *arguments):
            if not self.set("done", 1, nx=True):
                return super().eval(*arguments)
            self.set(keys.match("brief"), "record")
            self.zadd(keys.ended_casual, {"brief": 0})
            reply = super().eval(*arguments)
            self.delete(keys.match("brief"), keys.match("old"), keys.ended_casual)
            return reply

    with Trimming.from_url(redis.url) as client:
        client.set("pencilpit:format", 1)
        client.mset({keys.match("old"): "record", keys.match("kept"): "record"})
        file = saved(Keyspace(client, "pencilpit"))
    assert [item.key for run in archive.runs(file) for item in run] == [keys.match("kept")]


def test_a_backup_overwrites_no_file(backup, tmp_path):
    before = backup.read_bytes()
    data = backup.with_name("data")
    assert "exists" in admin_refusal("backup", backup, "--data", data)
    assert backup.read_bytes() == before
    assert "Cannot write" in admin_refusal("backup", tmp_path / "no" / "file", "--data", data)


def test_a_restore_replaces_data_only_when_told_to(backup, tmp_path):
    data, key = FORMAT_1.copy_to(tmp_path / "data"), "pencilpit:1:{nim}:precious"
    with EmbeddedRedis(data) as embedded, Redis.from_url(embedded.url) as client:
        start_data(embedded.url)
        client.set(key, 1)
        before = contents(embedded.url)
        assert "--replace" in admin_refusal("restore", backup, "--data", data)
        assert contents(embedded.url) == before
        admin("restore", backup, "--replace", "--data", data)
        assert contents(embedded.url).keys() == before.keys() - {key.encode()}


def test_no_server_opens_a_restore_that_failed_and_it_can_be_run_again(backup, redis, tmp_path):
    url = f"{redis.url}?username=no-lists&password=x"
    redis.call("ACL", "SETUSER", "no-lists", "on", ">x", "~*", "&*", "+@all", "-rpush")
    assert "Cannot use Redis" in admin_refusal("restore", backup, "--redis-url", url)
    assert "restore of this data has not finished" in refusal(
        tmp_path, "--port=0", "--redis-url", redis.url
    )
    admin("restore", backup, "--redis-url", redis.url)
    assert redis.call("GET", "pencilpit:format") == b"2"


def test_a_newer_backup_or_one_of_another_prefix_is_refused(backup, tmp_path):
    newer = re.sub(
        b"format[\x01\x02]", b"format\x03", gzip.decompress(backup.read_bytes()), count=1
    )
    where = ("--data", tmp_path / "data")
    said = admin_refusal("restore", "-", *where, stdin=gzip.compress(newer))
    assert "is in format 3, and this pencilpit reads 2" in said
    said = admin_refusal("restore", backup, *where, "--redis-prefix=other")
    assert "--redis-prefix pencilpit" in said
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_backup_replaces_nothing(backup, redis):
    redis.call("SET", "pencilpit:1:{nim}:precious", 1)
    cut = backup.read_bytes()[:-1]
    said = admin_refusal("restore", "-", "--replace", "--redis-url", redis.url, stdin=cut)
    assert "is cut short. Nothing was changed." in said
    assert redis.call("DBSIZE") == 1


def test_damage_anywhere_in_a_backup_is_noticed(backup):
    whole = backup.read_bytes()
    plain = gzip.decompress(whole)
    damaged = [b"", b"REDIS0011", gzip.compress(b"other"), gzip.compress(plain[:-5]), whole * 2]
    # The first ten bytes are gzip's remarks, such as the time.
    for at in (*range(10, len(whole), 37), *range(len(whole) - 8, len(whole))):
        damaged += [whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]]
    for data in damaged:
        try:
            archive.check(io.BytesIO(data))
        except archive.Unreadable:
            continue
        # Two spellings of a compressed stream can stand for the same bytes.
        assert gzip.decompress(data) == plain
    assert archive.check(io.BytesIO(whole)).prefix == "pencilpit"

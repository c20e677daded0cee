"""The embedded Redis: kills, torn files, awkward folders, and never two on one folder."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
import redis

from pencilpit.store.embedded import aof_repair
from pencilpit.store.embedded.process import EmbeddedRedis
from pencilpit.store.errors import CannotOpen
from tests.faults.tables import Table, ok, recovered
from tests.servers import eventually

TWO_WRITES = "redis.call('INCR', 'count'); redis.call('APPEND', 'log', ARGV[1])"
LAST = b"*3\r\n$3\r\nSET\r\n$5\r\ncount\r\n$20\r\n" + b"9" * 20 + b"\r\n"
OPENED = b"*1\r\n$5\r\nMULTI\r\n" + LAST


def call(embedded, *command):
    with redis.Redis.from_url(embedded.url, protocol=2) as client:
        return client.execute_command(*command)


def pid(embedded):
    with suppress(redis.ConnectionError):
        return call(embedded, "INFO")["process_id"]


def journal_of(folder):
    (path,) = folder.glob("appendonlydir/*.incr.aof")
    return path


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    with EmbeddedRedis(folder) as embedded:
        for word in ("first", "second", "third"):
            call(embedded, "EVAL", TWO_WRITES, 0, word)
    return folder


@pytest.fixture
def folder(written, tmp_path):
    """Holds three writes."""
    return shutil.copytree(written, tmp_path / "data")


def test_acknowledged_moves_outlive_kills_of_the_server_and_of_redis(start_server, outside_plugins):
    server = start_server(env=outside_plugins)
    table = Table(server.player(), server.player())
    table.play(range(3))
    with EmbeddedRedis(server.data) as embedded:
        first = pid(embedded)
        server.kill()
        server.start()
        assert pid(embedded) == first
    assert table.get()["step"] == 3
    table.play(range(3, 6))

    os.kill(first, signal.SIGKILL)
    eventually(lambda: pid(embedded) not in (None, first))
    recovered(server)
    assert table.get()["step"] == 6
    table.play(range(6, 9))

    second = pid(embedded)
    server.kill()
    os.kill(second, signal.SIGKILL)
    server.start()
    assert table.get()["step"] == 9
    assert ok(table.send(8))["step"] == 9
    assert server.stop() == 0
    assert pid(embedded) is None


@pytest.mark.parametrize(
    "tail",
    [LAST[:-9], OPENED, OPENED[:-9] + b"\xfe*\r\nrubbish\n", bytes(4096), LAST[:-9] + bytes(9)],
    ids=["cut short", "no end of the script", "garbage", "zeros", "zeros to the full length"],
)
def test_a_torn_last_write_is_set_aside(folder, tail):
    with journal_of(folder).open("ab") as file:
        file.write(tail)
    for count in (b"3", b"4"):
        with EmbeddedRedis(folder) as embedded:
            assert call(embedded, "GET", "count") == count
            call(embedded, "EVAL", TWO_WRITES, 0, "more")
    assert (folder / "torn-write").read_bytes() == tail


def test_wherever_a_write_is_torn_just_the_whole_ones_stay(folder):
    path = journal_of(folder)
    data = path.read_bytes()
    last = data.rindex(b"*1\r\n$5\r\nMULTI")
    for end in range(last + 1, len(data)):
        for filling in (b"", bytes(len(data) - end)):
            path.write_bytes(data[:end] + filling)
            assert aof_repair.mend(folder)
            assert path.read_bytes() == data[:last]


@pytest.mark.parametrize(
    "damage", [bytes(12), b"$9999\r\nsecond"], ids=["zeros", "a length that runs past the end"]
)
def test_damage_in_the_middle_is_refused_untouched(folder, damage):
    path = journal_of(folder)
    path.write_bytes(damaged := path.read_bytes().replace(b"$6\r\nsecond", damage))
    with pytest.raises(CannotOpen, match=r"incr\.aof is damaged near byte \d+.*Restore a backup"):
        EmbeddedRedis(folder).__enter__()
    assert path.read_bytes() == damaged


def test_a_damaged_snapshot_is_refused_in_the_words_of_redis(folder):
    (path,) = folder.glob("appendonlydir/*.base.*")
    path.write_bytes(b"REDIS0010 and no more")
    with pytest.raises(CannotOpen, match=r"Redis would not start: .*redis\.log"):
        EmbeddedRedis(folder).__enter__()


def test_all_who_open_a_folder_at_once_share_one_redis_and_the_last_stops_it(folder):
    users = [EmbeddedRedis(folder) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(EmbeddedRedis.__enter__, users))
    assert len({pid(user) for user in users}) == 1
    for user in users:
        assert call(user, "GET", "count") == b"3"
        user.__exit__()
    eventually(lambda: pid(users[0]) is None)


def test_deleting_a_lock_file_starts_no_second_redis(folder):
    with EmbeddedRedis(folder) as first:
        for path in folder.glob("*.lock"):
            path.unlink()
        with EmbeddedRedis(folder) as second:
            assert pid(first) == pid(second)


def test_a_copy_of_a_running_folder_gets_its_own_redis(folder, tmp_path):
    with EmbeddedRedis(folder) as original, ExitStack() as stack, ThreadPoolExecutor(4) as pool:
        copy = shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*.sock"))
        users = list(pool.map(stack.enter_context, [EmbeddedRedis(copy) for _ in range(4)]))
        assert pid(original) not in map(pid, users)


def test_leaving_does_not_wait_for_a_paused_redis(folder):
    with EmbeddedRedis(folder) as embedded:
        os.kill(paused := pid(embedded), signal.SIGSTOP)
    with pytest.raises(ProcessLookupError):
        os.kill(paused, 0)


@pytest.mark.parametrize("name", ["a, b", '"it\'s" #1?%20', "ünï\\\n", "long/" * 60], ids=range(4))
def test_any_path_will_do_for_the_folder(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("p") / name
    with EmbeddedRedis(folder) as embedded:
        call(embedded, "SET", "count", 1)
        os.kill(first := pid(embedded), signal.SIGKILL)
        eventually(lambda: pid(embedded) not in (None, first))
    with EmbeddedRedis(folder) as embedded:
        assert call(embedded, "GET", "count") == b"1"


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "data").touch()
    with pytest.raises(CannotOpen, match="data: it is a file"):
        EmbeddedRedis(tmp_path / "data").__enter__()

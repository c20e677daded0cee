"""Migrating format 1: once, whoever is killed, paused or started at the same time."""

import itertools
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from threading import Event
from unittest.mock import patch

import pytest
from msgspec.structs import replace
from redis import Redis

from pencilpit.match.model import Forfeit
from pencilpit.store import codec
from pencilpit.store.backup import archive, restoring
from pencilpit.store.backup.keyspace import Keyspace
from pencilpit.store.changes import erasure
from pencilpit.store.errors import CannotOpen
from pencilpit.store.keys import GameKeys, PlayerKeys
from pencilpit.store.migrations import catalog, lease, match_indexes, runner
from pencilpit.store.migrations.migration import Migration, unit_by_unit
from pencilpit.store.migrations.runner import migrate
from tests.cli.admin import admin, admin_refusal
from tests.compatibility.sample import FORMAT_1
from tests.operating.test_backup import NO_BUNDLES, contents, saved, space_of
from tests.redis_cluster import RedisCluster
from tests.redis_server import RedisServer
from tests.servers import PATIENCE, Server
from tests.store.records import made_up

PLAYERS, NOUGHTS = PlayerKeys("pencilpit"), GameKeys("pencilpit", "tic-tac-toe")
FIRST_RELEASE_OPENS = b"1"
"""It reads `pencilpit:format` before all else, and stops at any other value."""
COUNTING = Migration(
    "counting",
    unit_by_unit(
        lambda game: "ab" if game.name == "tic-tac-toe" else "",
        lambda game, unit: [("HINCRBY", game.keys.base + "counted", unit, 1)],
    ),
)
"""Shows any step that is made twice."""


class Killed(BaseException):
    pass


class Interrupted(Redis):
    """Calls `interrupt` before each write, and before each read too once one has raised."""

    dead = False

    def execute_command(self, *command, **options):
        if self.dead or command[0] in ("SET", "HSET", "EVAL"):
            self.interrupt(self)
        return super().execute_command(*command, **options)


def migrate_until(url, writes, then):
    """Migrate, calling `then` before the write with this number. Returns whether it was reached."""
    numbers = itertools.count()

    def interrupt(client):
        if client.dead or next(numbers) == writes:
            then(client)

    with Interrupted.from_url(url) as client, suppress(Killed):
        client.interrupt = interrupt
        migrate(Keyspace(client, "pencilpit"))
    return next(numbers) > writes


def load_format_1(space):
    with patch.object(restoring, "migrate"), FORMAT_1.backup.open("rb") as file:
        restoring.restore(space, file, NO_BUNDLES, replace=True)


def data(url):
    """All but the migrations' own notes, which hold times and tokens."""
    return {key: value for key, value in contents(url).items() if b"}:migration" not in key}


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("migrations"), appendonly="no") as redis:
        yield redis


@pytest.fixture
def space(redis):
    redis.call("FLUSHALL")
    with Redis.from_url(redis.url) as client:
        load_format_1(space := Keyspace(client, "pencilpit"))
        yield space


@pytest.fixture
def migrated(redis, space, monkeypatch):
    """What an undisturbed run makes of two games, in small steps. The store is left unmigrated."""
    monkeypatch.setattr(catalog, "MIGRATIONS", [*catalog.MIGRATIONS, COUNTING])
    monkeypatch.setattr(match_indexes, "MATCHES_A_STEP", 4)
    monkeypatch.setattr(lease, "LEASE_MS", 3_600_000)
    monkeypatch.setattr(Keyspace, "games", lambda _: ["bulls-and-cows", "tic-tac-toe"])
    migrate(space)
    assert space.client.hgetall(NOUGHTS.base + "counted") == {b"a": b"1", b"b": b"1"}
    result = data(redis.url)
    load_format_1(space)
    return result


def test_a_run_killed_at_any_write_is_finished_by_the_next(redis, space, migrated):
    def kill(client):
        client.dead = True
        raise Killed

    original, writes = data(redis.url), 0
    while migrate_until(redis.url, writes, kill):
        if space.client.get("pencilpit:format") == FIRST_RELEASE_OPENS:
            assert data(redis.url) == original
        space.client.delete(PLAYERS.migration_lease)
        migrate(space)
        assert data(redis.url) == migrated, writes
        load_format_1(space)
        writes += 1
    assert writes > 30
    assert space.client.get("pencilpit:format") != FIRST_RELEASE_OPENS


def test_a_holder_paused_at_any_write_changes_nothing_once_overtaken(redis, space, migrated):
    def overtake(_):
        space.client.delete(PLAYERS.migration_lease)
        migrate(space)
        assert data(redis.url) == migrated
        # Play goes on, and trims what the paused step would put back.
        space.client.delete(NOUGHTS.index, NOUGHTS.entered_versions)

    gone = {NOUGHTS.index.encode(), NOUGHTS.entered_versions.encode()}
    writes = 0
    while migrate_until(redis.url, writes, overtake):
        assert data(redis.url) == {k: v for k, v in migrated.items() if k not in gone}, writes
        load_format_1(space)
        writes += 1
    assert writes > 30


def test_a_dead_holders_lease_lapses_and_a_slow_ones_does_not(space, monkeypatch, caplog):
    monkeypatch.setattr(lease, "LEASE_MS", 300)
    caplog.set_level(logging.INFO)
    assert lease.Lease(space).take()
    migrate(space)
    assert "Waiting for another process" in caplog.text

    renewed, slow = Event(), lease.Lease(space)
    monkeypatch.setattr(slow, "renew", renewed.set)
    assert slow.take()
    with slow.kept():
        assert renewed.wait(PATIENCE)


def test_progress_is_shown_and_nothing_once_there_is_nothing_to_do(space, monkeypatch, caplog):
    monkeypatch.setattr(runner, "_PROGRESS_SECONDS", 0)
    caplog.set_level(logging.INFO)
    migrate(space)
    assert "match-indexes: tic-tac-toe, 13 of 13" in caplog.messages
    assert caplog.messages[-1] == "The data is migrated to format 2"
    caplog.clear()
    migrate(space)
    assert caplog.messages == []


def test_no_clock_is_touched(redis, space):
    def clocks():
        kinds = (b":uptime", b":deadlines", b":match:", b":turns:")
        return {k: v for k, v in data(redis.url).items() if any(kind in k for kind in kinds)}

    before = clocks()
    migrate(space)
    assert clocks() == before != {}


def test_a_forfeited_solo_match_of_an_uninstalled_game_becomes_a_loss_and_trims_whole(space):
    keys, client = GameKeys("pencilpit", "uninstalled"), space.client
    match = replace(made_up(1, ["ada"], payoffs=[0]), forfeits=(Forfeit(0, 0, "resigned"),))
    match_id = match.setup.id
    client.set(keys.match(match_id), codec.encode(match))
    client.zadd(keys.ended_casual, {f"{match_id}|f|": 0})
    client.zadd(keys.ended_of("ada"), {f"{match_id}|f||w|||": 0})
    migrate(space)
    assert client.zrange(keys.ended_of("ada"), 0, -1) == [f"{match_id}|f||l|||".encode()]
    assert client.zcard(keys.index_of("ada")) == 1
    for write in erasure(keys, match):
        client.execute_command(*write)
    assert set(space.scan(keys.base)) == {keys.migration}


def test_a_spared_loss_is_indexed_and_stays_spared(space):
    (label,) = space.client.zrange(NOUGHTS.ended_ladder, 0, 0)
    space.client.zrem(NOUGHTS.ended_ladder, label)
    space.client.zadd(NOUGHTS.spared, {label: 0})
    migrate(space)
    match_id, status, ladder = label.split(b"|")
    assert space.client.zscore(NOUGHTS.index, b"|".join([status, ladder, b"", match_id])) == 0
    assert space.client.zscore(NOUGHTS.ended_ladder, label) is None


@pytest.mark.parametrize("writes", [0, 12])
def test_a_full_redis_is_named_and_the_next_run_goes_on(redis, space, migrated, writes):
    with ExitStack() as stack, pytest.raises(CannotOpen, match="Raise its maxmemory"):
        migrate_until(redis.url, writes, lambda _: stack.enter_context(redis.full()))
    migrate(space)
    assert data(redis.url) == migrated


def test_data_is_backed_up_but_not_migrated_under_an_older_server(redis, space, tmp_path):
    before = contents(redis.url)
    with space.client.pubsub() as older:
        older.ssubscribe("pencilpit:1:{ghost}:wake:0")
        assert older.get_message(timeout=PATIENCE)
        said = admin_refusal("disable", "ada", "--redis-url", redis.url)
        assert "An older pencilpit is still serving this data" in said
        admin("backup", tmp_path / "backup", "--redis-url", redis.url)
    assert contents(redis.url) == before
    with (tmp_path / "backup").open("rb") as file:
        assert archive.check(file).format == 1


def test_a_later_migration_runs_alone_and_then_this_release_refuses_the_data(redis, space):
    migrate(space)
    with patch.object(catalog, "MIGRATIONS", [*catalog.MIGRATIONS, COUNTING]):
        space.client.delete(NOUGHTS.index, NOUGHTS.migration)
        migrate(space)
        assert space.client.exists(NOUGHTS.base + "counted", NOUGHTS.index) == 1
    before = contents(redis.url)
    said = admin_refusal("disable", "ada", "--redis-url", redis.url)
    assert "A newer pencilpit has run the migration counting" in said
    with pytest.raises(
        archive.Unreadable, match="newer pencilpit, which ran the migration counting"
    ):
        archive.check(saved(space))
    assert contents(redis.url) == before


def test_a_backup_holds_the_ledger_and_the_indexes_so_its_restore_repeats_nothing(
    redis, space, monkeypatch
):
    monkeypatch.setattr(catalog, "MIGRATIONS", [*catalog.MIGRATIONS, COUNTING])
    migrate(space)
    before, file = contents(redis.url), saved(space)
    assert archive.check(file).format == 2
    restoring.restore(space, file, NO_BUNDLES, replace=True)
    assert contents(redis.url) == before
    assert {PLAYERS.ledger.encode(), NOUGHTS.index_of("ada").encode()} < before.keys()


def test_two_servers_that_start_at_once_on_a_cluster_migrate_it_once(tmp_path):
    with RedisCluster(tmp_path / "cluster") as cluster, ExitStack() as stack:
        with space_of(cluster.url) as space:
            load_format_1(space)
        servers = [Server(tmp_path / name, "--redis-url", cluster.url) for name in "ab"]
        with ThreadPoolExecutor() as threads:
            list(threads.map(stack.enter_context, servers))
        for server in servers:
            FORMAT_1.check_replies(server)
        assert sum(each.log.count("Migrating the data: match-indexes") for each in servers) == 1


def test_of_several_runs_at_once_each_step_is_made_by_one(redis, space, migrated):
    with ThreadPoolExecutor() as threads:
        list(threads.map(migrate, [space] * 4))
    assert data(redis.url) == migrated

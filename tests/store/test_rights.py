"""A server whose Redis user has the rule in docs/operating.md, or less."""

import asyncio
import re
from pathlib import Path

import pytest

from pencilpit import store
from pencilpit.store import guard, keys, rights
from pencilpit.store.errors import CannotOpen
from pencilpit.store.opening import connect
from tests.api.play import NIM, WAIT, is_held, meanwhile, soon
from tests.cli.admin import admin
from tests.faults.tables import Table, ok, recovered, redis_up
from tests.operating.manual import ACL_COMMAND, LOGIN, add_documented_user
from tests.redis_server import RedisServer
from tests.servers import Server, eventually


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as running:
        add_documented_user(running)
        yield running


@pytest.fixture(scope="module")
def url(redis):
    return f"unix://{LOGIN}@{redis.socket}"


@pytest.fixture(scope="module")
def server(tmp_path_factory, outside_plugins, url):
    folder = tmp_path_factory.mktemp("server")
    with Server(folder, "--redis-url", url, env=outside_plugins) as running:
        yield running
    assert "script failed" not in running.log


def test_the_documented_rule_is_enough_to_serve_back_up_and_restore(server, redis, url, ada, bob):
    redis.call("ACL", "LOG", "RESET")
    ok(ada.post(f"{NIM}/ladders", json={"name": "short", "options": {"size": 1}, "max_matches": 2}))
    for player in (ada, bob):
        ok(player.put(f"{NIM}/ladders/short/entry", json={}))

    def is_finished():
        for player in (ada, bob):
            for turn in ok(player.get(f"{NIM}/turns"))["turns"]:
                move = {"turn": 0, "move": turn["legal_moves"][0]}
                ok(player.post(f"{NIM}/matches/{turn['id']}/moves", json=move))
        return ok(ada.get(f"{NIM}/ladders/short"))["status"] == "finished"

    eventually(is_finished)
    assert [row["matches"] for row in ok(ada.get(f"{NIM}/ladders/short/standings"))["items"]] == [
        2,
        2,
    ]
    table = Table(ada, bob)
    waiting = meanwhile(bob.get, table.path, params=WAIT)
    assert is_held(waiting)
    table.play([0])
    assert soon(waiting)["step"] == 1
    backup = admin("backup", "-", "--redis-url", url)
    admin("restore", "-", "--redis-url", f"{url}?db=1", stdin=backup)
    assert redis.call("ACL", "LOG") == []
    assert server.log == ""


def test_the_rule_that_an_error_advises_is_the_documented_one():
    assert ACL_COMMAND.endswith(">PASSWORD " + rights.RULE.format(prefix="pencilpit"))


def test_every_command_that_the_store_sends_is_checked(redis):
    """A backup only reads, and a restore that fails half way is never opened."""
    known = {name.upper() for name in redis.call("COMMAND")}

    def unchecked(paths, checked):
        words = {w for path in paths for w in re.findall(r"""["']([A-Z]+)["']""", path.read_text())}
        return words & known - {each.split()[0] for each in checked}

    folder = Path(store.__file__).parent
    files = [path for path in folder.rglob("*") if path.suffix in (".py", ".lua")]
    serving = [
        path
        for path in files
        if not re.search("backup|export|embedded|rights", str(path.relative_to(folder)))
    ]
    playing = [
        path
        for path in serving
        if not re.search("migrat|format|connection|cluster|opening", str(path.relative_to(folder)))
    ]
    assert unchecked(serving, rights.FOR_STARTING) == set()
    assert unchecked(playing, rights.FOR_SCRIPTS) == set()


def test_a_script_checks_the_channel_that_its_game_is_woken_on():
    key = keys.GameKeys("site", "nim").uptime
    assert guard.channel_beside(key, 3) == keys.wake_channel("site", "nim", 3)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("resetchannels", "the channels pencilpit:*"),
        ("resetchannels &other:*", "the channels pencilpit:*"),
        ("resetkeys ~other:*", "the keys pencilpit:*"),
        ("resetkeys ~pencilpit:format", "the keys pencilpit:*"),
        ("resetkeys %R~pencilpit:*", "APPEND, "),
        ("-spublish", "SPUBLISH"),
        ("-time -zadd", "TIME, ZADD"),
        ("-evalsha", "EVALSHA"),
        ("-@scripting", "EVAL"),
    ],
)
def test_a_server_that_lacks_a_right_names_it_and_does_not_start(redis, change, named):
    rule = rights.RULE.format(prefix="pencilpit")
    redis.call("ACL", "SETUSER", "short", "reset", "on", ">pw", *rule.split(), *change.split())
    with pytest.raises(CannotOpen) as refusal:
        asyncio.run(connect(f"unix://short:pw@{redis.socket}", "pencilpit"))
    assert f"does not let this user use {named}" in str(refusal.value)
    assert str(refusal.value).endswith(rule)


@pytest.mark.parametrize(
    "change", ["resetchannels", "-zadd", "-expire", "resetkeys ~*:uptime ~*:deadlines ~*-dropped"]
)
def test_without_a_right_nothing_is_stored_and_with_it_play_goes_on(
    server, redis, ada, bob, change
):
    def stored():
        fleeting = (b":uptime", b":house-lease", b":closing")
        names = [name for name in redis.call("KEYS", "*") if not name.endswith(fleeting)]
        return {name: redis.call("DUMP", name) for name in names if b"ladder:" not in name}

    table = Table(ada, bob)
    before = stored()
    redis.call("ACL", "SETUSER", "pencilpit", *change.split())
    try:
        assert table.send(0).status_code == 503
        assert ada.post(f"{NIM}/matches", json={"players": [ada.name, None]}).status_code == 503
        if change != "resetchannels":
            assert server.public.post("/v1/players", json={"name": "late"}).status_code == 503
        assert server.public.get("/health").status_code == 503
        assert not redis_up(server)
        assert stored() == before
    finally:
        add_documented_user(redis)
    recovered(server)
    table.play(range(2))
    assert "its ACL" in server.log

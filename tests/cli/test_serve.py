import json
import socket
import subprocess
import sys

import pytest

from pencilpit.cli.commands.serve import serve
from tests.api.play import ok
from tests.servers import PATIENCE, environment, install_plugins


def refusal(tmp_path, *flags, env=None):
    """What a server that cannot start says."""
    command = [sys.executable, "-m", "pencilpit", "serve", *map(str, flags)]
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env=environment(env),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode != 0
    assert len(done.stderr.strip().splitlines()) == 1, done.stderr
    return done.stderr


@pytest.fixture
def held_port():
    """A port of this test's own, which refuses connections until `listen` is called."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


def test_a_port_in_use_gets_a_plain_message(tmp_path, held_port):
    held_port.listen()
    port = held_port.getsockname()[1]
    assert f"Port {port} is in use" in refusal(tmp_path, "--port", port)
    assert list(tmp_path.iterdir()) == []


def test_an_unreachable_redis_gets_a_plain_message_without_its_password(tmp_path, held_port):
    address = f"127.0.0.1:{held_port.getsockname()[1]}"
    variables = {"PENCILPIT_PORT": "0", "PENCILPIT_REDIS_URL": f"redis://:hunter2@{address}"}
    said = refusal(tmp_path, env=variables)
    assert f"Cannot reach Redis at redis://{address}" in said
    assert "hunter2" not in said


def test_a_redis_url_that_is_none_gets_a_plain_message(tmp_path):
    assert "redis://" in refusal(tmp_path, "--port", 0, "--redis-url", "no-scheme")


def test_a_data_folder_that_is_a_file_gets_a_plain_message(tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot use the data folder" in refusal(tmp_path, "--port", 0, "--data", "file")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--redis-url", "no-scheme"], "The Redis URL is not valid"),
        (["--workers", "many"], "'many' is not a valid integer"),
        (["--redis-prefix", "a b"], "--redis-prefix takes letters"),
        (["--wrokers", "2"], "No such option"),
    ],
)
def test_with_a_log_of_json_the_reason_for_not_starting_is_json(tmp_path, flags, cause):
    line = json.loads(refusal(tmp_path, "--port", 0, *flags, "--log-format", "json"))
    assert line["level"] == "error"
    assert cause in line["message"]


@pytest.mark.parametrize(
    ("value", "port"), [("tcp://10.0.0.11:80", 8000), ("udp://[fd00::b]:80", 8000), ("81", 81)]
)
def test_the_variables_of_a_kubernetes_service_are_no_settings(monkeypatch, value, port):
    for service in ("PENCILPIT", "PENCILPIT_REDIS"):
        monkeypatch.setenv(f"{service}_PORT", value)
        monkeypatch.setenv(f"{service}_PORT_80_TCP", value)
        monkeypatch.setenv(f"{service}_SERVICE_HOST", "10.0.0.11")
        monkeypatch.setenv(f"{service}_SERVICE_PORT", "80")
    given = serve.make_context("serve", []).params
    assert (given["host"], given["port"], given["redis_url"]) == ("127.0.0.1", port, None)


def test_a_broken_plugin_is_named_and_the_other_games_run(tmp_path, start_server):
    server = start_server(env=install_plugins(tmp_path / "plugins", broken="import not_a_module"))
    assert "broken" in server.log
    assert "not_a_module" in server.log
    assert "Traceback" not in server.log
    games = ok(server.public.get("/v1/games"))["items"]
    assert {"bulls-and-cows", "pitfall"} <= {game["name"] for game in games}
    assert ok(server.public.get("/health")) == {"status": "ok"}


def test_the_plugin_interface_loads_neither_the_web_framework_nor_redis():
    script = "import sys, pencilpit; sys.exit(bool({'litestar', 'redis'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

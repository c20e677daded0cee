"""The commands and settings of compose.yaml and the Dockerfile, run directly, with no Docker."""

import json
import re
import subprocess
import sys
from pathlib import Path

import yaml

from pencilpit.cli.commands.runner import runner
from pencilpit.store.embedded.binary import find_program
from tests.api.play import guessing, ok
from tests.redis_server import RedisServer
from tests.servers import PATIENCE, eventually

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
IMAGE = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]


def instructions(name):
    return re.findall(rf"^{name} (.*)", IMAGE, re.MULTILINE)


def passes(command, env=None):
    return subprocess.run(command, env=env, capture_output=True, timeout=PATIENCE).returncode == 0


def test_the_server_is_not_root_and_redis_is_not_published():
    assert int(instructions("USER")[-1]) > 0
    assert "user" not in SERVICES["server"]
    assert "ports" not in SERVICES["redis"]
    assert SERVICES["redis"]["volumes"] == ["data:/data"]


def test_a_runner_is_given_only_its_own_settings_and_no_way_to_redis():
    service = SERVICES["runner"]
    assert service["environment"].keys() <= {option.envvar for option in runner.params}
    assert not {"env_file", "ports", "container_name"} & service.keys()
    assert "networks" not in SERVICES["redis"]
    assert set(service["networks"]) == set(SERVICES["server"]["networks"]) - {"default"}


def test_the_services_lose_nothing_and_their_health_checks_tell_the_truth(tmp_path, start_server):
    _, *flags = SERVICES["redis"]["command"]
    settings = {name[2:]: value for name, value in zip(flags[::2], flags[1::2], strict=True)}
    # These would be a careless Redis's, were they not overridden.
    careless = {"appendonly": "no", "appendfsync": "no", "maxmemory-policy": "allkeys-lru"}
    program, engine = find_program()

    with RedisServer(tmp_path / "volume", **careless | settings) as redis:
        env = dict(each.split("=") for each in instructions("ENV") if each.startswith("PENCILPIT"))
        env |= SERVICES["server"]["environment"] | {"PENCILPIT_REDIS_URL": redis.url}
        script, subcommand = json.loads(*instructions("CMD"))
        assert subcommand == "serve"
        command = [Path(sys.executable).with_name(script)]
        server = start_server("--host=127.0.0.1", env=env, command=command)

        _, *check = json.loads(instructions("HEALTHCHECK")[0].partition(" CMD ")[2])
        server_check = [sys.executable, *check], {"PENCILPIT_PORT": str(server.port)}
        _, _, *check = SERVICES["redis"]["healthcheck"]["test"]
        redis_check = [program.with_name(f"{engine.name}-cli"), "-s", redis.socket, *check]

        assert passes(redis_check)
        assert passes(*server_check)
        assert "can be lost" not in server.log
        url = guessing(server.player(), server.player())
        with redis.killed():
            assert not passes(redis_check)
            assert not passes(*server_check)
        eventually(lambda: passes(*server_check))
        assert ok(server.public.get(url))["step"] == 2
        assert not server.data.exists()

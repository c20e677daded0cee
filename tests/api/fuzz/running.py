"""Runs Schemathesis, with all of its checks, against a server of its own."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.api.play import ok, url_of
from tests.redis_server import RedisServer
from tests.servers import Server, environment, eventually

ROOT = Path(__file__).parents[3]
CONFIG = Path(__file__).with_name("schemathesis.toml")
ROOMY = ("--max-open-ladders", "--max-open-matches", "--max-invitations", "--max-versions")


class Reply(NamedTuple):
    operation: str
    phase: str
    status: int
    step: int | None
    """Only of an accepted move, in a match that is still being played."""


class Fuzzer:
    def __init__(self, server):
        self.server = server
        self._replies = server.folder / "replies.jsonl"
        # The player of the document's examples.
        self.ada = server.client(**ok(server.public.post("/v1/players", json={"name": "ada"}), 201))

    def play_rated_matches(self, game):
        """So that standings, records, submissions and a duel have something to be checked."""
        ada, path = self.ada, f"/v1/games/{game}"
        group = max(2, ok(ada.get(f"{path}/ladders/main"))["seats"])
        ok(ada.put(f"{path}/ladders/main/entry", json={"version": "v3", "max_matches": group}))
        terms = {"players": [ada.name, "house-random"], "max_matches": group}
        duel = ok(ada.post(f"{path}/duels", json=terms), 201)
        files = [{"name": "bot.py", "text": "def play(match): pass"}]
        ok(ada.post(f"{path}/ladders/main/submissions", json={"files": files}), 201)

        def resign_until_all_have_ended():
            for match in ok(ada.get(f"{path}/turns", params={"wait": 0.2}))["turns"]:
                ok(ada.post(f"{url_of(match)}/resign"))
            ladders = ("main", duel["ladder"])
            return all(ok(ada.get(f"{path}/ladders/{each}"))["ended"] >= group for each in ladders)

        eventually(resign_until_all_have_ended)

    def run(self, *flags, more_config=""):
        """Prints its report, and returns whether it passed."""
        url, folder = self.server.url, self.server.folder
        (folder / "schemathesis.toml").write_text(CONFIG.read_text() + more_config)
        program = [sys.executable, "-m", "schemathesis.cli"]
        target = [f"{url}/v1/openapi.json", "--header", f"Authorization: Bearer {self.ada.token}"]
        env = {
            "FUZZ_URL": url,
            "FUZZ_TOKEN": self.ada.token,
            "FUZZ_REPLIES": str(self._replies),
            "PYTHONPATH": str(ROOT),
            "no_proxy": "*",
        }
        command = [*program, "run", *target, "--checks=all", *flags]
        return subprocess.run(command, cwd=folder, env=environment(env)).returncode == 0

    def replies(self):
        return [Reply(*json.loads(line)) for line in self._replies.read_text().splitlines()]

    def faults_logged(self):
        return [line for line in self.server.log.splitlines() if "Traceback" in line]


@contextmanager
def fuzzer(folder):
    flags = [f"{flag}=1000000" for flag in ROOMY]
    flags += "--max-submissions=1000000", "--runner-key=one-that-no-runner-has"
    # A busy disk would stall a durable Redis, and the honest 503 would count as a failure.
    with (
        RedisServer(folder / "redis", appendonly="no") as redis,
        Server(folder, "--redis-url", redis.url, *flags, house=True) as server,
    ):
        yield Fuzzer(server)

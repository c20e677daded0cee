"""Real servers for tests, each a `pencilpit serve` process on a free port of the loopback."""

import itertools
import os
import signal
import socket
import subprocess
import sys
import time
from hashlib import sha256
from pathlib import Path

import httpx

from pencilpit.store.embedded.process import EmbeddedRedis

PATIENCE = 60
"""Seconds. Far more than anything takes, so that a loaded machine fails no test."""

_numbers = itertools.count()


def unique(stem):
    return f"{stem}{next(_numbers)}"


def eventually(condition, seconds=PATIENCE):
    """Wait until `condition()` is truthy, and return that value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, f"still not true after {seconds} s"
        time.sleep(0.02)
    return value


def reserve_port():
    """A socket that keeps a port from all but a server that asks for it, also between restarts."""
    held = socket.socket()
    held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    held.bind(("127.0.0.1", 0))
    return held


def install_plugins(folder, **modules):
    """Make a folder that, on PYTHONPATH, installs each module as a package of its own."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in modules.items():
        (folder / f"{name}.py").write_text(
            source if isinstance(source, str) else source.read_text()
        )
        info = folder / f"{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[pencilpit]\n{name} = {name}\n")
    return {"PYTHONPATH": str(folder)}


def environment(extra=None):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PENCILPIT_")}
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every server would compile its source.
    for_tests = {"PENCILPIT_HOUSE_MATCHES": "0", "PENCILPIT_MAX_REGISTRATIONS": "1000000"}
    return inherited | for_tests | (extra or {})


def _prefix(data):
    return sha256(os.fsencode(data)).hexdigest()[:12]


class Client(httpx.Client):
    def __init__(self, url, name=None, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(
            base_url=url, headers=headers, timeout=PATIENCE + 10, verify=False, trust_env=False
        )
        self.name = name
        self.token = token


class Server:
    """With no --redis-url among the flags, it runs its own Redis on `folder`/data."""

    cluster_url = None
    """If set, a data folder stands for a prefix of its own on this cluster instead."""

    def __init__(self, folder, *flags, env=None, house=False, command=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = self.folder / "data"
        self.flags = [*map(str, flags), *([] if house else ["--no-house-bots"])]
        self.env = environment(env)
        self.command = command or [sys.executable, "-m", "pencilpit"]
        self.port = 0
        self.process = None
        self._clients = []

    def start(self):
        """Start it, on the same port as before if it has run."""
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [
                    *self.command,
                    "serve",
                    "--port",
                    str(self.port),
                    "--data",
                    self.data,
                    *self.flags,
                ],
                cwd=self.folder,
                env=self._on_cluster() | self.env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        with self.process.stdout as output:
            line = output.readline()
        assert line.startswith("pencilpit is serving at "), self.log
        self.url = line.split()[-1]
        self.port = int(self.url.rpartition(":")[2])
        self.public = self.client()
        return self

    def _on_cluster(self):
        if self.cluster_url is None or "--redis-url" in self.flags:
            return {}
        data = self.flags[self.flags.index("--data") + 1] if "--data" in self.flags else self.data
        return {"PENCILPIT_REDIS_URL": self.cluster_url, "PENCILPIT_REDIS_PREFIX": _prefix(data)}

    @property
    def prefix(self):
        return _prefix(self.data) if self.cluster_url else "pencilpit"

    def store_flags(self):
        """What an admin command needs to reach its data."""
        cluster = "--redis-url", self.cluster_url, "--redis-prefix", self.prefix
        return "--data", self.data, *(cluster if self.cluster_url else ())

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    def kill(self):
        """`kill -9` the server alone. An embedded Redis lives on."""
        self.stop(signal.SIGKILL)

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def client(self, name=None, token=None):
        self._clients.append(Client(self.url, name, token))
        return self._clients[-1]

    def player(self, stem="player"):
        """Register a new player, and return a client that has its `name` and `token`."""
        reply = self.public.post("/v1/players", json={"name": unique(stem)})
        assert reply.status_code == 201, reply.text
        return self.client(**reply.json())

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        if self.stop() != 0 and (self.data / "redis.json").exists():
            with EmbeddedRedis(self.data):
                pass  # Leaving stops the Redis that a killed server left behind.

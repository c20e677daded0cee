"""A real Redis that a test can kill, pause and fill, as a server's --redis-url."""

import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from pencilpit.store.embedded.binary import find_program
from pencilpit.store.opening import DURABLE
from tests.servers import PATIENCE, eventually


@contextmanager
def paused(*processes):
    for process in processes:
        process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for process in processes:
            process.send_signal(signal.SIGCONT)


def call(socket, *command):
    retry = Retry(NoBackoff(), 0)
    with redis.Redis(unix_socket_path=socket, socket_timeout=PATIENCE, retry=retry) as client:
        return client.execute_command(*command)


class RedisServer:
    """Durable, unless `settings` say otherwise. A restart finds its socket free, unlike a port."""

    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._home = tempfile.TemporaryDirectory(dir="/tmp")
        self.socket = f"{self._home.name}/redis"
        self.url = f"unix://{self.socket}"
        self.settings = DURABLE | {"port": 0, "unixsocket": self.socket, "save": ""} | settings

    def start(self):
        flags = [word for name, x in self.settings.items() for word in (f"--{name}", str(x))]
        with (self.folder / "redis.log").open("a") as log:
            self.process = subprocess.Popen(
                [find_program()[0], *flags], cwd=self.folder, stdout=log
            )
        eventually(self._answers)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def call(self, *command):
        return call(self.socket, *command)

    def is_on_disk(self):
        """A replica that has just been sent everything has yet to write it down."""
        state = self.call("INFO", "persistence")
        return not (state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"])

    @contextmanager
    def killed(self):
        self.kill()
        try:
            yield
        finally:
            self.start()

    def paused(self):
        return paused(self.process)

    def full(self, most_bytes=1):
        return self._limited("maxmemory", most_bytes)

    def short_of_replicas(self):
        return self._limited("min-replicas-to-write", 9)

    @contextmanager
    def _limited(self, setting, value):
        self.call("CONFIG", "SET", setting, value)
        try:
            yield
        finally:
            self.call("CONFIG", "SET", setting, 0)

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "redis.log").read_text()
        with suppress(redis.ConnectionError):
            return self.call("DBSIZE") >= 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        self._home.cleanup()

"""A real Redis as a child process, on a data folder and a private socket.

The Redis itself holds a lock on the folder, so a folder never has two, even after `kill -9`.

users.lock     shared by all who use it; the last to leave stops it
redis.json     the engine that wrote the data, and the socket of the running Redis
redis.log      its log
appendonlydir  the data
"""

import fcntl
import logging
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import IO, Literal, Self
from urllib.parse import quote

import msgspec
from redis import Redis
from redis.exceptions import BusyLoadingError

from pencilpit.store.connection import FAILURES
from pencilpit.store.embedded import aof_repair
from pencilpit.store.embedded.binary import Engine, find_program
from pencilpit.store.errors import CannotOpen, Unavailable
from pencilpit.store.opening import DURABLE

logger = logging.getLogger(__name__)

_SETTINGS = DURABLE | {
    "port": "0",
    "unixsocketperm": "700",
    "save": "",
    "aof-load-truncated": "no",
    # Up to these sizes Redis searches item by item, which on a busy ladder is a tenth of its work.
    "hash-max-listpack-entries": "32",
    "zset-max-listpack-entries": "32",
}
_START_SECONDS = 30
_REPLY_SECONDS = 0.2
_STOP_SECONDS = 0.3
"""Short, as all is on disk already, and a Redis that is slow to stop can be killed."""
_WATCH_SECONDS = 0.2
_RETRY_SECONDS = 2
_LEAST_FREE_BYTES = 64 * 1024


class _Note(msgspec.Struct):
    engine: Engine
    socket: str


class EmbeddedRedis:
    """While open, as a context manager, it keeps a Redis running on the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        self._socket = ""
        self._child: subprocess.Popen[bytes] | None = None
        self._closing = threading.Event()
        self._watcher = threading.Thread(target=self._restart_when_it_dies, daemon=True)

    @property
    def url(self) -> str:
        return f"unix://{quote(self._socket)}"

    def __enter__(self) -> Self:
        try:
            with ExitStack() as undo:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._users = (self.folder / "users.lock").open("a")
                undo.callback(self._leave)
                fcntl.flock(self._users, fcntl.LOCK_SH)
                self._start_or_attach()
                self._watcher.start()
                undo.pop_all()
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise CannotOpen(f"Cannot use the data folder {self.folder}: {cause}") from None
        return self

    def __exit__(self, kind: object = None, error: object = None, *_: object) -> None:
        self._closing.set()
        self._watcher.join()
        self._leave()
        if isinstance(error, CannotOpen | Unavailable) and (full := self._full_disk()):
            raise CannotOpen(f"{full}. {error}") from None

    def _full_disk(self) -> str | None:
        """Redis exits when it cannot write, and may have no room to log why."""
        with suppress(OSError):
            if shutil.disk_usage(self.folder).free < _LEAST_FREE_BYTES:
                return f"The disk that holds {self.folder} is full"
        return None

    def _start_or_attach(self) -> None:
        give_up = time.monotonic() + _START_SECONDS
        started = False
        while not self._closing.is_set():
            with _locking(self.folder) as lock:
                if lock is not None:
                    if started or not aof_repair.ends_cleanly(self.folder):
                        mended = aof_repair.mend(self.folder)
                        if started and not mended:
                            cause = self._full_disk() or self._last_words()
                            raise CannotOpen(f"Redis would not start: {cause}")
                    self._spawn(lock)
                    started = True
            note = self._note()
            state = note and _state(note.socket, self.folder)
            if note and state == "ready":
                self._socket = note.socket
                return
            if state == "loading":
                give_up = time.monotonic() + _START_SECONDS
            if time.monotonic() > give_up:
                raise CannotOpen(f"The Redis on {self.folder} does not answer; see redis.log there")
            time.sleep(0.02)

    def _spawn(self, lock: int) -> None:
        if self._child is not None:
            self._child.wait()
        note = self._note()
        program, engine = find_program(note.engine if note else None)
        path = _make_socket_path(self.folder, self._socket)
        draft = self.folder / "redis.json.new"
        draft.write_bytes(msgspec.json.encode(_Note(engine, path)))
        draft.replace(self.folder / "redis.json")
        flags = [word for name, value in _SETTINGS.items() for word in (f"--{name}", value)]
        with (self.folder / "redis.log").open("ab") as log:
            # A session of its own, so that Ctrl-C reaches the server first.
            self._child = subprocess.Popen(
                [program, "--unixsocket", path, *flags],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock],
                start_new_session=True,
            )

    def _note(self) -> _Note | None:
        try:
            return msgspec.json.decode((self.folder / "redis.json").read_bytes(), type=_Note)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def _is_running(self) -> bool:
        with _locking(self.folder) as lock:
            return lock is None

    def _restart_when_it_dies(self) -> None:
        while not self._closing.wait(_WATCH_SECONDS):
            try:
                if not self._is_running():
                    logger.warning("The embedded Redis has stopped; starting it again")
                    if full := self._full_disk():
                        logger.error("%s", full)
                    self._start_or_attach()
            except (CannotOpen, OSError) as error:
                logger.error("%s", error)
                self._closing.wait(_RETRY_SECONDS)

    def _leave(self) -> None:
        with self._users:
            if _try_lock(self._users):
                self._stop()

    def _stop(self) -> None:
        if self._socket:
            give_up = time.monotonic() + _STOP_SECONDS
            with suppress(*FAILURES), _client(self._socket) as client:
                client.execute_command("SHUTDOWN", "NOSAVE")
            with suppress(OSError):
                while self._is_running() and time.monotonic() < give_up:
                    time.sleep(0.01)
        if self._child is not None:
            self._child.kill()
            self._child.wait()
        if self._socket and Path(self._socket).parent != self.folder:
            with suppress(OSError):
                Path(self._socket).parent.rmdir()

    def _last_words(self) -> str:
        log = self.folder / "redis.log"
        lines = log.read_text(errors="replace").strip().splitlines()
        return f"{lines[-1] if lines else 'it said nothing'} (see {log})"


@contextmanager
def _locking(folder: Path) -> Iterator[int | None]:
    """The folder's locked descriptor, or None if it is held. A lock file could be deleted."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor if _try_lock(descriptor) else None
    finally:
        os.close(descriptor)


def _try_lock(file: IO[str] | int) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _make_socket_path(folder: Path, known: str) -> str:
    """`known` comes first, as all the users of a restarted Redis look for it there.

    A socket cannot be beside the data if that path is long, or its file system has no sockets.
    """
    name = f"pencilpit-{sha256(bytes(folder)).hexdigest()[:16]}"
    elsewhere = [Path(home, name, "s") for home in (tempfile.gettempdir(), "/tmp")]
    for path in [*([Path(known)] if known else []), folder / "redis.sock", *elsewhere]:
        with suppress(OSError, UnicodeError), socket.socket(socket.AF_UNIX) as trial:
            if path.parent.name == name:
                # Made afresh, which fails if another user has put something there.
                shutil.rmtree(path.parent, ignore_errors=True)
                path.parent.mkdir(mode=0o700)
            path.unlink(missing_ok=True)
            trial.bind(str(path).encode())
            path.unlink()
            return str(path)
    raise CannotOpen(f"Cannot make a socket in {folder} or in /tmp; pass --redis-url instead")


def _client(path: str) -> Redis:
    return Redis.from_url(f"unix://{quote(path)}", socket_timeout=_REPLY_SECONDS, protocol=2)


def _state(path: str, folder: Path) -> Literal["ready", "loading"] | None:
    """A copied folder's note names the socket of the original, so ask whose Redis this is."""
    try:
        with _client(path) as client:
            client.ping()
            _, directory = client.execute_command("CONFIG", "GET", "dir")
        return "ready" if folder.samefile(os.fsdecode(directory)) else None
    except BusyLoadingError:
        return "loading"
    except FAILURES:
        return None

"""Limits on a whole sandbox's memory and processes, by cgroups of either version.

Nothing is written to a cgroup but to those made here, which lie below this process's own.
"""

import errno
import itertools
import os
import re
import shlex
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pencilpit.hosting.held_folder import HeldFolder
from pencilpit.hosting.limits import Limits

_CONTROLLERS = ("memory", "pids")
_EMPTY_SECONDS = 5


class Cgroup:
    """One sandbox's. In version 2 the two folders are the same."""

    def __init__(self, version: int, memory: Path, pids: Path) -> None:
        self._version = version
        self._memory, self._pids = memory, pids
        self._folders = list(dict.fromkeys((memory, pids)))

    def create(self, limits: Limits) -> None:
        for folder in self._folders:
            folder.mkdir()
        size = str(limits.memory_mb << 20)
        if self._version == 1:
            (self._memory / "memory.limit_in_bytes").write_text(size)
            swap, most = self._memory / "memory.memsw.limit_in_bytes", size
        else:
            (self._memory / "memory.max").write_text(size)
            swap, most = self._memory / "memory.swap.max", "0"
        if swap.exists():
            swap.write_text(most)
        (self._pids / "pids.max").write_text(str(limits.processes))

    def joining(self) -> list[str]:
        """What to put before a command, for it to run in this cgroup or not at all.

        To move another process the kernel waits some 20 ms, but not for a thread that moves itself.
        """
        file = "tasks" if self._version == 1 else "cgroup.procs"
        joins = (f"echo 0 > {shlex.quote(str(folder / file))}" for folder in self._folders)
        return ["/bin/sh", "-c", " && ".join([*joins, 'exec "$@"']), "sh"]

    def ran_out_of_memory(self) -> bool:
        events = self._memory / ("memory.oom_control" if self._version == 1 else "memory.events")
        with suppress(OSError):
            return bool(re.search(r"oom_kill [1-9]", events.read_text()))
        return False

    def remove(self) -> None:
        for folder in self._folders:
            _remove_once_empty(folder)


class Cgroups:
    """This process's, from which each sandbox gets its own."""

    def __init__(self, version: int, parents: list[Path]) -> None:
        """Raises `OSError` unless they can be made."""
        self.version = version
        self._numbers = itertools.count()
        self._held: list[HeldFolder] = []
        try:
            for parent in parents:
                self._held.append(HeldFolder(parent, _remove_with_children))
            if version == 2:
                (self._held[0].path / "cgroup.subtree_control").write_text("+memory +pids")
        except OSError:
            self.close()
            raise

    def new(self) -> Cgroup:
        name = f"{os.getpid()}-{next(self._numbers)}"  # A forked process has the same numbers.
        return Cgroup(self.version, self._held[0].path / name, self._held[-1].path / name)

    def close(self) -> None:
        while self._held:
            self._held.pop().close()


def find_cgroups(proc: Path = Path("/proc/self")) -> Cgroups | None:
    """None where this process may not make any."""
    with suppress(OSError):
        own = dict(_own_cgroups(proc))
        if all(name in own for name in _CONTROLLERS):
            return Cgroups(1, list(dict.fromkeys(own[name] for name in _CONTROLLERS)))
        if "" in own:
            handed_down = (own[""] / "cgroup.subtree_control").read_text().split()
            if all(name in handed_down for name in _CONTROLLERS):
                return Cgroups(2, [own[""]])
    return None


def _own_cgroups(proc: Path) -> Iterator[tuple[str, Path]]:
    """By controller, which is empty for version 2."""
    paths: dict[str, Path] = {}
    for line in (proc / "cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        paths |= dict.fromkeys(controllers.split(","), Path(path))
    for line in (proc / "mountinfo").read_text(errors="replace").splitlines():
        fields = line.split(" ")
        root, mounted, kind, options = fields[3], fields[4], fields[-3], fields[-1]
        for name in {"cgroup": options.split(","), "cgroup2": [""]}.get(kind, ()):
            if name in paths and paths[name].is_relative_to(root) and ".." not in paths[name].parts:
                yield name, Path(mounted, paths[name].relative_to(root))


def _remove_with_children(folder: Path) -> None:
    for child in folder.iterdir():
        if child.is_dir():
            _remove_once_empty(child)
    folder.rmdir()


def _remove_once_empty(folder: Path) -> None:
    """Processes that have been killed take a moment to leave."""
    began = time.monotonic()
    while (waited := time.monotonic() - began) < _EMPTY_SECONDS:
        try:
            return folder.rmdir()
        except OSError as error:
            if error.errno != errno.EBUSY:
                return None
        time.sleep(max(waited / 4, 0.0005))
    return None

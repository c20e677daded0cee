"""Makes a fresh sandbox for each command that it is given."""

import compileall
import os
import select
import shutil
import socket
import tempfile
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from time import monotonic
from typing import Self

import pencilpit_client
from pencilpit.hosting.bubblewrap import Bubblewrap
from pencilpit.hosting.cgroups import find_cgroups
from pencilpit.hosting.held_folder import HeldFolder
from pencilpit.hosting.limits import Limits, NoSandbox
from pencilpit.hosting.mounts import HOME, Mounts, private_paths
from pencilpit.hosting.output import Output
from pencilpit.hosting.sandboxed_process import SandboxedProcess
from pencilpit.hosting.toolchains import Toolchain, find_toolchain
from pencilpit_client.child import how_it_ended
from pencilpit_client.languages import TITLES

__all__ = ["Finished", "Job", "Limits", "NoSandbox", "Sandbox"]

_CHECK_SECONDS = 60
_HOW_TO_ALLOW = (
    "bubblewrap needs user namespaces and a /proc of its own, which a container or AppArmor may "
    "deny; docs/sandbox.md says how to allow them"
)


@dataclass(frozen=True)
class Job:
    language: str | None
    """Whose toolchain it sees."""
    command: Sequence[str]
    folder: Path | None = None
    """The bot's files."""
    core: int | None = None
    limits: Limits = field(default_factory=Limits)
    variables: Mapping[str, str] = field(default_factory=dict)
    serve: Callable[[socket.socket], object] | None = None
    """Gets each connection to the port in `loopback.URL`, on a thread of its own."""


@dataclass(frozen=True)
class Finished:
    stdout: bytes
    stderr: str
    failure: str | None
    """As in "exited with status 1"."""


class Sandbox:
    """Raises `NoSandbox` unless a trial one works. Any thread, and a forked process, may use it.

    `hidden` are folders and files that no bot may see, even if they lie among a toolchain's.
    """

    def __init__(self, hidden: Iterable[Path] = (), use_cgroups: bool = True) -> None:
        self._bubblewrap = Bubblewrap()
        self._hidden = [*hidden, *private_paths()]
        self._toolchains: dict[str | None, tuple[Toolchain, Mounts]] = {}
        self._working: set[str] = set()
        try:
            folder = HeldFolder(Path(tempfile.gettempdir()), shutil.rmtree)
        except OSError as error:
            raise NoSandbox(f"The sandbox needs a temporary folder: {error}") from None
        self.folder = folder.path
        """For builds. It is private, and is removed at the end."""
        self._cgroups = find_cgroups() if use_cgroups else None
        closing = [folder.close, *([self._cgroups.close] if self._cgroups else [])]
        self.close = weakref.finalize(self, partial(_call_each, closing))
        try:
            self._try_out()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def limited_by(self) -> str:
        return f"cgroups v{self._cgroups.version}" if self._cgroups else "rlimits"

    @cached_property
    def languages(self) -> list[str]:
        """Those whose toolchain is installed, and runs in a sandbox."""
        for language in TITLES:
            with suppress(NoSandbox):
                self.require(language)
        return [language for language in TITLES if language in self._working]

    def require(self, language: str) -> None:
        """Raises `NoSandbox`, with the reason, unless it is one of the `languages`."""
        if language not in self._working:
            if language == "python":
                # No bot can write the bytecode, so each would compile the SDK afresh.
                compileall.compile_dir(Path(pencilpit_client.__file__).parent, quiet=2)
            self.check(language)
            self._working.add(language)

    def check(self, language: str | None, core: int | None = None) -> None:
        """Raises `NoSandbox` unless it works now. That tells a bot's failure from the machine's."""
        job = Job(
            language, self._toolchain(language)[0].check, core=core, serve=socket.socket.close
        )
        if failure := (finished := self.run(job, _CHECK_SECONDS)).failure:
            cause = finished.stderr.strip()[-1000:] or f"a trial {failure}"
            if language is None:
                raise NoSandbox(f"No sandbox can be made: {cause}")
            raise NoSandbox(f"{TITLES[language]} does not run in the sandbox: {cause}")

    def program(self, language: str, name: str) -> str:
        return str(self._toolchain(language)[0].programs.get(name, name))

    def start(self, job: Job, output: Output) -> SandboxedProcess:
        """Raises `NoSandbox`."""
        toolchain, mounts = self._toolchain(job.language)
        name, *arguments = job.command
        folders = [str(program.parent) for program in toolchain.programs.values()]
        variables = {
            "PATH": os.pathsep.join(dict.fromkeys([*folders, "/usr/bin", "/bin"])),
            "HOME": HOME,
            "LANG": "C.UTF-8",
            **toolchain.variables,
            **job.variables,
        }
        command = [str(toolchain.programs.get(name, name)), *arguments]
        cgroup = self._cgroups.new() if self._cgroups else None
        try:
            shown = mounts.arguments(job.folder, job.limits.disk_mb)
            if cgroup is not None:
                cgroup.create(job.limits)
            held = self._bubblewrap.start(
                cgroup.joining() if cgroup else [], shown, command, variables
            )
            return SandboxedProcess(held, cgroup, job.core, job.limits, output, job.serve)
        except OSError as error:
            if cgroup is not None:
                cgroup.remove()
            raise NoSandbox(f"No sandbox can be made: {error}") from None

    def run(self, job: Job, seconds: float) -> Finished:
        """To its end. Its stdout may be as large as its disk. Raises `NoSandbox`."""
        stdout, output, failure = bytearray(), Output(), None
        running, until = self.start(job, output), monotonic() + seconds
        try:
            assert running.process.stdin is not None and running.process.stdout is not None
            running.process.stdin.close()
            pipe, poll = running.process.stdout, select.poll()
            poll.register(pipe, select.POLLIN)
            # bubblewrap itself holds the pipe open until it exits.
            while failure is None:
                if (left := until - monotonic()) <= 0 or not poll.poll(left * 1000):
                    failure = f"took more than {seconds:g} s"
                elif not (data := pipe.read(1 << 16)):
                    running.process.wait()
                    break
                elif len(stdout) + len(data) > job.limits.disk_mb << 20:
                    failure = f"wrote more than {job.limits.disk_mb} MB"
                else:
                    stdout += data
        finally:
            status = running.end()
            running.close_pipes()
        failure = running.breach or failure or (how_it_ended(status) if status else None)
        return Finished(bytes(stdout), str(output), failure)

    def _try_out(self) -> None:
        try:
            self.check(None)
        except NoSandbox as error:
            if self._cgroups is None:
                raise NoSandbox(f"{str(error).rstrip('.')}. {_HOW_TO_ALLOW}") from None
            self._cgroups = None  # They can be made, but perhaps not joined.
            self._try_out()

    def _toolchain(self, language: str | None) -> tuple[Toolchain, Mounts]:
        if language not in self._toolchains:
            toolchain = find_toolchain(language) if language else Toolchain()
            self._toolchains[language] = toolchain, Mounts(toolchain.shown, self._hidden)
        return self._toolchains[language]


def _call_each(functions: Iterable[Callable[[], object]]) -> None:
    for function in functions:
        function()

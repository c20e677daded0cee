"""Finding bubblewrap, and starting a command in it.

bubblewrap makes the sandbox's first process and holds it back, while its limits are set from here.
So no launcher has to run inside.
"""

import os
import re
import resource
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from pencilpit.conda_forge import FetchFailed, fetch
from pencilpit.hosting.limits import Limits, NoSandbox
from pencilpit.hosting.mounts import HOME
from pencilpit.hosting.seccomp import make_filter

_OLDEST = (0, 8)
_NOBODY = 65534
_OPEN_FILES = 256
_STACK_BYTES = 64 << 20
_ISOLATION = (
    *("--unshare-user", "--unshare-all", "--hostname", "sandbox", "--chdir", HOME),
    *("--die-with-parent", "--cap-drop", "ALL"),
)


class Bubblewrap:
    """Raises `NoSandbox`."""

    def __init__(self) -> None:
        if sys.platform != "linux":
            raise NoSandbox("The sandbox needs Linux; run this in a container or a virtual machine")
        self._filter = make_filter()
        self.program = _find_program()
        self._is_root = os.geteuid() == 0
        self._setpriv = shutil.which("setpriv", path="/usr/bin:/bin") or ""
        if self._is_root and not self._setpriv:
            raise NoSandbox(
                "As root the sandbox needs setpriv, of util-linux; install it, or be another user"
            )

    def start(
        self,
        before: Sequence[str],
        mounts: Sequence[str],
        command: Sequence[str],
        variables: Mapping[str, str],
    ) -> "HeldStart":
        """`before` is a command that runs the rest of its arguments. Raises `OSError`."""
        with ExitStack() as theirs, ExitStack() as unless_started:
            told, info = os.pipe()
            block, release = os.pipe()
            rules = os.memfd_create("seccomp")
            for fd in (told, info, block, rules):
                theirs.callback(os.close, fd)
            unless_started.callback(os.close, release)
            os.pwrite(rules, self._filter, 0)
            words = [*_ISOLATION, *mounts, "--seccomp", str(rules), "--info-fd", str(info)]
            if self._is_root:
                # Root reaches files that others cannot, so it sets the sandbox up. But it is bound
                # by no limit on processes, and owns the system's files, so the bot is nobody.
                words += ["--userns-block-fd", str(block)]
                words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--", self._setpriv]
                words += [f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"]
                words += ["--inh-caps=-all"]
            else:
                words += ["--block-fd", str(block)]
            process = subprocess.Popen(
                [*before, self.program, *words, "--", *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=variables,
                cwd="/",
                bufsize=0,
                pass_fds=(info, block, rules),
                start_new_session=True,
                umask=0o022,
            )
            unless_started.pop_all()
            return HeldStart(process, os.dup(told), release, self._is_root)


class HeldStart:
    """A sandbox that runs nothing until it is released. Each method raises `OSError`."""

    def __init__(
        self, process: subprocess.Popen[bytes], told: int, release: int, is_root: bool
    ) -> None:
        self.process = process
        self._told, self._release = told, release
        self._is_root = is_root

    def first_pid(self) -> int:
        """Of the process inside from which all others descend, and with which they die."""
        said = b""
        while not said.rstrip().endswith(b"}") and (more := os.read(self._told, 4096)):
            said += more
        if not (found := re.search(rb'"child-pid": (\d+)', said)):
            assert self.process.stderr is not None
            raise OSError(self.process.stderr.read(4096).decode(errors="replace").strip())
        return int(found[1])

    def release(self, pid: int) -> None:
        if self._is_root:
            for name in ("uid_map", "gid_map"):
                ranges = map(str.split, Path("/proc/self", name).read_text().splitlines())
                same = "".join(f"{first} {first} {count}\n" for first, _, count in ranges)
                Path(f"/proc/{pid}", name).write_text(same)
            for pipe in (self.process.stdin, self.process.stdout, self.process.stderr):
                assert pipe is not None
                os.fchmod(pipe.fileno(), 0o666)  # Or nobody could not open /dev/stdin.
        os.write(self._release, b".")

    def close(self) -> None:
        """This too releases it, so one that must not run has to be killed first."""
        os.close(self._told)
        os.close(self._release)


def set_rlimits(pid: int, limits: Limits, has_cgroup: bool) -> None:
    most = {
        resource.RLIMIT_CPU: limits.cpu_seconds,
        resource.RLIMIT_FSIZE: limits.disk_mb << 20,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NICE: 0,
        resource.RLIMIT_RTPRIO: 0,
        resource.RLIMIT_STACK: _STACK_BYTES,
    }
    if not has_cgroup:
        # Not RLIMIT_AS: a JVM, Node and NumPy all reserve far more than they use.
        most[resource.RLIMIT_DATA] = limits.memory_mb << 20
        most[resource.RLIMIT_NPROC] = limits.processes
    for kind, value in most.items():
        soft, hard = (value if n < 0 else min(n, value) for n in resource.getrlimit(kind))
        resource.prlimit(pid, kind, (soft if kind == resource.RLIMIT_STACK else hard, hard))
    # If the machine runs short, a bot goes before the runner does.
    with suppress(OSError):
        Path(f"/proc/{pid}/oom_score_adj").write_text("1000")


def _find_program() -> str:
    if (program := shutil.which("bwrap")) and _version(program) >= _OLDEST:
        return program
    oldest = ".".join(map(str, _OLDEST))
    try:
        return str(fetch(f"bubblewrap >={oldest}", "bubblewrap", "bubblewrap", 3) / "bin" / "bwrap")
    except FetchFailed as cause:
        raise NoSandbox(
            f"The sandbox needs bubblewrap {oldest} or newer, which could not be fetched from "
            f"conda-forge ({cause}). Install it, so that bwrap is on PATH."
        ) from None


def _version(program: str) -> tuple[int, ...]:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    except OSError:
        return ()
    return tuple(map(int, re.findall(r"\d+", said)))

"""Ends the processes that bots leave behind, also those that have left the bot's process group.

Only Linux lets a process adopt them. Elsewhere they live on, but keep nothing waiting.
"""

import os
import signal
import sys
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    if sys.platform == "linux":
        with suppress(ImportError, OSError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def reap_orphans(own: Container[int]) -> None:
    """Those that have exited. The processes in `own` are left to whoever started them."""
    if sys.platform == "linux":
        with suppress(ChildProcessError):
            flags = os.WEXITED | os.WNOHANG | os.WNOWAIT
            while (exited := os.waitid(os.P_ALL, 0, flags)) and exited.si_pid not in own:
                os.waitpid(exited.si_pid, 0)


def kill_orphans() -> None:
    """Killing one makes orphans of its children, so it goes on until none is left."""
    with suppress(ChildProcessError, PermissionError):
        while os.waitpid(-1, os.WNOHANG) and (children := _children()):
            for child in children:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _children() -> list[int]:
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            if int(stat.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(stat.parent.name))
    return children

"""Calling a function in a process of its own, where it cannot hold this interpreter's lock."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar, cast

T = TypeVar("T")

_CHILD = """\
import pickle, sys
sys.path[:] = sys.argv[1:]
pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
"""


def call_in_subprocess(work: Callable[[], T]) -> T:
    """It blocks. `work` and its result must bear pickling."""
    done = subprocess.run(
        [sys.executable, "-P", "-c", _CHILD, *sys.path],
        input=pickle.dumps(work),
        stdout=subprocess.PIPE,
        check=True,
        start_new_session=True,  # Ctrl-C is for the server.
    )
    return cast(T, pickle.loads(done.stdout))

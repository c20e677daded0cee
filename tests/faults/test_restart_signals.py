"""A process that replaces itself from inside signal handlers must not hand their masks on."""

import subprocess
import sys

SCRIPT = """
import os, signal, sys
from pencilpit.match.time_limits import Place
from pencilpit.runtime.stuck_rules import Restart

def start_afresh():
    show = "import signal; print(len(signal.pthread_sigmask(signal.SIG_BLOCK, [])))"
    os.execv(sys.executable, [sys.executable, "-c", show])

# As when both timers run out at once, and one handler starts on top of the other.
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM, signal.SIGPROF])
Restart(None, start_afresh)(Place("nim", "", "play"))
"""


def test_a_restarted_server_can_still_be_interrupted_by_its_timers():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.stdout == "0\n", done.stderr

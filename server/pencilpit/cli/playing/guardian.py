"""Runs a private server until stdin closes, and then removes every trace of it.

It is a process of its own because stdin closes however its parent ends, `kill -9` included.
Its one line of output is the server's URL. What the server logs goes to stderr.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

_READY = "pencilpit is serving at "
_STOP_SECONDS = 10


def main() -> None:
    served, done = threading.Event(), threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: done.set())
    # Settings meant for the user's real server, above all its Redis, must not reach this one.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PENCILPIT_")}
    env["PENCILPIT_HOUSE_MATCHES"] = "0"
    with tempfile.TemporaryDirectory(prefix="pencilpit-", ignore_cleanup_errors=True) as data:
        command = [sys.executable, "-P", "-m", "pencilpit", "serve", "--port", "0", "--data", data]
        server = subprocess.Popen(
            [*command, *sys.argv[1:]],
            env=env,
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            process_group=0,
        )

        def announce() -> None:
            for line in server.stdout or ():
                if line.startswith(_READY):
                    served.set()
                    with suppress(OSError):
                        os.write(1, line.removeprefix(_READY).encode())
            done.set()

        def outlive_parent() -> None:
            while os.read(0, 1024):
                pass
            done.set()

        for watch in (announce, outlive_parent):
            threading.Thread(target=watch, daemon=True).start()
        done.wait()
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(_STOP_SECONDS)
        with suppress(OSError):
            os.killpg(server.pid, signal.SIGKILL)
        if server.wait() != 0 and served.is_set():
            from pencilpit.store.embedded.process import EmbeddedRedis

            # The server could not stop its Redis. Whoever leaves the folder last does so.
            with EmbeddedRedis(Path(data)):
                pass


if __name__ == "__main__":
    main()

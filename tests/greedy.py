"""A greedy player, as a process of its own: it asks again the moment that it is answered.

python -m tests.greedy PORT TOKEN PATH...

Each path gets a connection. For each line on standard input, it prints how many replies have come
and how many of them were not 200.
"""

import asyncio
import re
import resource
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import uvloop

_LENGTH = re.compile(rb"content-length: (\d+)")


@contextmanager
def polling(port, token, paths):
    """Gives a function that returns the two counts. With no token, pass an empty one."""
    command = [sys.executable, "-m", "tests.greedy", str(port), token, *paths]
    pipe, root = subprocess.PIPE, Path(__file__).parents[1]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, cwd=root) as process:

        def counts():
            process.stdin.write(b"\n")
            return tuple(map(int, process.stdout.readline().split()))

        try:
            yield counts
        finally:
            process.kill()


async def _main(port, token, *paths):
    counts = [0, 0]
    headers = "host: test\r\n" + (f"authorization: Bearer {token}\r\n" if token else "")

    async def poll(path):
        reader, writer = await asyncio.open_connection("127.0.0.1", int(port))
        request = f"GET {path} HTTP/1.1\r\n{headers}\r\n".encode()
        while True:
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(_LENGTH.search(head)[1]))
            counts[0] += 1
            counts[1] += not head.startswith(b"HTTP/1.1 200")

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(poll(path)) for path in paths]
        while await asyncio.to_thread(sys.stdin.readline):
            print(*counts, flush=True)
        for task in tasks:
            task.cancel()


if __name__ == "__main__":
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_240), most))
    uvloop.run(_main(*sys.argv[1:]))

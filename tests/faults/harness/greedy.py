"""A player who polls without `wait` on many connections, in a process of its own.

It prints a line once every connection is asking. When its input closes, it prints as JSON the
median seconds that a request waited, and how many replies there were of each status.
"""

import asyncio
import json
import re
import resource
import sys
from collections import Counter
from statistics import median
from time import monotonic

import uvloop

CONNECTIONS = 1000


async def _poll(streams, request, waits, statuses):
    reader, writer = streams
    while True:
        waits.append(wait := [monotonic()])
        writer.write(request)
        try:
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
        except (OSError, EOFError):
            statuses["no_reply"] += 1
            return
        wait.append(monotonic())
        statuses[head.split()[1].decode()] += 1


async def _main(port, token, *paths):
    headers = f"Host: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n\r\n"
    requests = [f"GET {path} HTTP/1.1\r\n{headers}".encode() for path in paths]
    waits, statuses, polls = [], Counter(), []
    links = [await asyncio.open_connection("127.0.0.1", int(port)) for _ in range(CONNECTIONS)]
    for number, link in enumerate(links):
        request = requests[number % len(requests)]
        polls.append(asyncio.create_task(_poll(link, request, waits, statuses)))
    while not statuses:
        await asyncio.sleep(0.01)
    print("polling", flush=True)
    await asyncio.to_thread(sys.stdin.read)
    seconds = median((answered[0] if answered else monotonic()) - sent for sent, *answered in waits)
    print(json.dumps([seconds, statuses]), flush=True)


if __name__ == "__main__":
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (2 * CONNECTIONS, most_files))
    uvloop.run(_main(*sys.argv[1:]))

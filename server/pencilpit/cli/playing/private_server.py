"""A server that lasts as long as one command."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from subprocess import PIPE

from pencilpit.cli.output.terminal import note
from pencilpit.cli.playing.options import Terms
from pencilpit.cli.playing.outcome import ContestOutcome
from pencilpit_client import PencilpitError


async def on_a_server(
    play: Callable[[Terms], Awaitable[ContestOutcome]], terms: Terms
) -> ContestOutcome:
    if terms.url is not None:
        return await play(terms)
    async with private_server(house_bots=True) as url:
        return await play(replace(terms, url=url))


@asynccontextmanager
async def private_server(*, house_bots: bool) -> AsyncIterator[str]:
    """Gives its URL."""
    if sys.platform == "win32":
        raise PencilpitError("A private server needs Redis, which Windows lacks: use WSL or --url")
    guardian = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "pencilpit.cli.playing.guardian"),
        *([] if house_bots else ["--no-house-bots"]),
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        start_new_session=True,
    )
    assert guardian.stdin and guardian.stdout and guardian.stderr
    relay = asyncio.create_task(_relay(guardian.stderr))
    try:
        if not (url := (await guardian.stdout.readline()).decode().strip()):
            raise PencilpitError("The private server did not start")
        yield url
    finally:
        guardian.stdin.close()
        await guardian.wait()
        await relay


async def _relay(log: asyncio.StreamReader) -> None:
    async for line in log:
        note(f"server: {line.decode(errors='replace').rstrip()}", "dim")

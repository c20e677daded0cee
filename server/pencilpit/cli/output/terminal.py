"""How the client commands talk: results on stdout, all else on stderr, others' text as text."""

import logging
import re
import sys
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click
import msgspec
from rich.console import Console

from pencilpit_client import PencilpitError

T = TypeVar("T")

INTERRUPTED = 130

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PIPE_WIDTH = 160


def _console(*, stderr: bool) -> Console:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    return console


out = _console(stderr=False)
err = _console(stderr=True)


def plain(text: str) -> str:
    """Text that cannot move the cursor, or otherwise command the terminal."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def tell(text: str, style: str | None = None) -> None:
    """A line of the result."""
    out.print(plain(text), style=style, soft_wrap=True)


def note(text: str, style: str | None = None) -> None:
    """A remark on the way."""
    err.print(plain(text), style=style, soft_wrap=True)


def relay(printed: str) -> None:
    """What a bot has printed. There may be a great deal of it."""
    if err.is_interactive:
        note(printed)
    else:
        print(plain(printed), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)))


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage(), "dim")


@contextmanager
def reporting() -> Iterator[None]:
    """Turns what the SDK logs and raises into plain messages."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    log = logging.getLogger("pencilpit_client")
    notes = _Notes()
    log.addHandler(notes)
    log.setLevel(logging.INFO)
    try:
        yield
    except PencilpitError as error:
        raise click.ClickException(plain(str(error))) from None
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        log.removeHandler(notes)


def run(command: Coroutine[Any, Any, T]) -> T:
    import asyncio  # Slow to import, and a contest on this machine does without it.

    with reporting():
        return asyncio.run(command)

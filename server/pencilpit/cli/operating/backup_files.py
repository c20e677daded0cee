"""The file that a backup goes to or comes from, which may be `-` for a pipe."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

PIPE = "-"


@contextmanager
def creating(name: str) -> Iterator[IO[bytes]]:
    """A new file, for its owner's eyes only, that gets its name once it is whole and on disk."""
    with _explaining("write", name):
        if name == PIPE:
            if sys.stdout.isatty():
                raise click.ClickException("A backup is not text; send it to a file or a pipe")
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        path = Path(name).expanduser()
        _refuse_to_overwrite(path)
        descriptor, draft = tempfile.mkstemp(".partial", "pencilpit-", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            _refuse_to_overwrite(path)
            Path(draft).rename(path)
        finally:
            Path(draft).unlink(missing_ok=True)


@contextmanager
def opening(name: str) -> Iterator[IO[bytes]]:
    """A private copy, which can be read twice, and is the same both times."""
    with _explaining("read", name), tempfile.TemporaryFile() as copy:
        with click.open_file(str(Path(name).expanduser()), "rb") as source:
            shutil.copyfileobj(source, copy)
        yield copy


def _refuse_to_overwrite(path: Path) -> None:
    if os.path.lexists(path):
        raise click.ClickException(f"{path} exists, and was left alone; name a new file")


@contextmanager
def _explaining(verb: str, name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise click.ClickException(f"Cannot {verb} {name}: {error.strerror}") from None

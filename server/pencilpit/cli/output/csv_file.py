"""`--csv FILE`."""

import errno
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


def _writable(context: click.Context, flag: click.Parameter, file: Path | None) -> Path | None:
    """So that a slip is found before the contest is played, and not after."""
    if file is None:
        return None
    file = file.expanduser()
    if not file.parent.is_dir():
        raise click.BadParameter(f"there is no folder {file.parent}")
    if not file.exists() and not os.access(file.parent, os.W_OK):
        raise click.BadParameter(f"the folder {file.parent} cannot be written to")
    return file


def csv_file_option(
    flag: str, name: str, what: str
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(
        flag,
        name,
        type=click.Path(dir_okay=False, writable=True, readable=False, path_type=Path),
        callback=_writable,
        metavar="FILE",
        help=f"Write {what} there, for a spreadsheet.",
    )


csv_option = csv_file_option("--csv", "csv_file", "the standings")


def write_csv(file: Path, content: bytes) -> None:
    try:
        file.write_bytes(content)
    except OSError as error:
        cure = "; close it, if a spreadsheet has it open" if error.errno == errno.EACCES else ""
        raise click.ClickException(f"Cannot write {file}: {error.strerror}{cure}") from None

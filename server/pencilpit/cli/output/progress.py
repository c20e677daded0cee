"""A line that shows how far a run has come: a live bar on a terminal, and a log elsewhere."""

import time
from typing import Self

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from pencilpit.cli.output.terminal import err, note, plain

_LOG_SECONDS = 5


class ProgressLine:
    def __init__(self) -> None:
        self._bar = Progress(
            BarColumn(bar_width=16),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
            console=err,
            transient=True,
            disable=not err.is_interactive,
            refresh_per_second=5,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task("", total=None)
        self._logged = (time.monotonic(), "")

    def __enter__(self) -> Self:
        if err.is_interactive:
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if err.is_interactive:
            self._bar.stop()

    def show(self, text: str, share: float | None) -> None:
        total = None if share is None else 1
        self._bar.update(self._task, description=plain(text), completed=share, total=total)
        when, last = self._logged
        if not err.is_interactive and text != last and time.monotonic() - when > _LOG_SECONDS:
            self._logged = (time.monotonic(), text)
            note(text)

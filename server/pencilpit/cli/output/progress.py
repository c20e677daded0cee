"""A line that shows how far a run has come: a live bar on a terminal, and a log elsewhere."""

import time
from typing import Self

from pencilpit.cli.output.terminal import err, note, plain

_LOG_SECONDS = 5


class ProgressLine:
    def __init__(self) -> None:
        self._bar = None
        self._logged = (time.monotonic(), "")
        if err.is_interactive:
            from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

            self._bar = Progress(
                BarColumn(bar_width=16),
                TimeElapsedColumn(),
                TextColumn("{task.description}", markup=False),
                console=err,
                transient=True,
                refresh_per_second=5,
                redirect_stdout=False,
            )
            self._task = self._bar.add_task("", total=None)

    def __enter__(self) -> Self:
        if self._bar is not None:
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.stop()

    def show(self, text: str, share: float | None) -> None:
        when, last = self._logged
        if self._bar is not None:
            total = None if share is None else 1
            self._bar.update(self._task, description=plain(text), completed=share, total=total)
        elif text != last and time.monotonic() - when > _LOG_SECONDS:
            self._logged = (time.monotonic(), text)
            note(text)

"""Keeps a folder of records in step with a ladder on a server."""

from pathlib import Path
from typing import TYPE_CHECKING

from pencilpit.cli.output.terminal import note
from pencilpit.cli.playing.faults import save_record
from pencilpit_client import PencilpitError, Unreachable

if TYPE_CHECKING:
    from pencilpit_client import AsyncClient


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PencilpitError(f"Cannot save the records in {folder}: {error.strerror}") from None


class RecordSaver:
    def __init__(self, client: "AsyncClient", game: str, ladder: str, folder: Path) -> None:
        self._client = client
        self._where = (game, ladder)
        self._folder = folder
        self._reasons: dict[str, str] = {}
        """Why each saved match ended. An abort changes that for the first half of a pair."""
        self._failure: str | None = None

    async def catch_up(self, ended: int) -> None:
        """The export is in order of starting, so a long match may lie far down."""
        limit = 2 * (ended - len(self._reasons))
        try:
            while len(self._reasons) < ended and await self._save_newest(limit) == limit:
                limit *= 4
        except Unreachable:
            return  # The bots wait for the server, and the next call makes up for this one.

    async def finish(self, ended: int, aborted: int) -> None:
        if aborted or len(self._reasons) < ended:
            await self._save_newest(None)
        if self._failure is None:
            note(f"The records are in {self._folder}. `pencilpit replay FILE` draws one.", "dim")
        else:
            note(f"Cannot save the records in {self._folder}: {self._failure}", "red")

    async def _save_newest(self, limit: int | None) -> int:
        """Returns how many the server sent."""
        count = 0
        async for record in self._client.records(*self._where, limit=limit):
            count += 1
            if self._reasons.get(record.id) != record.result.reason:
                self._reasons[record.id] = record.result.reason
                try:
                    save_record(record, self._folder)
                except OSError as error:
                    self._failure = error.strerror
        return count

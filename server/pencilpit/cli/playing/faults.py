"""Shows an author what went wrong, and the command that makes it happen again."""

import re
import shlex
from pathlib import Path

import msgspec
import platformdirs

from pencilpit.cli.output.terminal import note
from pencilpit_client import AsyncClient, PencilpitError
from pencilpit_client.runner import Fault
from pencilpit_client.shapes import Record

_SHOWN_IN_FULL = 5
_KEPT = 100


class FaultReport:
    """With `keep`, it copies the match out of a server that will not last."""

    def __init__(self, client: AsyncClient, game: str, bot: str, seed: int, keep: bool) -> None:
        self._client = client
        self._game = game
        self._bot = bot
        self._seed = seed
        self._keep = keep
        self._kinds: set[str] = set()

    async def show(self, fault: Fault) -> None:
        if (kind := _kind(fault.message)) in self._kinds or len(self._kinds) >= _SHOWN_IN_FULL:
            return
        self._kinds.add(kind)
        where = [fault.match, "--game", self._game, "--url", self._client.url]
        if self._keep:
            try:
                where = [str(await self._save(fault))]
            except (PencilpitError, OSError) as error:
                note(f"The match could not be saved: {error}", "yellow")
        command = ["pencilpit", "replay", *where, "--bot", self._bot, "--step", str(fault.step)]
        command += ["--seat", str(fault.seat), "--seed", str(self._seed)]
        note(f"{self._bot} failed at step {fault.step}, and resigned match {fault.match}:", "red")
        note(fault.message)
        note(f"To see it again:\n  {shlex.join(command)}\n")

    async def _save(self, fault: Fault) -> Path:
        record = await self._client.record(self._game, fault.match)
        folder = platformdirs.user_state_path("pencilpit") / "faults"
        for old in sorted(folder.glob("*.json"), key=lambda file: file.stat().st_mtime)[:-_KEPT]:
            old.unlink(missing_ok=True)
        return save_record(record, folder)


def save_record(record: Record, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{re.sub(r'[^A-Za-z0-9_-]', '_', record.id)}.json"
    file.write_bytes(msgspec.json.encode(record) + b"\n")
    return file


def _kind(message: str) -> str:
    """The same for faults that differ only in their values, so that each is shown once."""
    if frames := re.findall(r'^  File ".*', message, re.MULTILINE):
        return "\n".join(frames)
    return " ".join(re.sub(r'"[^"]*"|\S*\d\S*|\b\w\b|\W', " ", message).split())

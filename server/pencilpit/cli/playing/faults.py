"""Shows an author what went wrong, and the command that makes it happen again."""

import re
import shlex
from pathlib import Path

import msgspec
import platformdirs

from pencilpit.cli.output.terminal import note
from pencilpit_client.faults import Fault
from pencilpit_client.shapes import Record

_SHOWN_IN_FULL = 5
_KEPT = 100


class FaultLog:
    """One bot's faults. Each kind is shown once, and only the first few kinds."""

    def __init__(self, bot: str, seed: int) -> None:
        self._bot = bot
        self._seed = seed
        self._kinds: set[str] = set()

    def is_new(self, fault: Fault) -> bool:
        return len(self._kinds) < _SHOWN_IN_FULL and _kind(fault.message) not in self._kinds

    def show(self, fault: Fault, where: list[str]) -> None:
        """`where` is what tells `pencilpit replay` the match: a file, or an id and a server."""
        if not self.is_new(fault):
            return
        self._kinds.add(_kind(fault.message))
        command = ["pencilpit", "replay", *where, "--bot", self._bot, "--step", str(fault.step)]
        command += ["--seat", str(fault.seat), "--seed", str(self._seed)]
        note(f"{self._bot} failed at step {fault.step}, and resigned match {fault.match}:", "red")
        note(fault.message)
        note(f"To see it again:\n  {shlex.join(command)}\n")


def keep_fault(record: Record) -> Path:
    """Save a match that no server has, among the newest few."""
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

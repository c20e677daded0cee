"""What a run on this machine keeps and says as its matches end."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from pencilpit.cli.output.terminal import counted, note
from pencilpit.cli.playing.faults import FaultLog, keep_fault
from pencilpit.ladder.fixture import Fixture
from pencilpit.ladder.model import player_of
from pencilpit.local.messages import Played, SeatFault
from pencilpit_client.faults import Fault
from pencilpit_client.shapes import Record, Standing


class LocalReport:
    """`given` is each player's BOT argument, and `seeds` what its `random` is seeded from."""

    def __init__(
        self, given: Mapping[str, str], seeds: Mapping[str, int], folder: Path | None
    ) -> None:
        self.reasons: dict[str, str] = {}
        """Why each player that was withdrawn was."""
        self._given = given
        self._folder = folder
        self._fault_logs = {player: FaultLog(bot, seeds[player]) for player, bot in given.items()}
        self._has_shown_error = False
        self._save_failure: str | None = None

    def played(self, fixture: Fixture, played: Played) -> None:
        if self._folder is not None and played.record is not None:
            self._save(self._folder / f"{fixture.id}.json", played.record)
        for fault in played.faults:
            self._show_fault(fixture, fault, played.record or "")
        if played.error is not None and not self._has_shown_error:
            note(f"The game's plugin failed, so match {fixture.id} was aborted:", "red")
            note(played.error)
            self._has_shown_error = True

    def dropped(self, fixture: Fixture) -> None:
        if self._folder is not None:
            with suppress(OSError):
                (self._folder / f"{fixture.id}.json").unlink()

    def withdrawn(self, player: str, reason: str) -> None:
        self.reasons[player] = reason
        note(f"{self._given[player]} is withdrawn: {reason}", "red")

    def finish(self, standings: list[Standing]) -> None:
        for row in standings:
            if row.faults:
                matches = counted(row.faults, "match", "matches")
                note(f"{self._given[row.player]} failed in {matches}.", "red")
                # Such a result says nothing of its strength.
                if row.faults >= row.matches:
                    self.reasons.setdefault(row.player, "it failed in every match")
        if self._save_failure is not None:
            note(f"Cannot save the records in {self._folder}: {self._save_failure}", "red")
        elif self._folder is not None:
            note(f"The records are in {self._folder}. `pencilpit replay FILE` draws one.", "dim")

    def _save(self, file: Path, record: str) -> None:
        """Whole or not at all, as the run may be killed and then resumed."""
        unfinished = file.with_name(".unfinished")
        try:
            unfinished.write_bytes(record.encode() + b"\n")
            unfinished.replace(file)
        except OSError as error:
            self._save_failure = error.strerror

    def _show_fault(self, fixture: Fixture, failed: SeatFault, record: str) -> None:
        log = self._fault_logs[player_of(fixture.entries[failed.seat])]
        if log.is_new(fault := Fault(fixture.id, failed.step, failed.seat, failed.message)):
            try:
                where = str(keep_fault(msgspec.json.decode(record, type=Record)))
            except OSError as error:
                note(f"The match could not be saved: {error}", "yellow")
                where = "RECORD"
            log.show(fault, [where])

"""The `--save` folder of a run on this machine, which is all that `--resume` needs."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from pencilpit.api.shapes.restoring import restore
from pencilpit.cli.playing.saved_tournament import SavedTournament
from pencilpit.cli.playing.seat_plan import SeatPlan
from pencilpit.cli.replaying.record_files import read_record
from pencilpit.game.plugin import Plugin
from pencilpit.ladder.groups import Group, Result
from pencilpit.ladder.model import Ladder, duel_filler, entry_key, player_of
from pencilpit.ladder.schedules.seatings import Lineup, duel_lineup, rotated
from pencilpit.ladder.scoring import summarise
from pencilpit.match.position import GameError
from pencilpit_client.errors import PencilpitError
from pencilpit_client.shapes import Clock, Record

_ID_PREFIX = 8


class SavedRun:
    """Raises `PencilpitError` for a folder that holds anything but one run on these terms."""

    def __init__(
        self,
        folder: Path,
        plugin: Plugin,
        ladder: Ladder,
        plan: SeatPlan,
        tournament: SavedTournament,
    ) -> None:
        self.name: str | None = None
        """Its ladder's. None if nothing is saved yet."""
        self._folder = folder
        self._plugin = plugin
        self._ladder = ladder
        self._files = defaultdict[int, list[Path]](list)
        """By group."""
        self._plan = plan
        self._seats = {each.name: plan.layout.seats_for(each.roles) for each in plan.lineup}
        """Those that each player may take."""
        self._roles_played = {player: defaultdict[str, set[int]](set) for player in self._seats}
        """By player and role, the groups."""
        self._versions: dict[str, set[str | None]] = {player: set() for player in self._seats}
        try:
            self.history = tournament.read()
        except ValueError as error:
            raise self._refusal(str(error)) from None
        for entry in self.history.seeds if self.history else ():
            player, _, version = entry.partition("|")
            self._versions[player].add(version)
        for file in folder.glob("[!.]*.json"):
            self._admit(file, read_record(file, None))

    def check_versions(self, versions: dict[str, str]) -> None:
        for player, version in versions.items():
            if self._versions[player] - {version}:
                raise self._refusal(f"{player} has changed since then")

    def saved_version(self, player: str) -> str:
        return next(iter(self._versions[player]), None) or ""

    def groups(self) -> Iterator[tuple[int, Lineup, list[Result]]]:
        """Each by number, with the results in order.

        The records of a group that was cut short are deleted, so that it is played again.
        """
        unfinished: list[Path] = []
        for number, files in sorted(self._files.items()):
            records = [(file, read_record(file, None)) for file in sorted(files)]
            lineup = self._lineup(_entries(records[0][1]))
            group = Group(number, lineup.entries, (), seatings=lineup.seatings)
            seatings = list(map(group.seating, range(len(lineup.seatings or lineup.entries))))
            if len(files) < len(seatings):
                self._check_roles(lineup.entries)
                unfinished += files
                continue
            if sorted(seatings) != sorted(_entries(record) for _, record in records):
                whole = "pair" if len(seatings) == 2 else "group"
                raise self._refusal(f"{' and '.join(f.name for f in files)} are not one {whole}")
            results = defaultdict[tuple[str, ...], list[Result]](list)
            for file, record in records:
                results[_entries(record)].append(self._result(file, record))
            yield number, lineup, [results[seating].pop(0) for seating in seatings]
        for file in unfinished:
            file.unlink()

    def _lineup(self, first: tuple[str, ...]) -> Lineup:
        """The group whose first match was seated so."""
        layout, ladder = self._plan.layout, self._ladder
        if ladder.duel is None:
            is_limited = any(self._seats[player_of(e)] != layout.seats_for(None) for e in first)
            return rotated(first, layout.roles if is_limited else ())
        players = filter(None, (*(ladder.players or ()), duel_filler(ladder, self._plugin)))
        entries = (entry_key(player, self.saved_version(player)) for player in players)
        return duel_lineup(layout, *entries, roles=ladder.duel.roles)

    def _check_roles(self, cut_short: tuple[str, ...]) -> None:
        """Under narrower --roles, whole groups were smaller, and must not pass for unfinished."""
        layout = self._plan.layout
        for each in self._plan.lineup:
            played = self._roles_played[each.name]
            is_seated = any(player_of(entry) == each.name for entry in cut_short)
            if each.source and is_seated and len(set().union(*played.values())) > 1:
                for role in self._plan.duel_roles or each.roles or layout.role_names:
                    if role not in played:
                        raise self._refusal(
                            f"{each.name} never played the {role} in it; give the same --roles"
                        )

    def _admit(self, file: Path, record: Record) -> None:
        plugin, ladder = self._plugin, self._ladder
        if record.pair is None or record.ladder is None:
            raise self._refusal(f"{file.name} is not from an arena or a duel")
        if self.name not in (None, record.ladder):
            raise self._refusal(
                f"it holds two runs, {self.name} and {record.ladder}. Move one of them away: the "
                f"names of the second's files start with {file.name[:_ID_PREFIX]}"
            )
        self.name = record.ladder
        kind = record.ladder.partition("-")[0]
        opening = sum(move.opening for move in record.moves)
        terms = {
            "command": (kind, ladder.name.partition("-")[0]),
            "game": (record.game, plugin.name),
            "version of the rules": (record.version, plugin.version),
            "number of seats": (len(record.players), ladder.seats),
            "options": (record.options, msgspec.json.decode(ladder.options)),
            "clock": (record.clock, Clock(ladder.clock.move_ms, ladder.clock.bank_ms)),
        }
        if not ladder.openings.book_size and record.result.payoffs is not None:
            terms["openings"] = opening, ladder.openings.moves
        for what, (saved, wanted) in terms.items():
            if saved != wanted:
                was, now = (msgspec.json.encode(each).decode() for each in (saved, wanted))
                raise self._refusal(f"its {what} was {was}, not {now}")
        seated = zip(record.players, record.versions or (), strict=False)
        for seat, (player, version) in enumerate(seated):
            if player not in self._versions:
                raise self._refusal(f"{player} played in it, and is not among these bots")
            if seat not in self._seats[player]:
                role = self._plan.layout.roles[seat]
                raise self._refusal(f"{player} played the {role} in it, which --roles leaves out")
            self._versions[player].add(version)
            if roles := self._plan.layout.roles:
                self._roles_played[player][roles[seat]].add(record.pair)
        if ladder.tournament:
            legs = self.history.legs[record.pair :] if self.history else []
            if not legs or {*legs[0].pairing.entries} != {*_entries(record)}:
                raise self._refusal(f"{file.name} is not from a {ladder.tournament.format}")
        self._files[record.pair].append(file)

    def _result(self, file: Path, record: Record) -> Result:
        try:
            return summarise(restore(record, self._plugin), self._plugin)
        except GameError as error:
            raise self._refusal(f"{file.name} does not replay: {error}") from None

    def _refusal(self, reason: str) -> PencilpitError:
        return PencilpitError(f"Cannot resume the run in {self._folder}: {reason}")


def _entries(record: Record) -> tuple[str, ...]:
    seats = zip(record.players, record.versions or (), strict=False)
    return tuple(entry_key(str(player), str(version)) for player, version in seats)

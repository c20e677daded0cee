"""An arena or a duel on this machine, with no server."""

import gc
import math
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cache
from importlib import import_module
from time import monotonic
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from pencilpit.api.shapes.duel import DEFAULT_MARGIN, DEFAULT_MAX_MATCHES, show_duel
from pencilpit.api.shapes.standings import show_standing
from pencilpit.cli.output.duel import duel_progress
from pencilpit.cli.output.progress import ProgressLine
from pencilpit.cli.output.terminal import counted, note, relay
from pencilpit.cli.playing.lineup import labels, line_up
from pencilpit.cli.playing.local_report import LocalReport
from pencilpit.cli.playing.local_terms import count_lanes, find_layout, find_plugin, make_ladder
from pencilpit.cli.playing.options import Terms
from pencilpit.cli.playing.outcome import ContestOutcome, round_progress
from pencilpit.cli.playing.saving import make_folder
from pencilpit.cli.playing.seat_plan import plan_seats
from pencilpit.ladder.model import DuelTerms, Entry
from pencilpit.local.ladder import LocalLadder
from pencilpit.local.lanes import Lanes
from pencilpit.local.messages import LaneSetup, Loads
from pencilpit.local.referee import LocalReferee, batch_size, fixtures_ahead
from pencilpit.match.guard import rule_time_limit
from pencilpit_client.errors import BotError, PencilpitError
from pencilpit_client.local_worker import wait_for_a_core
from pencilpit_client.shapes import Duel, Round, Standing, TournamentTable
from pencilpit_client.source import Source

T = TypeVar("T")

_REFRESH_SECONDS = 0.2
_SLOW_LOAD_SECONDS = 5
_OBJECTS_TO_COLLECT = 20_000
"""The matches in flight hold more than Python's own 700, and would be walked again and again."""
_HOW_TO_RESUME = "This run is added to them; to take theirs up instead, give --resume."


def arena(bots: Sequence[str], matches: int | None, terms: Terms) -> ContestOutcome:
    return _LocalContest(bots, matches, None, terms).play()


def duel(
    new: str, old: str, margin: int | None, max_matches: int | None, terms: Terms
) -> ContestOutcome:
    matches = max_matches or DEFAULT_MAX_MATCHES
    return _LocalContest([new, old], matches, margin or DEFAULT_MARGIN, terms).play()


class _LocalContest:
    """Making one finds whatever is wrong that shows without running a bot."""

    def __init__(
        self, bots: Sequence[str], matches: int | None, margin: int | None, terms: Terms
    ) -> None:
        if sys.platform == "win32":
            raise PencilpitError("On Windows, play in WSL, or on a server with --url")
        self._terms = terms
        self._plugin = plugin = find_plugin(terms.game)
        options, layout = find_layout(plugin, terms)
        self._plan = plan = plan_seats(
            line_up(bots, plugin.bots, is_local=True, sandboxed=terms.sandbox),
            layout,
            plugin.bots,
            terms,
            bool(margin),
        )
        self._lineup = lineup = plan.lineup
        self._players = players = [each.name for each in lineup]
        self._lanes, self._spares = count_lanes(lineup, plugin.name, matches, terms)
        self._batch = batch_size(self._lanes, terms.concurrency)
        self._ahead = fixtures_ahead(self._batch)
        at_once = terms.concurrency or self._ahead
        duel = DuelTerms(margin, at_once, terms.seed, plan.duel_roles) if margin else None
        self._ladder, self._book = make_ladder(plugin, options, plan, matches, duel, terms)
        self._saved = self._events = None
        if terms.save is not None:
            from pencilpit.cli.playing.saved_tournament import SavedTournament

            make_folder(terms.save)
            self._events = events = SavedTournament(terms.save, self._ladder)
            if terms.resume:
                from pencilpit.cli.playing.saved_run import SavedRun

                self._saved = SavedRun(terms.save, plugin, self._ladder, plan, events)
                self._ladder = replace(self._ladder, name=self._saved.name or self._ladder.name)
            elif any(terms.save.glob("*.json")):
                note(f"{terms.save} holds records already. {_HOW_TO_RESUME}", "yellow")
        self._bot_seeds = {
            player: int.from_bytes(os.urandom(6)) if terms.seed is None else terms.seed
            for player in players
        }
        given = {each.name: each.source.given if each.source else each.name for each in lineup}
        self._report = LocalReport(given, self._bot_seeds, terms.save)
        self._failures = {each.name: each.failure for each in lineup if each.failure is not None}
        self._require_enough_bots()

    def play(self) -> ContestOutcome:
        gc.set_threshold(_OBJECTS_TO_COLLECT)
        lanes = Lanes(self._lane_setup(), self._lanes, self._spares, relay)
        with ExitStack() as until_the_end, lanes:
            wait_for_a_core()
            local = self._open_ladder(self._load(lanes))
            referee, began = LocalReferee(local, lanes, self._batch, self._report), monotonic()
            interrupted = until_the_end.enter_context(_catching_interrupts())
            with rule_time_limit():
                try:
                    self._watch(referee, local, interrupted)
                finally:
                    referee.stop()
            seconds = monotonic() - began
        return self._outcome(local, referee.moves, seconds, interrupted.is_set())

    def _lane_setup(self) -> LaneSetup:
        terms = self._terms
        return LaneSetup(
            self._plugin,
            self._ladder,
            {each.name: each.source for each in self._lineup if each.failure is None},
            self._bot_seeds,
            repeatable=terms.seed is not None,
            same_deals=terms.same_deals,
            concurrency=terms.concurrency and terms.concurrency // self._lanes,
            keeps_records=terms.save is not None,
        )

    def _load(self, lanes: Lanes) -> dict[str, str]:
        """The version of each bot that loads."""
        say_at, reports = monotonic() + _SLOW_LOAD_SECONDS, list[Loads]()
        if any(each.source and not each.source.command for each in self._lineup):
            _import_ahead()
        while len(reports) < lanes.count:
            reports += [each for each in lanes.receive(_REFRESH_SECONDS) if isinstance(each, Loads)]
            if monotonic() > say_at:
                note("Waiting for the bots to start.", "dim")
                say_at = math.inf
        for report in reports:
            self._failures |= report.failures
        self._require_enough_bots()
        for player, failure in self._failures.items():
            self._report.withdrawn(player, f"it did not load: {failure}")
        return {p: version for p, version in reports[0].versions.items() if p not in self._failures}

    def _require_enough_bots(self) -> None:
        if not self._plan.can_play_without(self._failures):
            sources = {each.name: each.source for each in self._lineup}
            raise BotError("\n".join(_naming(sources[p], f) for p, f in self._failures.items()))

    def _open_ladder(self, versions: dict[str, str]) -> LocalLadder:
        terms, saved, now = self._terms, self._saved, datetime.now(UTC)
        seats = self._ladder.seats
        size = self._plan.in_whole_groups(1) if self._plan.is_duel else seats
        concurrency = size * math.ceil(self._ahead * min(seats / len(versions), 1) / size)
        entries = []
        for number, each in enumerate(self._lineup):
            player = each.name
            version = versions.get(player) or (saved.saved_version(player) if saved else "")
            entry = Entry(player, version, number, now, concurrency, roles=each.roles)
            entries.append(replace(entry, entered=player in versions, fielded=player in versions))
        local = LocalLadder(
            self._plugin,
            self._ladder,
            entries,
            self._book,
            terms.seed,
            terms.same_deals,
            history=saved.history if saved else None,
            keep=self._events.add if self._events else None,
        )
        if saved is not None:
            saved.check_versions(versions)
            with ProgressLine() as progress:
                for group in saved.groups():
                    local.restore(*group)
                    progress.show(f"Reading {counted(local.progress.ended, 'record')}", None)
            note(f"Resuming after {counted(local.progress.ended, 'match', 'matches')}.", "dim")
        return local

    def _watch(self, referee: LocalReferee, local: LocalLadder, stop: threading.Event) -> None:
        show_at, cap = 0.0, self._ladder.max_matches or 1
        with ProgressLine() as progress:
            for _ in referee.play():
                if stop.is_set():
                    return
                if monotonic() < show_at:
                    continue
                _import_ahead()
                show_at, ended = monotonic() + _REFRESH_SECONDS, local.progress.ended
                if (duel := self._duel(local)) is not None:
                    progress.show(*duel_progress(duel))
                elif self._ladder.tournament:
                    report = local.tournament()
                    rounds = report.format.rounds(report.history)
                    progress.show(round_progress(report.round, rounds, ended), report.share_played)
                else:
                    progress.show(f"{ended:,} of {cap:,} matches", ended / cap)

    def _duel(self, local: LocalLadder) -> Duel | None:
        if self._ladder.duel is None:
            return None
        return _as_a_client_reads(show_duel(self._plugin.name, local.duel_state()), Duel)

    def _outcome(
        self, local: LocalLadder, moves: int, seconds: float, interrupted: bool
    ) -> ContestOutcome:
        rows = [row for row in local.standings().rows if row.entry.version]
        shown = [show_standing(row, ()) for row in rows]
        self._report.finish(standings := _as_a_client_reads(shown, list[Standing]))
        if self._events and self._events.failure:
            note(f"This run cannot be resumed, as saving it failed: {self._events.failure}", "red")
        outcome = ContestOutcome(
            self._players,
            standings,
            local.progress.ended,
            local.progress.aborted,
            seconds,
            moves=moves,
            duel=self._duel(local),
            labels=labels({each.name: each.source for each in self._lineup if each.source}),
            withdrawn=self._report.reasons,
            interrupted=interrupted,
            seats=self._ladder.seats,
            sources={each.name: each.source.given for each in self._lineup if each.source},
        )
        if self._ladder.tournament:
            from pencilpit.api.shapes.table import show_round, show_table

            report = local.tournament()
            rounds = [show_round(report, n + 1) for n in range(len(report.history.rounds))]
            outcome.table = _as_a_client_reads(show_table(report), TournamentTable)
            outcome.rounds = _as_a_client_reads(rounds, list[Round])
        return outcome


@cache
def _import_ahead() -> None:
    """What the result needs, loaded while the lanes are busy and not after them."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, as it starts.
    for module in ("pencilpit.ladder.ratings.standings", "pencilpit.cli.output.standings"):
        import_module(module)
    gc.freeze()  # Spares the collection of all that at exit.


def _naming(source: Source | None, failure: str) -> str:
    return f"{source.given}: {failure}" if source and source.command else failure


def _as_a_client_reads(shape: object, kind: type[T]) -> T:
    return msgspec.json.decode(msgspec.json.encode(shape), type=kind)


@contextmanager
def _catching_interrupts() -> Iterator[threading.Event]:
    """The event is set by Ctrl-C or SIGTERM, so that no result is left half counted."""
    caught = threading.Event()
    numbers = (signal.SIGINT, signal.SIGTERM)
    before = {number: signal.signal(number, lambda *_: caught.set()) for number in numbers}
    try:
        yield caught
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

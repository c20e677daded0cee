"""Runs the kit on a game, and makes a failure as short as it can."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TypeAlias

from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.playouts import Playouts, as_flaw
from pencilpit.game.kit.position import GameSetup, TracedPosition
from pencilpit.game.kit.report import Failure, Report
from pencilpit.game.kit.second_process import OutOfReach, first_to_differ
from pencilpit.game.kit.setups import setups
from pencilpit.game.plugin import Plugin
from pencilpit.game.traits import TRAITS, namesakes

MATCHES = 40

_RETRIES = 30
_CUTS = 200
_REPLAYED = 12


Progress: TypeAlias = Callable[[str, float | None], None]
"""Is told what the kit is doing, and what share of its matches it has played."""


def run_kit(
    plugin: Plugin, matches: int = MATCHES, seed: int = 0, progress: Progress = lambda *_: None
) -> Report:
    """Play at least `matches` matches, and at least one of every setup."""
    report = _run(plugin, matches, seed, progress, asks_bots=True)
    if report.failure is not None and report.failure.flaw.check == "bots":
        # A bot that looks ahead can trip on a flaw of the rules, far from where it lies.
        rules_alone = _run(plugin, matches, seed, progress, asks_bots=False)
        return report if rules_alone.failure is None else rules_alone
    return report


def _run(plugin: Plugin, matches: int, seed: int, progress: Progress, *, asks_bots: bool) -> Report:
    report, playouts = Report(plugin.name), Playouts(plugin, asks_bots=asks_bots)
    tried: list[GameSetup] = []
    ends: list[TracedPosition] = []
    try:
        _check_pages(plugin)
        tried = setups(plugin)
        report.setups = len(tried)
        schedule = _schedule(tried, matches)
        for number, setup in enumerate(schedule):
            doing = f"Match {number + 1} of {len(schedule)}, after {report.moves:,} moves"
            progress(doing, number / len(schedule))
            end = playouts.play(setup, seed * 1_000_000 + number)
            if plugin.defines("draw_opening_move"):
                playouts.open(setup, end.seed)
            report.moves += end.step
            report.matches += 1
            if number < _REPLAYED:
                ends.append(end)
        playouts.position = None
        report.notes = playouts.leaks.conclude() + playouts.boards.notes()
    except Exception as error:
        progress("Found a flaw; looking for a shorter way to it", None)
        report.failure = _shorten(Failure(as_flaw(error), playouts.position), tried)
        return report
    progress("Replaying matches in another process", 1)
    try:
        report.failure = first_to_differ(ends)
    except OutOfReach:
        report.notes.append("Another process cannot import it, so no match was replayed in one.")
    if not plugin.defines("board"):
        report.notes.append("It has no board(), so pages will show its view as JSON.")
    if not plugin.defines("reveal"):
        report.notes.append("It has no reveal(), so replays cannot show all secrets at once.")
    if traits := [trait for trait in TRAITS if plugin.defines(trait)]:
        report.notes.append(f"Traits checked: {', '.join(traits)}.")
    for name in namesakes(plugin.cls):
        report.notes.append(f"Its {name} is not taken as the trait, which is {TRAITS[name]}.")
    return report


def _check_pages(plugin: Plugin) -> None:
    if not (isinstance(rules := plugin.cls.rules(), str) and rules.strip()):
        raise Flaw("pages", "The game has no rules page.", "Write the rules in its docstring.")
    for name, text in plugin.cls.files().items():
        if not isinstance(text, str) or "/" in name:
            problem = f"The file {name!r} cannot be served."
            raise Flaw("pages", problem, "Have files() map names without slashes to strings.")


def _schedule(tried: list[GameSetup], matches: int) -> list[GameSetup]:
    """Every setup once. Of the matches that remain, every other one has the default options."""
    usual = [setup for setup in tried if setup.game == setup.plugin.default]
    pools = [(usual, tried)[number % 2] for number in range(matches - len(tried))]
    return tried + [pool[number // 2 % len(pool)] for number, pool in enumerate(pools)]


def _shorten(failure: Failure, tried: list[GameSetup]) -> Failure:
    """Look for the same kind of flaw in shorter matches, then in this one with moves cut out."""
    if failure.position is None or failure.flaw.check == "ending":
        return failure
    plugin, best, shortest = failure.position.setup.plugin, failure, failure.position

    def improves(attempt: Callable[[Playouts], object]) -> bool:
        nonlocal best, shortest
        playouts = Playouts(plugin, asks_bots=failure.flaw.check == "bots")
        try:
            attempt(playouts)
        except Exception as error:
            flaw, position = as_flaw(error), playouts.position
            if position and position.step < shortest.step and flaw.check == best.flaw.check:
                best, shortest = Failure(flaw, position), position
                return True
        return False

    for seed, setup in enumerate(_schedule(tried, _RETRIES)):
        improves(partial(Playouts.play, setup=setup, seed=seed, limit=shortest.step - 1))
    while any(
        improves(partial(Playouts.examine, position=cut)) for cut in islice(_cuts(shortest), _CUTS)
    ):
        pass
    return best


def _cuts(position: TracedPosition) -> Iterator[TracedPosition]:
    """The playthrough less a run of moves, longest runs first, where the rest are still legal."""
    steps = [(made.seat, made.move) for made in position.history()[1:]]
    lengths = {len(steps) // 2, len(steps) // 4, position.setup.seats, 1} - {0}
    for length in sorted(lengths, reverse=True):
        for start in range(len(steps) - length, -1, -1 if length <= 2 else -length):
            cut = TracedPosition(position.setup, position.seed)
            # A cut that raises early has met some other flaw, or this one by a longer way.
            with suppress(Exception):
                for seat, move in steps[:start] + steps[start + length :]:
                    if not cut.allows(seat, move):
                        break
                    cut = cut.after(seat, move)
                else:
                    yield cut

"""From a command's flags to a ladder on this machine, checked as a server would check it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import blake2b

from msgspec.structs import replace

from pencilpit.api.operation import parsing
from pencilpit.api.shapes.ladder import LadderClock
from pencilpit.cli.names import choose
from pencilpit.cli.output.terminal import note
from pencilpit.cli.playing.lineup import Contestant
from pencilpit.cli.playing.options import Terms
from pencilpit.cli.playing.seat_plan import SeatPlan
from pencilpit.game.discovery import discover_for
from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import Reader
from pencilpit.ladder.model import DUEL_PREFIX, DuelTerms, Ladder
from pencilpit.ladder.openings import Book, checked_openings
from pencilpit.match.guard import rule_time_limit
from pencilpit.match.layout import SeatLayout, layout_of
from pencilpit.match.options import checked_options
from pencilpit.match.refusal import Refusal
from pencilpit_client.errors import PencilpitError
from pencilpit_client.protocol_lookup import find_protocol

_MOST_DEFAULT_LANES = 4


def find_plugin(typed: str) -> Plugin:
    installed = discover_for(typed)
    for failure in installed.failures:
        note(failure, "yellow")
    return installed.games[choose(typed, list(installed.games), "game")]


def find_layout(plugin: Plugin, terms: Terms) -> tuple[bytes, SeatLayout]:
    """The options as they are stored, and the seats that go with them."""
    seats = plugin.main_seats if terms.seats is None else terms.seats
    with _as_errors():
        game = parsing.read(plugin.options, terms.options, "$.options")
        options = checked_options(plugin, game, seats)
    return options, layout_of(plugin, options, seats)


def make_ladder(
    plugin: Plugin,
    options: bytes,
    plan: SeatPlan,
    matches: int | None,
    duel: DuelTerms | None,
    terms: Terms,
) -> tuple[Ladder, Book]:
    """A seeded run has a name that follows from its seed, since bots see it."""
    players = [each.name for each in (plan.lineup[:2] if duel else plan.lineup)]
    seats, matches = plan.layout.seats, matches and plan.in_whole_groups(matches)
    with _as_errors():
        clock = parsing.read(Reader[LadderClock](LadderClock), terms.clock or {}, "$.clock").value()
        wanted = plugin.default_opening_moves if terms.openings is None else terms.openings
        with rule_time_limit():
            openings, book = checked_openings(plugin, options, seats, wanted, terms.same_deals)
    mark = os.urandom(16) if terms.seed is None else repr((terms.seed, players)).encode()
    name = (DUEL_PREFIX if duel else "arena-") + blake2b(mark, digest_size=6).hexdigest()
    now = datetime.now(UTC)
    ladder = Ladder(name, players[0], options, clock, now, tuple(players), matches, duel, openings)
    return replace(ladder, seats=seats, tournament=terms.tournament), book


def count_lanes(
    lineup: list[Contestant], game: str, matches: int | None, terms: Terms
) -> tuple[int, int]:
    """How many lanes to start with, and how many spare ones. Raises for a wrong protocol.

    Without `--jobs` a bot is one process, since it may need a whole machine. But an engine holds
    one match at a time, so it gets one a core. So do programs that prove to answer at once.
    """
    sources = [each.source for each in lineup if each.source]
    protocols = [find_protocol(source.protocol, game) for source in sources]
    most = min(matches or sys.maxsize, terms.concurrency or sys.maxsize)
    if terms.sandbox:  # Each lane takes a core for its bots.
        wanted = terms.jobs if terms.chose_jobs else _MOST_DEFAULT_LANES
        return min(wanted, len(os.sched_getaffinity(0)), most), 0
    if terms.chose_jobs or not sources or not all(source.command for source in sources):
        return min(terms.jobs, most), 0
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    cores = min(len(allowed) or os.cpu_count() or 1, _MOST_DEFAULT_LANES, most)
    if all(protocol.holds_one_match for protocol in protocols):
        return cores, 0
    # When a spare lane joins depends on timing, and what a program remembers on its lane.
    return 1, cores - 1 if terms.seed is None and terms.concurrency is None else 0


@contextmanager
def _as_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise PencilpitError(refusal.detail) from None

"""From a command's flags to a ladder on this machine, checked as a server would check it."""

import os
from datetime import UTC, datetime
from hashlib import blake2b

from pencilpit.api.operation import parsing
from pencilpit.api.shapes.ladder import LadderClock
from pencilpit.cli.names import choose
from pencilpit.cli.output.terminal import note
from pencilpit.cli.playing.lineup import Contestant
from pencilpit.cli.playing.options import Terms
from pencilpit.game.discovery import built_in_game, discover
from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import Reader
from pencilpit.ladder.model import DUEL_PREFIX, DuelTerms, Ladder
from pencilpit.ladder.openings import Book, checked_openings
from pencilpit.match.guard import rule_time_limit
from pencilpit.match.options import checked_options
from pencilpit.match.refusal import Refusal
from pencilpit_client.errors import PencilpitError
from pencilpit_client.protocol import find_protocol

_SEATS = 2
_MOST_DEFAULT_LANES = 4


def find_plugin(typed: str) -> Plugin:
    if (plugin := built_in_game(typed)) is not None:
        return plugin
    installed = discover()
    for failure in installed.failures:
        note(failure, "yellow")
    return installed.games[choose(typed, list(installed.games), "game")]


def make_ladder(
    plugin: Plugin, players: list[str], matches: int, duel: DuelTerms | None, terms: Terms
) -> tuple[Ladder, Book]:
    """A seeded run has a name that follows from its seed, since bots see it."""
    try:
        game = parsing.read(plugin.options, terms.options, "$.options")
        options = checked_options(plugin, game, _SEATS)
        clock = parsing.read(Reader[LadderClock](LadderClock), terms.clock or {}, "$.clock").value()
        wanted = plugin.default_opening_moves if terms.openings is None else terms.openings
        with rule_time_limit():
            openings, book = checked_openings(plugin, options, _SEATS, wanted, terms.same_deals)
    except Refusal as refusal:
        raise PencilpitError(refusal.detail) from None
    mark = os.urandom(16) if terms.seed is None else repr((terms.seed, players)).encode()
    name = (DUEL_PREFIX if duel else "arena-") + blake2b(mark, digest_size=6).hexdigest()
    now = datetime.now(UTC)
    ladder = Ladder(name, players[0], options, clock, now, tuple(players), matches, duel, openings)
    return ladder, book


def count_lanes(lineup: list[Contestant], game: str, matches: int, terms: Terms) -> tuple[int, int]:
    """How many lanes to start with, and how many spare ones. Raises for a wrong protocol.

    Without `--jobs` a bot is one process, since it may need a whole machine. But an engine holds
    one match at a time, so it gets one a core. So do programs that prove to answer at once.
    """
    sources = [each.source for each in lineup if each.source]
    protocols = [find_protocol(source.protocol, game) for source in sources]
    most = min(matches, terms.concurrency or matches)
    if terms.chose_jobs or not sources or not all(source.command for source in sources):
        return min(terms.jobs, most), 0
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    cores = min(len(allowed) or os.cpu_count() or 1, _MOST_DEFAULT_LANES, most)
    if all(protocol.holds_one_match for protocol in protocols):
        return cores, 0
    # When a spare lane joins depends on timing, and what a program remembers on its lane.
    return 1, cores - 1 if terms.seed is None and terms.concurrency is None else 0

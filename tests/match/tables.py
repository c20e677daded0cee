"""Matches played through the pure core, with the time given by hand."""

from datetime import UTC, datetime

from pencilpit.game.plugin import Plugin
from pencilpit.match import seating
from pencilpit.match.clock import Clock
from pencilpit.match.model import Setup
from pencilpit.match.moves import Attempt
from pencilpit.match.position import encode_sorted

NAMES = ("ada", "bob", "cyd", "dee", "eve", "fay")


def invited(plugin, players, joined, move_ms=1000, bank_ms=0, seed=bytes(16), options=None):
    game = plugin.options.read(options or {})
    clock, made = Clock(move_ms, bank_ms), datetime(2026, 1, 1, tzinfo=UTC)
    setup = Setup("m", plugin.version, encode_sorted(game), clock, seed, made)
    setup = seating.arranged(setup, plugin, len(players))
    return seating.invite(setup, players, joined, now=0, lapse=5000)


def started(plugin: Plugin, seats=2, **settings):
    return seating.start_if_ready(
        invited(plugin, NAMES[:seats], (True,) * seats, **settings), plugin, 0
    )


def attempt(plugin, match, seat, move, turn=None, step=None):
    typed = plugin.moves.read(move)
    turn = match.timers[seat].moves if turn is None else turn
    return Attempt(NAMES[seat], turn, typed, encode_sorted(typed), step)


def nobody_was_there(match, seat):
    return False

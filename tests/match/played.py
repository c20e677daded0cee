"""Ended matches that have what a plain one lacks: forfeits, faults, notes and openings."""

from msgspec.structs import replace

from pencilpit.game.plugin import Plugin
from pencilpit.match.advance import abort
from pencilpit.match.forfeits import resign
from pencilpit.match.seating import play_opening_move
from pencilpit_games.ghost.rules import Ghost
from pencilpit_games.gomoku.rules import Gomoku
from tests.match.tables import attempt, started

GHOST, GOMOKU = Plugin(Ghost), Plugin(Gomoku)


def ghost_with_forfeits():
    """Seat 0 fails, seat 1 moves with a note, and seat 2 resigns."""
    match = resign(started(GHOST, seats=3), "ada", 5, fault=True)
    move = attempt(GHOST, match, 1, {"type": "add", "letter": "g"})
    return resign(replace(move, note="[bold]+0.3\x1b[2J").apply(match, 30), "cyd", 40)


def gomoku_with_an_opening():
    """Three opening moves, two played ones that dip into the bank, and an abort."""
    match = started(GOMOKU, bank_ms=500, options={"size": 5})
    match = replace(match, setup=replace(match.setup, opening=3))
    moves = [{"type": "place", "row": 2, "column": column} for column in range(5)]
    for move in moves[:3]:
        match = play_opening_move(match, GOMOKU, attempt(GOMOKU, match, 0, move).normal, 0)
    match = attempt(GOMOKU, match, 1, moves[3]).apply(match, 1100)
    return abort(attempt(GOMOKU, match, 0, moves[4]).apply(match, 2300), "aborted")

"""Ladders and duels that the first release left in the middle of a pair, with no slot free.

Who wins follows from the pair and the seating, so that any release ends with the same standings.
"""

from pathlib import Path

from tests.api.play import ok, send, url_of
from tests.servers import eventually

BACKUP = Path(__file__).parent / "format-1-halves.backup"
SAID = Path(__file__).parent / "format-1-halves.json"
"""`tokens`, each case's `paths`, and the first release's replies `before` and `after` the rest."""

NOUGHTS = "/v1/games/tic-tac-toe"
MATCHES = 6
PRESENT = ("--presence-seconds", 3600)
"""A ladder drops the half that is owed to an entry that has gone."""

_WINNERS = [
    {"ada": "ada", "Bob": None},
    {"ada": "Bob", "Bob": "Bob"},
    {"ada": "ada", "Bob": "Bob"},
]
"""For each pair, by who moves first. The second pair is the one that is cut in half."""
_SQUARES = {0: (0, 3, 1, 4, 2), 1: (0, 3, 1, 4, 8, 5), None: (0, 1, 2, 4, 3, 5, 7, 6, 8)}
"""A game that this seat wins."""
_TURNED = ["012345678", "258147036", "876543210"]
"""The board in each pair, since a game that is repeated would weigh less than it did then."""


def running(players, ladder):
    """Waits for a match, and gives that of the latest pair."""

    def turns():
        path = f"{NOUGHTS}/turns?ladder={ladder}"
        return [match for each in players.values() for match in ok(each.get(path))["turns"]]

    return max(eventually(turns), key=lambda match: match["pair"])


def play(players, match, until=None):
    seats = match["players"]
    winner = _WINNERS[match["pair"]][seats[0]]
    squares = _SQUARES[winner and seats.index(winner)][:until]
    for step in range(match["step"], len(squares)):
        move = {"type": "mark", "square": int(_TURNED[match["pair"]][squares[step]])}
        ok(send(players[seats[step % 2]], url_of(match), step // 2, move))


def finish(players, ladder):
    ada, path = players["ada"], f"{NOUGHTS}/ladders/{ladder}"
    for _ in range(MATCHES - ok(ada.get(path))["ended"]):
        play(players, running(players, ladder))
    eventually(lambda: ok(ada.get(path))["status"] == "finished")


def replies(player, paths):
    """What is said of a ladder and of its duel, once the standings count all that has ended."""

    def read():
        progress, standings, *duel = (ok(player.get(path)) for path in paths)
        counted = all(row["matches"] == progress["ended"] for row in standings["items"])
        weighed = all(each["pairs"] == progress["ended"] // 2 for each in duel)
        return counted and weighed and [progress, *standings["items"], *duel]

    varying = ("active", "mean_move_ms")
    return [{k: v for k, v in each.items() if k not in varying} for each in eventually(read)]

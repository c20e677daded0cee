"""Plays trial matches, and puts their positions through the checks."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from traceback import extract_tb, format_list

from msgspec.json import encode

from pencilpit.game.encoding import encode_sorted
from pencilpit.game.kit.arrival import check_arrival
from pencilpit.game.kit.boards import BoardTest
from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.forfeits import check_forfeits
from pencilpit.game.kit.leaks import LeakTest
from pencilpit.game.kit.moves import check_moves, check_offer, listed_moves
from pencilpit.game.kit.names import check_names
from pencilpit.game.kit.position import RESIGNS, GameSetup, TracedPosition
from pencilpit.game.kit.seeds import check_seeds
from pencilpit.game.kit.states import check_step, check_views, read_view
from pencilpit.game.kit.training import check_training
from pencilpit.game.kit.traits import check_layout, opening
from pencilpit.game.plugin import Plugin
from pencilpit.game.search import search
from pencilpit.game.searcher import Budget, Searcher

LONGEST_MATCH = 10_000

_CLOSE_LOOKS = 8
"""A match's first so many positions get every check. Later ones get them ever more rarely."""
_BOT_MOVES = 16
_SEARCH_SECONDS = 0.002
_RESIGNATIONS = 0.002
_OURS = Path(__file__).parent.parent


class Playouts:
    def __init__(self, plugin: Plugin, *, asks_bots: bool) -> None:
        self._asks_bots = asks_bots
        self.boards = BoardTest()
        self.leaks = LeakTest(plugin)
        self._checks = (
            check_views,
            check_moves,
            check_forfeits,
            check_seeds,
            check_names,
            self.boards.check,
            self.leaks.check,
            check_arrival,
        )
        self.position: TracedPosition | None = None
        """Where play had got to, for when a check or the game raises."""

    def play(self, setup: GameSetup, seed: int, limit: int = LONGEST_MATCH) -> TracedPosition:
        """Play a match, or its first `limit` moves, and return its last position."""
        rng = Random(seed)
        for position in self._walk(setup, seed, limit):
            closely = rng.random() * position.step < _CLOSE_LOOKS
            self.examine(position, closely=closely)
        if position.to_move and position.step == LONGEST_MATCH:
            raise Flaw(
                "ending",
                f"Random play has not ended the game after {LONGEST_MATCH:,} moves.",
                "Make status() end every game, if need be as a draw after so many moves.",
            )
        return position

    def open(self, setup: GameSetup, seed: int) -> None:
        """Draw one of the game's openings."""
        for position in opening(setup, seed):
            self.position = position
            check_step(position)

    def examine(self, position: TracedPosition, *, closely: bool = True) -> None:
        """What it finds depends on the position alone, so that a failure can be found again."""
        self.position = position
        if position.step == 0:
            check_layout(position.setup)
        check_step(position)
        if not closely and position.to_move:
            return
        saved = encode(position.state)
        rng = Random(encode_sorted(position.state) + b"%d" % position.seed)
        for check in self._checks:
            check(position, rng)
        check_training(position, rng)
        if self._asks_bots and (position.step <= 1 or rng.random() * _CLOSE_LOOKS < 1):
            _check_a_bot(position, rng)
        if encode(position.state) != saved:
            raise Flaw(
                "purity",
                "The state was changed by a method that should only read it, such as legal(), "
                "view() or board(), or by a bot.",
                "Copy a list or dict before you sort or alter it.",
            )

    def _walk(self, setup: GameSetup, seed: int, limit: int) -> Iterator[TracedPosition]:
        """A match's positions. The game's own bots open some, to reach what chance would not."""
        rng, position = Random(seed), TracedPosition(setup, seed)
        bots = list(setup.game.bots()) if self._asks_bots else []
        opener = rng.choice(bots) if bots and seed % 4 == 3 else None
        yield position
        while position.to_move and position.step < limit:
            seat = rng.choice(position.to_move)
            listed_moves(position, seat)
            if rng.random() < _RESIGNATIONS * setup.seats and position.allows(seat, RESIGNS):
                move = RESIGNS
            elif opener is not None and position.step < _BOT_MOVES:
                move = _ask(position, seat, opener, rng)
            else:
                move = setup.game.sample(position.state, seat, rng)
            position = position.after(seat, move)
            yield position


def _check_a_bot(position: TracedPosition, rng: Random) -> None:
    names = list(position.game.bots())
    if position.setup.plugin.defines("imagine"):
        names.append("search")
    if names and position.to_move:
        _ask(position, rng.choice(position.to_move), rng.choice(names), rng)


def _ask(position: TracedPosition, seat: int, name: str, rng: Random) -> object:
    game = position.game
    bot = game.bots().get(name) or partial(search, game, iterations=1)
    view = read_view(position.setup.plugin, game.view(position.state, seat), "A view")
    try:
        if isinstance(bot, Searcher):
            move = bot.search(view, seat, rng, Budget(_SEARCH_SECONDS))
        else:
            move = bot(view, seat, rng)
    except Exception as error:
        raise Flaw(
            "bots",
            f"While house-{name} chose a move for seat {seat}, the game {_raised(error)}",
            "Mend the method that raised. A bot may have called it while looking ahead, on a "
            "state that began with imagine().",
        ) from None
    return check_offer(position, seat, move, "bots", f"house-{name}")


def as_flaw(error: Exception) -> Flaw:
    if isinstance(error, Flaw):
        return error
    return Flaw(
        "errors",
        f"The game {_raised(error)}",
        "No method may raise, for any options or move that fit their types. On a server this "
        "would abort the match.",
    )


def _raised(error: Exception) -> str:
    """An exception, with the part of its traceback that is the author's."""
    frames = extract_tb(error.__traceback__)
    last = max(at for at, frame in enumerate(frames) if Path(frame.filename).is_relative_to(_OURS))
    trace = "".join(format_list(frames[last + 1 :] or frames[-2:])).rstrip()
    return f"raised {type(error).__name__}: {error}\n{trace}"

"""What plugins rely on. A name or a parameter here can be added to, but never changed."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pencilpit
import pencilpit.testing
import pencilpit_games
from pencilpit import Game
from pencilpit.game.chance import Chance

UNNAMED = ("self", "args", "kwargs")
METHODS = {
    f"{name}({', '.join(p for p in inspect.signature(method).parameters if p not in UNNAMED)})"
    for name, method in inspect.getmembers(Game, callable)
    if not name.startswith("_")
}


def test_the_public_names_are_these():
    rules = {"Game", "OpenGame", "Over", "Strategy", "Turn", "hookimpl", "Budget", "Searcher"}
    parts = {"Board", "Buttons", "Drawing", "Field", "Grid", "Table", "Text"}
    elements = {"Button", "Cell", "Colour", "Dot", "Line", "Polygon"}
    assert set(pencilpit.__all__) == rules | parts | elements
    assert pencilpit.testing.__all__ == ["check_game"]


def test_the_methods_of_a_game_are_these():
    assert not METHODS ^ {
        "start(seats, rng)",
        "status(state)",
        "legal(state, seat)",
        "play(state, seat, move, rng)",
        "view(state, seat)",
        "why_not(state, seat, move)",
        "sample(state, seat, rng)",
        "why_not_setup(seats)",
        "forfeit(state, seat)",
        "seat_teams(seats)",
        "seat_roles(seats)",
        "payoff_range(seats)",
        "draw_opening_move(state, seat, rng)",
        "actions(seats)",
        "observation(view, seat)",
        "imagine(view, seat, rng)",
        "disguise(state, seat, rng)",
        "reveal(state)",
        "is_secret(move)",
        "is_revealed(state, seat, move, viewer)",
        "name_move(view, seat, move)",
        "board(view, seat)",
        "bots()",
        "rules()",
        "files()",
    }


def test_the_built_in_games_use_nothing_that_outsiders_may_not():
    imported = {
        node.module if isinstance(node, ast.ImportFrom) else node.names[0].name
        for file in Path(pencilpit_games.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    assert {name for name in imported if name.split(".")[0] == "pencilpit"} == {"pencilpit"}


def test_a_game_and_its_tests_load_no_part_of_the_server():
    script = "import sys, pencilpit.testing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pencilpit.testing" in loaded
    assert not {"litestar", "redis", "numpy", "aiohttp"}.intersection(loaded)


def test_a_seed_draws_what_it_always_has_so_that_records_replay():
    rng, deck = Chance(b"0123456789abcdef", 3), list(range(8))
    rng.shuffle(deck)
    drawn = [deck, rng.randint(1, 6), rng.choice("abcdef"), rng.sample(range(52), 3), rng.random()]
    assert drawn == [[1, 7, 4, 5, 0, 6, 2, 3], 3, "e", [15, 5, 26], 0.965426045898693]

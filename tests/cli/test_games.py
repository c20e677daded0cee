import json

import pytest
from click.testing import CliRunner

from pencilpit.cli.main import main


@pytest.fixture(params=["installed", "on a server"])
def games(request, server):
    where = ["--url", server.url] if request.param == "on a server" else []
    return lambda *arguments: CliRunner().invoke(main, ["games", *arguments, *where])


def test_the_games_are_listed_with_their_house_bots(games):
    (line,) = [line for line in games().stdout.splitlines() if line.startswith("bulls-and-cows")]
    assert "house-solver" in line
    assert "pitfall" in [game["name"] for game in json.loads(games("--json").stdout)["items"]]


def test_a_game_prints_its_rules_and_options(games):
    printed = games("Bulls & Cows").stdout
    assert "Ruling" in printed
    assert "digits=4" in printed


def test_a_game_whose_rules_do_not_spell_a_move_shows_one(games):
    assert 'Moves: {"type": "mark", "square": ...}\n' in games("tic-tac-toe").stdout


def test_a_mistyped_game_gets_the_nearest(games):
    result = games("gomuko")
    assert result.exit_code == 1
    assert "did you mean gomoku?" in result.stderr

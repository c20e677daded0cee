"""The smallest bot of the guide, on the main ladder of every built-in game for two."""

import pytest

from pencilpit.game.discovery import discover
from pencilpit_client import Client
from tests.cli.author import DICE
from tests.cli.conftest import author  # noqa: F401 (a fixture)

GAMES = [name for name, game in discover(built_in_only=True).games.items() if 2 in game.seats]


@pytest.mark.parametrize("game", GAMES)
def test_the_four_line_bot_gets_a_standing(author, server, game):  # noqa: F811
    author.env["PENCILPIT_URL"] = server.url
    name = f"dice-{game}"
    job = author.start(
        f"pencilpit bot {author.write(DICE, f'{name}.py')} --game {game} --matches 2"
    )
    assert "failure" not in job.finish().stdout
    with Client(server.url) as client:
        (row,) = client.standings(game, player=name)
    assert row.matches >= 2
    assert (row.timeouts, row.active) == (0, False)
    assert author.leaves_nothing_behind()

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pencilpit import Over
from pencilpit.game.discovery import discover
from pencilpit.game.kit.run import run_kit
from pencilpit.game.kit.setups import setups
from pencilpit.game.plugin import Plugin
from pencilpit_games.tic_tac_toe import TicTacToe
from tests.plugins.matches import states_of
from tests.plugins.playthroughs import FOLDER, Changed, rewrite, verify

BUILT_IN = discover(built_in_only=True)
each_game = pytest.mark.parametrize("plugin", BUILT_IN.games.values(), ids=BUILT_IN.games)


def test_all_thirteen_games_load():
    assert (len(BUILT_IN.games), BUILT_IN.failures) == (13, [])


def test_loading_the_games_reads_no_list_or_book_and_imports_no_search():
    script = """
import sys
from pencilpit.game.discovery import discover
sys.addaudithook(lambda event, given: event == "open" and print(given[0]))
discover(built_in_only=True)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    opened = {Path(line).name for line in run.stdout.splitlines()}
    assert opened
    assert not opened & {"figures.txt", "book.txt", "ghost-words.txt", "en_US.dic"}
    assert not [name for name in opened if name.startswith("search.")]


@pytest.mark.parametrize(
    "name",
    [
        "battleship",
        "celebrities",
        "dots-and-boxes",
        "hangman",
        "hex",
        "moo",
        "ultimate-tic-tac-toe",
    ],
)
def test_random_play_ends_within_a_few_hundred_moves_whatever_the_options(name):
    for setup in setups(BUILT_IN.games[name]):
        assert len(list(states_of(setup.game, [None] * setup.seats, seed=0))) < 500


@each_game
def test_a_game_passes_every_check_of_the_kit(plugin):
    report = run_kit(plugin, matches=4)
    assert report.failure is None, str(report)
    assert not [note for note in report.notes if "no board" in note or "cannot import" in note]


@each_game
def test_the_rules_have_not_changed_under_one_version(plugin):
    verify(plugin)


class Misere(TicTacToe):
    def status(self, state):
        status = super().status(state)
        return Over(*status.payoffs[::-1]) if isinstance(status, Over) else status


class NoCentreOpening(TicTacToe):
    def legal(self, state, seat):
        return [move for move in super().legal(state, seat) if move.square != 4 or "X" in state]


class Drawn(TicTacToe):
    def board(self, view, seat):
        return []


@pytest.fixture
def copy(tmp_path):
    shutil.copy(FOLDER / "tic-tac-toe.txt", tmp_path)
    return tmp_path


@pytest.mark.parametrize("changed", [Misere, NoCentreOpening])
@pytest.mark.parametrize("act", [verify, rewrite])
def test_a_change_of_rules_without_a_new_version_fails_and_cannot_be_stored(changed, act, copy):
    with pytest.raises(Changed, match=rf"raise {changed.__name__}\.version to 2"):
        act(Plugin(changed), copy)
    verify(Plugin(TicTacToe), copy)


def test_a_new_version_is_stored_afresh_and_for_good(copy):
    class Second(Misere):
        version = 2

    with pytest.raises(Changed, match="run `make playthroughs`"):
        verify(Plugin(Second), copy)
    assert rewrite(Plugin(Second), copy)
    verify(Plugin(Second), copy)
    with pytest.raises(Changed, match="has gone down"):
        rewrite(Plugin(TicTacToe), copy)


def test_a_new_picture_needs_no_new_version(copy):
    assert not rewrite(Plugin(Drawn), copy)

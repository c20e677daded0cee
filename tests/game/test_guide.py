"""The code in the pages on adding a game runs, and their reference is that of the code."""

import re
import sys
from importlib import import_module

import pytest
from msgspec import Struct

import pencilpit
from pencilpit import Game
from pencilpit.game.plugin import Plugin
from pencilpit.testing import check_game
from tests.game.guide import FILES, TEXT
from tests.game.kit.verdicts import failure_of
from tests.game.test_interface import METHODS
from tests.plugins.playthroughs import verify

MODULES = {name.removesuffix(".py") for name in FILES if name.endswith(".py")}
GAMES = [("pig", "Pig"), ("odds_and_evens", "OddsAndEvens"), ("necklace", "Necklace")]


@pytest.fixture
def guide(tmp_path, monkeypatch):
    """Imports a file of the guide."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    yield import_module
    for name in MODULES:
        sys.modules.pop(name, None)


def test_no_code_goes_untested():
    assert TEXT.count("```python") == len(MODULES)
    assert {"tic_tac_toe", "bluff", "test_bluff", "leaky", *(name for name, _ in GAMES)} == MODULES


def test_its_tic_tac_toe_has_the_rules_of_the_built_in_one(guide):
    [game] = guide("tic_tac_toe").register_games()
    verify(Plugin(game))
    check_game(game, matches=4)


@pytest.mark.parametrize(("module", "game"), GAMES)
def test_its_games_pass_the_kit(guide, module, game):
    check_game(getattr(guide(module), game), matches=8)


def test_its_test_passes(guide):
    guide("test_bluff").test_it_passes_the_kit()


def test_its_leaky_game_gets_the_report_that_it_shows(guide):
    assert failure_of(guide("leaky").Leaky) + "\n" == FILES["leaky.txt"]


def rows(heading):
    """The first two columns of a section's tables."""
    section = TEXT.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return dict(re.findall(r"^\| `(.*?)` \| (.*?) \|", section, re.MULTILINE))


def test_its_reference_has_every_member_of_a_game():
    assert rows("The interface").keys() == METHODS | Game.__annotations__.keys()


def test_its_reference_has_every_field_of_a_board():
    public = [getattr(pencilpit, name) for name in pencilpit.__all__]
    structs = [each for each in public if type(each) is type(Struct) and not issubclass(each, Game)]
    assert {
        name: re.findall(r"\w+", fields)
        for name, fields in (rows("Parts") | rows("Elements")).items()
    } == {each.__name__: list(each.__struct_fields__) for each in structs}

"""What an author or an operator is told when a plugin cannot be loaded."""

import re
import sys
from typing import ClassVar, Generic, TypeVar

import pytest
from msgspec import Struct

from pencilpit import Game, OpenGame
from pencilpit.game.discovery import built_in_game, discover, discover_for
from pencilpit.game.plugin import Plugin, PluginError
from tests.conftest import OUTSIDE
from tests.game.games import Race
from tests.servers import install_plugins

NIM = (OUTSIDE / "nim.py").read_text()


def named(name, old="", new=""):
    assert old in NIM
    return NIM.replace('"nim"', f'"{name}"').replace(old, new)


BROKEN = {
    "second_nim": (named("nim"), "the name nim is taken by the plugin first_nim", "uninstall one"),
    "a_pitfall": (named("pitfall"), "from the package pencilpit", "change Nim.name"),
    "no_play": (
        named("no-play", "def play(", "def move("),
        "Nim must define",
        "`def play(self, state, seat, move, rng)`",
    ),
    "unstorable": (
        named("unstorable", "left: int", "left: Random"),
        "the State type of Nim cannot be stored as JSON: its field `left` uses the class Random",
        "Use msgspec Structs",
    ),
    "unmarked": (named("unmarked", "@hookimpl\n"), "registers no game", "marked @hookimpl"),
    "no_list": (named("no-list", "return [Nim]", "return Nim"), "must return a list", "[MyGame]"),
    "an_instance": (
        named("an-instance", "return [Nim]", "return [Nim()]"),
        "is not a game class",
        "give a subclass",
    ),
    "bad_import": ("import no_such_module", "'no_such_module' (", "mend or uninstall it"),
    "bad_syntax": ("def rules(:", "(bad_syntax.py, line 1)", "mend or uninstall it"),
    "exits": ("raise SystemExit(3)", "SystemExit: 3", "mend or uninstall it"),
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("broken")
    sources = {"first_nim": NIM} | {name: source for name, (source, *_) in BROKEN.items()}
    install_plugins(folder, **sources)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        found = discover()
    for name in sources:
        sys.modules.pop(name, None)
    return found


@pytest.mark.parametrize("plugin", BROKEN)
def test_a_message_names_the_plugin_the_cause_and_the_cure(installed, plugin):
    [message] = [each for each in installed.failures if f"Skipped the plugin {plugin} (" in each]
    _, cause, cure = BROKEN[plugin]
    assert cause in message
    assert cure in message


@pytest.mark.parametrize(
    "plugin", discover(built_in_only=True).games.values(), ids=lambda p: p.name
)
def test_a_built_in_game_passes_the_vetting_that_a_start_spares_it(plugin):
    assert plugin.is_built_in
    assert Plugin(plugin.cls).move_type == plugin.move_type


def test_the_other_games_still_load_and_no_built_in_one_is_displaced(installed):
    assert installed.games.keys() == discover().games.keys() | {"nim"}
    assert installed.games["pitfall"].cls.__name__ == "Pitfall"


def refused(words):
    return pytest.raises(PluginError, match=re.escape(words))


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"name": "My Game"}, "lower-case letters, digits and hyphens, not 'My Game'"),
        ({"seats": 2}, "write, say, `seats: ClassVar[tuple[int, ...]] = (2,)`"),
        ({"version": "1.0"}, "version must be a whole number from 1 up"),
        ({"__annotations__": {"version": int}, "version": 2}, "write `version: ClassVar[int] ="),
        ({"__annotations__": {"board": int}, "board": 9}, "hides Game.board(); rename it"),
        ({"__annotations__": {"size": int}, "size": "big"}, "does not fit its option's type"),
        ({"view": Game.view}, "a game with no secrets can subclass OpenGame"),
        ({"board": lambda self, view: []}, "define it as `def board(self, view, seat)`"),
        ({"rules": lambda self: ""}, "define it as `@classmethod def rules(cls)`"),
        ({"bots": lambda self: [min]}, "must return a dict from names to functions"),
        ({"bots": lambda self: {"house-low": min}}, "leave off `house-`"),
        ({"bots": lambda self: {"random": min}}, "which every game has already"),
    ],
)
def test_a_slip_in_a_class_is_refused_with_its_cure(members, words):
    with refused(words):
        Plugin(type(Race)("Slip", (Race,), members))


def test_an_option_needs_a_default():
    class Sized(Race, kw_only=True):
        size: int

    with refused("the option Sized.size has no default"):
        Plugin(Sized)


def game_of(base):
    class Typed(base):
        name: ClassVar[str] = "typed"
        start, status, legal, play = Race.start, Race.status, Race.legal, Race.play

    return Typed


class Left(Struct):
    steps: int


class Right(Struct):
    steps: int


@pytest.mark.parametrize(
    ("base", "words"),
    [
        (OpenGame, "does not give its types"),
        (OpenGame["Left", int], "not in quotes"),
        (OpenGame[dict[tuple[int, int], str], int], "a dict whose keys are not strings"),
        (OpenGame[int, Left | Right], "give each Struct of a union its own tag"),
        (OpenGame[int, list[range]], "the Move type of Typed cannot be stored"),
    ],
)
def test_types_that_cannot_be_stored_are_refused_before_any_match_holds_one(base, words):
    with refused(words):
        Plugin(game_of(base))


def test_types_are_found_through_a_generic_base():
    Move = TypeVar("Move")

    class Family(OpenGame[str, Move], Generic[Move]):
        pass

    plugin = Plugin(game_of(Family[Left]))
    assert (plugin.state_type, plugin.move_type, plugin.view_type) == (str, Left, str)


def test_a_plugin_keeps_a_name_that_a_later_release_gave_to_a_built_in_game(tmp_path, monkeypatch):
    install_plugins(tmp_path, own_words=named("hangman"), moo="def rules(:")
    monkeypatch.syspath_prepend(tmp_path)
    games = discover().games
    assert games["hangman"].cls.__name__ == "Nim" and built_in_game("hangman") is None
    assert "moo" not in games
    assert games["hex"].is_built_in and built_in_game("gomoku").is_built_in
    assert discover_for("hangman").games["hangman"].cls.__name__ == "Nim"
    assert {"hex", "hangman", "gomoku"} & discover().giving_way == {"hex"}


def test_finding_a_built_in_game_loads_no_other():
    assert list(discover_for("gomoku").games) == ["gomoku"]
    assert discover_for("chess").games.keys() == discover().games.keys()

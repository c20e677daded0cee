from pathlib import Path

import pytest

from pencilpit_client import BotError
from pencilpit_client.loading import load
from pencilpit_client.source import find

GREETER = 'def play(match):\n    return "café"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_is_the_same_bot(write, encoding):
    clean = load(find(write(GREETER)))
    saved = load(find(write(GREETER.replace("\n", "\r\n").encode(encoding), "My Bot.PY")))
    assert (saved.play(None), saved.version) == ("café", clean.version)


def test_an_unknown_encoding_in_the_first_line_is_ignored(write):
    assert load(find(write("# coding: nope\ndef play(match): return 1"))).play(None) == 1


def test_an_edit_to_a_neighbour_is_a_new_version(write):
    versions = set()
    for edit in range(2):
        write(f"DEPTH = {edit}", "settings_of_mine.py")
        versions.add(load(find(write(f"import settings_of_mine\n{GREETER}"))).version)
    assert len(versions) == 2


def test_a_bot_may_be_named_as_a_module_that_it_imports(write):
    file = write("import colorsys\ndef play(match): return colorsys.ONE_THIRD", "colorsys.py")
    assert load(find(file)).play(None) == 1 / 3


def test_the_class_to_play_is_the_most_derived(write):
    file = write("class Base:\n  def play(self, match): ...\nclass Mine(Base): ...")
    assert load(find(file)).play.__name__ == "Mine"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def play(): ...", "function of one argument"),
        ("play = 3", "function of one argument"),
        ("class Bot:\n  def play(match): ...", r"def play\(self, match\)"),
        (
            "class A:\n  def play(s, m): ...\nclass B:\n  def play(s, m): ...",
            "name one of them Bot",
        ),
        ("import no_such_module", "line 1, in <module>\n.*\nModuleNotFoundError"),
        ("raise SystemExit(0)", "failed while loading"),
        (b"\0\1\2", "null bytes"),
    ],
)
def test_a_file_that_cannot_play_says_why(write, source, message):
    with pytest.raises(BotError, match=message):
        load(find(write(source)))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("mien.py", "did you mean mine.py"),
        ("sh mien.sh --deep", "There is no file mien.sh"),
        ("empty", "empty holds no source file in Python, "),
        ("notes.txt", "neither a bot's source nor a program"),
    ],
)
def test_what_is_no_bot_says_why(write, given, message):
    write(GREETER)
    write("", "notes.txt")
    Path("empty").mkdir()
    with pytest.raises(BotError, match=message):
        find(given)


def test_a_programs_version_follows_its_file_and_arguments(write):
    def version(script, arguments=""):
        return load(find(f"sh {write(script, 'mine.sh')} {arguments}")).version

    assert version("cat\n") == version("cat\r\n") == load(find("mine.sh")).version
    assert len({version("cat"), version("tac"), version("cat", "--deep")}) == 3


@pytest.mark.parametrize(
    ("script", "message"),
    [("exit 4", "exited with status 4"), ("echo \"{'square': 1}\"", "move is not JSON")],
)
def test_a_program_that_gives_no_move_says_why(write, script, message):
    with pytest.raises(BotError, match=message):
        load(find(write(script, "mine.sh"))).play({})


@pytest.mark.parametrize(
    ("source", "is_program"),
    [
        ("import sys\nfor line in sys.stdin: ...", True),
        ("#!/usr/bin/env python\ndef play(match): ...\nwhile True: play(input())", True),
        ("def play(match): return input()", False),
        ("from mine import play  # Not on stdin.", False),
        ("#!/usr/bin/env python\ndef play(match): ...", False),
    ],
)
def test_a_python_file_that_reads_its_own_input_is_a_program(write, source, is_program):
    assert bool(find(write(source)).command) == is_program


def test_a_bot_that_names_legal_moves_gets_them_with_its_first_turn(write):
    assert load(find(write("def play(match): return match.legal_moves[0]"))).wants_legal
    assert not load(find(write(GREETER))).wants_legal

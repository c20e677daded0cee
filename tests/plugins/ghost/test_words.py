from importlib.resources import files
from random import Random

import pytest
from spylls.hunspell import Dictionary

from pencilpit_games.ghost.rules import TOO_LONG, Ghost
from pencilpit_games.ghost.words import safe_letters, words

FILES = "/v1/games/ghost/files"


@pytest.mark.parametrize("word", ["ghost", "ghosts", "unhappily", "cried", "color", "rhythm"])
def test_ordinary_words_and_their_endings_are_in_the_list(word):
    assert word in words()


@pytest.mark.parametrize("word", ["cat", "paris", "can't", "cant's", "cryed", "colour", "psst"])
def test_short_words_names_and_misspellings_are_not(word):
    assert word not in words()


def test_the_spelling_checker_that_ships_the_dictionary_accepts_the_words_made_from_it():
    checker = Dictionary.from_files(str(files("spylls") / "hunspell" / "data" / "en" / "en_US"))
    assert [word for word in Random(0).sample(words(), 2000) if not checker.lookup(word)] == []


def test_the_rules_page_is_right_about_the_list():
    assert f"There are {len(words()):,} words" in Ghost.rules()
    assert max(map(len, words())) < TOO_LONG


@pytest.mark.parametrize("fragment", ["", "q", "cat", "ghos", "zz"])
def test_a_safe_letter_leads_toward_a_word_and_completes_none(fragment):
    rests = {word[len(fragment) :] for word in words() if word.startswith(fragment)} - {""}
    assert safe_letters(fragment) == sorted({rest[0] for rest in rests} - rests)


def test_bots_get_the_same_list_from_the_server_with_the_notices_that_its_licence_asks_for(server):
    assert server.public.get("/v1/games/ghost").json()["files"] == list(Ghost.files())
    assert server.public.get(f"{FILES}/words.txt").text.splitlines() == words()
    notices = server.public.get(f"{FILES}/words-licence.txt").text
    assert all(holder in notices for holder in ("Kevin Atkinson", "Princeton", "Geoff Kuenning"))
    assert f"{FILES}/words-licence.txt" in Ghost.rules()


def test_a_damaged_copy_on_disk_is_made_anew(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    copy = tmp_path / "pencilpit" / "ghost-words.txt"
    copy.parent.mkdir()
    copy.write_text("ghost")
    assert words.__wrapped__() == words() == copy.read_text().split()

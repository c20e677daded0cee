import json

import pytest

from pencilpit_games.celebrities import Celebrities
from pencilpit_games.celebrities.clues import why_not_clue
from pencilpit_games.celebrities.figures import figures
from pencilpit_games.celebrities.position import Slip
from pencilpit_games.celebrities.text import folded, is_one_word, part_given_away


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Frédéric Chopin", "  frederic\tCHOPIN "),
        ("Frédéric Chopin", "Fre\u0301de\u0301ricChopin"),
        ("H. G. Wells", "hg wells"),
        ("D'Artagnan", "d\u2019artagnan"),
        ("Søren Kierkegaard", "SOREN KIERKEGAARD"),
        ("Carl Friedrich Gauß", "carl friedrich gauss"),
        ("Лев Толстой", "лев  толстой"),
    ],
)
def test_spellings_that_differ_in_case_accents_or_spacing_are_one_name(one, other):
    assert folded(one) == folded(other) != ""


@pytest.mark.parametrize(
    ("name", "clue", "part"),
    [
        ("Alexander the Great", "a GREAT king", "great"),
        ("Alexander the Great", "Alexander's horse", "alexander"),
        ("Alexander the Great", "the greatest", "great"),
        ("Alexander the Great", "Alex", "alexander"),
        ("Alexander the Great", "g r e a t", "great"),
        ("Alexander the Great", "gr\u200beat", "great"),
        ("Alexander the Great", "gréât!", "great"),
        ("Alexander the Great", "the king of Macedon", None),
        ("Edgar Allan Poe", "Poe's raven", "poe"),
        ("Edgar Allan Poe", "a poet", None),
        ("Anne Boleyn", "she can never return", None),
        ("Li Bai", "libai", "libai"),
        ("The The", "the band", "the"),
        ("孔子", "孔子是老师", "孔子"),
    ],
)
def test_a_clue_may_hold_no_part_of_the_name(name, clue, part):
    assert part_given_away(clue, name) == part


def test_one_word_has_no_space_and_nothing_in_place_of_one():
    assert all(map(is_one_word, ["radium", "1066", "o'clock", "Eureka!", "Göttingen"]))
    assert not any(map(is_one_word, ["two words", "two-words", "two_words", "two/words", "?"]))


def test_every_fact_and_keyword_of_the_list_is_a_legal_clue():
    refused = [
        (figure.name, clue)
        for figure in figures().values()
        for round, clues in ((1, ["; ".join(figure.facts)]), (2, figure.keywords))
        for clue in clues
        if why_not_clue(clue, Slip(round, 0, figure.name, (), "open"))
    ]
    assert refused == []


def test_the_list_is_published_with_its_origin():
    published = json.loads(Celebrities.files()["figures.json"])
    listed = published["figures"]
    assert "language model" in published["origin"]
    assert f"{len(listed)} figures" in Celebrities.rules()
    assert {(each["kind"], len(each["facts"]), len(each["keywords"])) for each in listed} == {
        ("historical", 3, 2),
        ("fictional", 3, 2),
    }

import asyncio
import inspect
import sys

import pytest

from pencilpit_client import BotError
from pencilpit_client.bot import Bot
from pencilpit_client.loading import load
from pencilpit_client.parameters import expand_sweeps
from pencilpit_client.source import find

TUNED = """\
from __future__ import annotations
def play(match, depth=2, noise=0.5, book="a", *, prune=False, weights: list[float] | None = None):
    return depth, noise, book, prune, weights
"""


def loaded(write, source, parameters):
    return load(find(write(source) + parameters))


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("", (2, 0.5, "a", False, None)),
        (":depth=3,noise=1", (3, 1.0, "a", False, None)),
        (": depth = 0.25 , prune=True,", (0.25, 0.5, "a", True, None)),
        (":book=007,weights=[1,2.5],prune=1", (2, 0.5, "007", True, [1.0, 2.5])),
        (":book=12,weights=None,noise=-1e-2", (2, -0.01, "12", False, None)),
        (":book=C:/a,b.py,noise=.25", (2, 0.25, "C:/a,b.py", False, None)),
    ],
)
def test_a_value_takes_the_type_of_its_annotation_or_default(write, typed, values):
    assert repr(loaded(write, TUNED, typed).play(None)) == repr(values)


def test_a_setting_is_a_version_however_it_is_spelt(write):
    spellings = ("", ":depth=3", ":depth=3,noise=1", ":noise=1.0, depth=3")
    plain, one, two, again = (loaded(write, TUNED, each).version for each in spellings)
    assert len({plain, one, two}) == 3
    assert two == again


@pytest.mark.parametrize(
    "arguments", ["match, depth=2", "depth=2", "depth", "game, *, depth", "match=None, depth=2"]
)
def test_a_class_gets_its_parameters_with_or_without_the_match(write, arguments):
    source = f"class Bot:\n  def __init__(self, {arguments}): self.depth = depth\n"
    play = loaded(write, source + "  def play(self, match): return self.depth", ":depth=3").play
    assert play("the match").play("the match") == 3


def test_a_class_does_not_get_the_match_in_place_of_a_parameter(write):
    source = "class Bot:\n  def __init__(self, depth=2): ...\n  def play(self, match): ..."
    assert not Bot(loaded(write, source, "").play, None)._wants_match


def test_an_async_bot_stays_async_and_may_take_any_name(write):
    play = loaded(write, "async def play(match, **rest): return rest", ":max-depth=3").play
    assert inspect.iscoroutinefunction(play)
    assert asyncio.run(play(None)) == {"max_depth": 3}


@pytest.mark.parametrize(
    ("source", "typed", "message"),
    [
        (TUNED, ":dpeth=3", "no parameter dpeth; did you mean depth"),
        (TUNED, ":match=3", "no parameter match"),
        (TUNED, ":depth=deep", "'deep' does not suit the parameter depth"),
        (TUNED, ":depth", "NAME=VALUE"),
        (TUNED, ":depth=1,depth=2", "given twice"),
        (TUNED, ":depth={1,2}", "only an arena"),
        ("def play(match): ...", ":depth=3", r"def play\(match, depth=1\)"),
        ("def play(match, depth): ...", "", "depth has no default"),
        ("import sys\nfor line in sys.stdin: ...", ":depth=3", "is a program"),
    ],
)
def test_a_mistake_in_parameters_is_named(write, source, typed, message):
    with pytest.raises(BotError, match=message):
        loaded(write, source, typed)


def test_a_sweep_is_every_combination():
    kept = ['b.py:table={"x":1,"y":2}', f"{sys.executable} c {{1,2}}"]
    assert expand_sweeps(["a.py:x={1,2},y={3, 4}", *kept]) == [
        *(f"a.py:x={x},y={y}" for x in (1, 2) for y in (3, 4)),
        *kept,
    ]

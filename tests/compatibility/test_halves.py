"""A pair that an upgrade cuts in half is finished, and counts as one pair."""

import json

import pytest

from tests.cli.admin import admin
from tests.compatibility import halves, sample
from tests.servers import Server

CASES = json.loads(halves.SAID.read_text())
TOKENS = CASES.pop("tokens")
ROUNDING = 0.11
"""Ratings are given to a tenth, and the fit stops within that."""


@pytest.fixture(scope="module")
def players(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("halves"), *halves.PRESENT)
    admin("restore", halves.BACKUP, "--data", server.data)
    with server:
        yield {name: server.client(name, token) for name, token in TOKENS.items()}


def check(replies, said):
    for reply, old in zip(sample.narrowed(replies, said), said, strict=True):
        for name, value in old.items():
            is_elo = name in ("rating", "elo", "low", "high")
            assert reply[name] == (pytest.approx(value, abs=ROUNDING) if is_elo else value), name


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_contest_stopped_within_a_pair_ends_as_it_would_have_then(players, case):
    ada, ladder = players["ada"], case["ladder"]
    check(halves.replies(ada, case["paths"]), case["before"])
    halves.finish(players, ladder)
    check(halves.replies(ada, case["paths"]), case["after"])

    lines = ada.get(f"{halves.NOUGHTS}/ladders/{ladder}/records").text.splitlines()
    seatings = sorted((record["pair"], record["players"][0]) for record in map(json.loads, lines))
    assert seatings == [(pair, first) for pair in range(3) for first in ("Bob", "ada")]

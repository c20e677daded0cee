import random

import pytest

from pencilpit.testing import check_game


def failure_of(game, **keywords):
    random.seed(0)  # Some of the games wrongly draw from it, and their reports must not vary.
    with pytest.raises(AssertionError) as failure:
        check_game(game, **keywords)
    return str(failure.value)


class Broken(list):
    """Gathers broken games, each with the verdict and the words that its report must have."""

    def fails(self, check, words):
        return self._gather(f"fails the check on {check}.", words)

    def cannot_be_judged(self, words):
        return self._gather("does not pass: the leak test cannot judge it.", words)

    def _gather(self, verdict, words):
        def gather(game):
            self.append(pytest.param(game, f"{game.name} {verdict}", words, id=game.__name__))
            return game

        return gather


def assert_reported(game, verdict, words):
    report = failure_of(game)
    assert report.splitlines()[0] == verdict, report
    assert words in report
    assert "\nWhat to change: " in report

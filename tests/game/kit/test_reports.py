import re
from typing import Annotated, Literal

from msgspec import Meta

from pencilpit import Field
from pencilpit.game.kit.run import run_kit
from pencilpit.game.kit.setups import setups
from pencilpit.game.plugin import Plugin
from pencilpit.testing import check_game
from tests.game.games import Race
from tests.game.kit.verdicts import failure_of


class TripsOnThreeThrees(Race):
    """The flaw needs three moves in a row, and most matches meet it late or never."""

    goal: Annotated[int, Meta(ge=60, le=60)] = 60

    def play(self, state, seat, move, rng):
        if [*state.steps[-2:], move] == [3, 3, 3]:
            raise ValueError("tripped")
        return super().play(state, seat, move, rng)


def test_a_failure_shows_the_shortest_playthrough():
    moves = re.findall(r"^  \d+\. seat \d (.*)$", failure_of(TripsOnThreeThrees), re.MULTILINE)
    assert moves == ["3", "3", "3"]


def test_an_exception_is_shown_at_the_authors_line_and_not_the_kits():
    report = failure_of(TripsOnThreeThrees)
    assert 'raise ValueError("tripped")' in report
    assert re.findall(r'File "(.*)"', report) == [__file__]


def test_a_seed_gives_the_same_report_again():
    assert failure_of(TripsOnThreeThrees, seed=7) == failure_of(TripsOnThreeThrees, seed=7)


def test_a_game_that_cannot_load_fails_with_the_message_that_a_server_would_log():
    class Unnamed(Race):
        name = "The Race"

    assert "cannot be loaded: Unnamed.name must be" in failure_of(Unnamed)


def test_every_number_of_seats_and_each_options_limits_and_choices_are_tried():
    class Optioned(Race):
        wind: Literal["calm", "gale"] = "calm"
        title_race: bool = False

        def why_not_setup(self, seats):
            return "too short for a gale" if self.wind == "gale" and self.goal == 20 else None

    tried = setups(Plugin(Optioned))
    assert {setup.seats for setup in tried} == {2, 3}
    assert {setup.game.goal for setup in tried} == {1, 12, 13, 20}
    assert {setup.game.wind for setup in tried} == {"calm", "gale"}
    assert {setup.game.title_race for setup in tried} == {False, True}
    assert all(setup.game.why_not_setup(setup.seats) is None for setup in tried)


class Uncounted(Race):
    """Any step up to a million."""

    def legal(self, state, seat):
        return None

    def why_not(self, state, seat, move):
        return None if 1 <= move <= 10**6 else "step from 1 to a million"

    def sample(self, state, seat, rng):
        return rng.randint(1, 9)

    def board(self, view, seat):
        return [Field("Step", "$0", numeric=True)]


def test_a_game_whose_moves_cannot_be_listed_passes():
    check_game(Uncounted, matches=8)


def test_a_check_that_could_not_be_made_is_named():
    class Local(Race):
        """No other process can import it."""

    assert "no match was replayed in one" in str(run_kit(Plugin(Local), matches=1))

"""Mistakes that leave a game pure, deterministic and legal, each beside a game that is right."""

import random
from random import Random
from typing import ClassVar

import numpy as np
import pytest
from msgspec import Struct
from msgspec.structs import replace

from pencilpit import Button, Buttons, Cell, Dot, Drawing, Field, Grid, OpenGame, Over, Text, Turn
from pencilpit.game.kit.run import run_kit
from pencilpit.game.plugin import Plugin
from pencilpit.testing import check_game
from tests.game.games import Race, Sale, SealedBids, Tricks, Word, put
from tests.game.kit.verdicts import Broken, assert_reported

broken = Broken()


@broken.fails("forfeits", "by which that seat wins")
class ForfeitPaysTheWrongSeat(Race):
    """Its signs are the wrong way round."""

    def forfeit(self, state, seat):
        return Over(*(1 if each == seat else -1 for each in range(state.seats)))


@broken.fails("forfeits", "gave Over(1, 0), by which that seat wins")
class ForfeitKeepsALead(SealedBids):
    """The score stands, so whoever is ahead should resign."""

    def forfeit(self, state, seat):
        return Over(*state.lots)


class Tally(Struct, frozen=True):
    points: tuple[int, ...]
    seat: int = 0
    gone: tuple[int, ...] = ()


class Scores(OpenGame[Tally, int], frozen=True):
    """Each of three scores 1 or 2, once. A seat that forfeits gets -1, and the others play on."""

    name: ClassVar[str] = "scores"
    seats: ClassVar[tuple[int, ...]] = (1, 3)

    def start(self, seats, rng):
        return Tally((0,) * seats)

    def status(self, state):
        due = [s for s, points in enumerate(state.points) if not points and s not in state.gone]
        return Turn(due[0]) if due else Over(*self.paid(state))

    def paid(self, state):
        return [-1 if seat in state.gone else each for seat, each in enumerate(state.points)]

    def legal(self, state, seat):
        return [1, 2]

    def play(self, state, seat, move, rng):
        return replace(state, points=(*state.points[:seat], move, *state.points[seat + 1 :]))

    def forfeit(self, state, seat):
        return replace(state, gone=(*state.gone, seat))


@broken.fails("forfeits", "the game can end in Over(2, ")
class LeavesAndStillWins(Scores):
    """The others play on, but the leaver keeps its points."""

    def paid(self, state):
        return state.points


@broken.fails("forfeits", "So giving up can pay")
class GivingUpAlonePays(Scores):
    """A seat that plays alone gets the most by resigning."""

    seats = (1,)

    def forfeit(self, state, seat):
        return Over(2)


class ForfeitByLot(Race):
    """The others are paid by chance."""

    def forfeit(self, state, seat, rng):
        return Over(*(-2 if each == seat else rng.randrange(99) for each in range(state.seats)))


@broken.fails("determinism", "forfeit() of seat 0 gave two results")
class ForfeitByItsOwnLot(ForfeitByLot):
    """The chance is not the match's."""

    def forfeit(self, state, seat):
        return super().forfeit(state, seat, random)


@broken.fails("simultaneous moves", "It matters in which order moves arrive")
class TheSlowerTakesATie(SealedBids):
    """The bid that arrives last wins a tie."""

    def buyer(self, bids, last, rng):
        return last if bids[0] == bids[1] else super().buyer(bids, last, rng)


@broken.fails("simultaneous moves", "It matters in which order moves arrive")
class TheSlowerTakesATieAmidChance(TheSlowerTakesATie):
    """And every move draws chance, which could have been the cause."""

    def play(self, state, seat, move, rng):
        rng.random()
        return super().play(state, seat, move, rng)


class TiesGoByLot(SealedBids):
    """Chance breaks a tie."""

    def buyer(self, bids, last, rng):
        return rng.randrange(2) if bids[0] == bids[1] else super().buyer(bids, last, rng)

    def disguise(self, state, seat, rng):
        other = state.bids[1 - seat] and rng.randint(1, 3)
        return replace(state, bids=put(state.bids, 1 - seat, other))


class Hat(OpenGame[list[int], int], frozen=True):
    """Both put their own number in a hat at once, in full view. The one drawn wins.

    The same chance draws another number from a hat that was filled in another order.
    """

    name: ClassVar[str] = "hat"

    def start(self, seats, rng):
        return []

    def status(self, state):
        if len(state) < 3:
            return Turn(*({0, 1} - set(state))) if len(state) < 2 else Turn(0)
        return Over(1 - state[2], state[2])

    def legal(self, state, seat):
        return [0]

    def play(self, state, seat, move, rng):
        return [*state, seat if len(state) < 2 else rng.choice(state)]

    def is_secret(self, move):
        return False


@broken.fails("chance", "start() draws from a generator that it seeds with 42")
class DealsFromAFixedSeed(Tricks):
    """Every match has the same deal."""

    def start(self, seats, rng):
        return super().start(seats, Random(42))


@broken.fails("chance", "play() draws from a generator that it seeds with 0")
class RollsFromTheMovesNumber(Race):
    """Its rolls differ from move to move, but not from match to match."""

    def play(self, state, seat, move, rng):
        random.seed(len(state.steps))
        return super().play(state, seat, random.randint(1, move), rng)


@broken.fails("chance", "sample() draws from a generator that it seeds with 1")
class SamplesFromAFixedSeed(Race):
    """house-random would always play alike."""

    def sample(self, state, seat, rng):
        return Random(1).randint(1, 3)


@broken.fails("chance", "play() draws from a generator that it seeds with 7")
class RollsFromAFixedNumPySeed(Race):
    """Its rolls are the same in every match."""

    def play(self, state, seat, move, rng):
        return super().play(state, seat, int(np.random.default_rng(7).integers(1, move + 1)), rng)


class SeedsNumPyFromRng(Race):
    """Its generator is another in each match."""

    def play(self, state, seat, move, rng):
        own = np.random.default_rng(seed=rng.getrandbits(32))
        return super().play(state, seat, int(own.integers(1, move + 1)), rng)


@broken.fails("errors", "IndexError")
class CannotDrawAForfeit(Race):
    """Its board fails only once a seat has resigned."""

    def board(self, view, seat, forfeited):
        gone = [Text(view.steps[99]) for _ in forfeited]
        return [*gone, Buttons([Button(str(step), step) for step in (1, 2, 3)])]


class SeedsItsOwnFromRng(Tricks):
    """It has a generator of its own, but not the same one twice."""

    def start(self, seats, rng):
        return super().start(seats, Random(rng.random()))


@broken.fails("board", "Seat 0 may play 3, but no click or field of its board makes it")
class ForgetsAButton(Race):
    """A person cannot step 3."""

    def board(self, view, seat):
        return [Buttons([Button(str(step), step) for step in (1, 2)])]


@broken.fails("board", "but no click or field of its board makes it")
class OnlyAPicture(Race):
    """Nothing on its board can be clicked."""

    def board(self, view, seat):
        return [Text(str(view.steps))]


class Typed(Race):
    """The step is typed, and sent as a number."""

    def board(self, view, seat):
        return [Field("Step", "$0", numeric=True)]


@broken.fails("board", "does not fit the Move type, whatever is typed")
class TypesTextForANumber(Race):
    """Its field sends "2" for 2."""

    def board(self, view, seat):
        return [*super().board(view, seat), Field("Step", "$0")]


@broken.fails("board", "has no place for what is typed")
class TypesIntoNothing(Race):
    """`$0` counts only as a whole string."""

    def board(self, view, seat):
        return [Field("Step", "step $0")]


@broken.fails("board", "needs 3 characters, and its length is 2")
class ExampleIsTooLong(Word):
    """Its field cannot hold its own example."""

    def board(self, view, seat):
        return [Field("Word", "$0", length=2, example="abc")]


@broken.fails("board", "but no click or field of its board makes it")
class FieldIsTooShort(Word):
    """Its field cannot hold any word."""

    def board(self, view, seat):
        return [Field("Word", "$0", length=2)]


@broken.fails("board", "but no click or field of its board makes it")
class PicksLeadToNoMove(Word):
    """A word can be spelt, and never sent."""

    def board(self, view, seat, picks):
        return super().board(view, seat, ["ada"], picks)[:-1]


@broken.fails("board", 'offers seat 0 "", which why_not() refuses')
class PicksLeadToAnIllegalMove(Word):
    """The fault shows only after the last pick."""

    def board(self, view, seat, picks):
        done = Buttons([Button("Nothing", "")] if len(picks) == 3 else [])
        return [*super().board(view, seat, ["ada"], picks), done]


@broken.fails("board", "Seat 0 may play 3, but no click")
class FewPicksMissAMove(Race):
    """Every board can be looked at, and none offers 3."""

    def board(self, view, seat, picks):
        return [Buttons([Button("1", 1), Button("2", 2)] if picks else [Button("Go", pick="go")])]


@broken.fails("board", "a pick that leads nowhere")
class PicksAreNotTaken(Race):
    """board() never hears of the click."""

    def board(self, view, seat):
        return [*super().board(view, seat), Grid([[Cell(pick="a1")]])]


@broken.fails("names", "calls both 2 and 3 'far'")
class NamesTwoMovesAlike(Race):
    """The list of moves could not tell 2 from 3."""

    def name_move(self, view, seat, move):
        return "near" if move == 1 else "far"


@broken.fails("names", "name_move() gave 1 for 1")
class NamesWithNumbers(Race):
    """Its names are not text."""

    def name_move(self, view, seat, move):
        return move


@broken.fails("secrets", "but is_revealed() lets the match's list of moves tell it")
class RevealsAPendingBid(SealedBids):
    """The list of moves shows a bid that is still sealed."""

    def is_revealed(self, state, seat, move, viewer):
        return True


@broken.fails("secrets", "but is_revealed() lets the match's list of moves tell it")
class RevealsWhatNoViewShows(SealedBids):
    """The bids stay secret, but for the list of moves."""

    def view(self, state, seat):
        return Sale(super().view(state, seat).bids, (), state.lots)


@pytest.mark.parametrize(("game", "verdict", "words"), broken)
def test_a_planted_mistake_is_found(game, verdict, words):
    assert_reported(game, verdict, words)


@pytest.mark.parametrize(
    "game",
    [
        Scores,
        ForfeitByLot,
        SealedBids,
        TiesGoByLot,
        SeedsItsOwnFromRng,
        SeedsNumPyFromRng,
        Typed,
        Word,
        Hat,
    ],
)
def test_what_only_looks_like_one_passes(game):
    check_game(game, matches=6)


def test_the_report_names_the_traits_checked_and_clicks_without_labels():
    class Dotted(SealedBids):
        """Its dots have no labels."""

        def board(self, view, seat):
            return [Drawing(3, 1, dots=[Dot(bid, 0, move=bid) for bid in (1, 2, 3)])]

    report = str(run_kit(Plugin(Dotted), matches=1))
    assert "Traits checked: is_revealed, name_move." in report
    assert "Its clickable Dots have no `label`" in report


def test_progress_is_told_match_by_match():
    told = []
    run_kit(Plugin(SealedBids), matches=4, progress=lambda *news: told.append(news))
    assert [share for _, share in told] == [0, 0.25, 0.5, 0.75, 1]
    assert told[1][0] == "Match 2 of 4, after 6 moves"

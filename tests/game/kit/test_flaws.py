"""A game broken in one way for each check of the rules. Its docstring says how."""

from itertools import count
from random import Random
from typing import Annotated, ClassVar

import pytest
from msgspec import Meta, Struct
from msgspec.structs import replace

from pencilpit import (
    Button,
    Buttons,
    Cell,
    Drawing,
    Field,
    Game,
    Grid,
    Line,
    OpenGame,
    Over,
    Table,
    Turn,
)
from tests.game.games import Doors, Race, Track
from tests.game.kit.verdicts import Broken, assert_reported

broken = Broken()
calls = count()


@broken.fails("ending", "has not ended the game after 10,000 moves")
class Endless(Race):
    """Nobody gets anywhere."""

    def play(self, state, seat, move, rng):
        return state


@broken.fails("errors", "ZeroDivisionError")
class Raises(Race):
    """One move raises."""

    def play(self, state, seat, move, rng):
        return super().play(state, seat, move + 0 // (move - 2), rng)


@broken.fails("errors", 'options {"goal":1}')
class RaisesAtAnOptionsLimit(Race):
    """The least value that its option allows is too little."""

    def start(self, seats, rng):
        return Track([0] * (0 // (self.goal - 1)), seats)


@broken.fails("purity", "play() changed what it was given")
class ChangesItsInput(Race):
    """It appends to the old state's list."""

    def play(self, state, seat, move, rng):
        state.steps.append(move)
        return state


@broken.fails("purity", "a method that should only read it")
class SortsInPlace(Race):
    """Listing the moves reorders the state."""

    def legal(self, state, seat):
        state.steps.sort()
        return [1, 2, 3]


@broken.fails("determinism", "play() gave two results for one input")
class OwnDice(Race):
    """It draws from something other than `rng`."""

    dice: ClassVar[Random] = Random(0)

    def play(self, state, seat, move, rng):
        return super().play(state, seat, self.dice.randint(1, 3), rng)


@broken.fails("determinism", "view() gave seat 0 two views of one state")
class RestlessView(Doors):
    """Its view counts how often it was asked for."""

    def view(self, state, seat):
        return replace(super().view(state, seat), extra=(next(calls),))


@broken.fails("determinism", "start() gives another result in another process")
class DrawsFromASet(Race):
    """The order of a set of strings is the same only within one process."""

    def start(self, seats, rng):
        names = list({str(number) for number in range(50)})
        return Track([int(name) % 2 for name in rng.sample(names, 6)], seats)


@broken.fails("storage", "changes in storage")
class TupleForAList(Race):
    """What comes back from storage is not what went in."""

    def play(self, state, seat, move, rng):
        return replace(state, steps=(*state.steps, move))


@broken.fails("storage", "cannot be stored and read back")
class FloatForAnInt(Race):
    """Its state does not fit its type."""

    def play(self, state, seat, move, rng):
        return super().play(state, seat, move / 2, rng)


class Leap(Struct, frozen=True):
    steps: Annotated[tuple[int, ...], Meta(max_length=1)]


class Leaps(OpenGame[int, Leap]):
    """Make one leap."""

    name: ClassVar[str] = "leaps"

    def start(self, seats, rng):
        return 0

    def status(self, state):
        return Over(1, -1) if state else Turn(0)

    def legal(self, state, seat):
        return [Leap((1,))]

    def why_not(self, state, seat, move):
        return None if list(move.steps) == [1] else "leap 1"

    def play(self, state, seat, move, rng):
        return 1


@broken.fails("storage", "A move from legal() changes on its way through JSON")
class ListForATuple(Leaps):
    """A bot that sends the move back does not send the same move."""

    def legal(self, state, seat):
        return [Leap([1])]


@broken.fails("schemas", "does not fit the Move type")
class MoveBeyondItsSchema(Leaps):
    """It lists a move that the server would refuse to read."""

    def legal(self, state, seat):
        return [Leap((1,)), Leap((1, 1))]


@broken.fails("schemas", "The view of a spectator does not fit its type")
class ViewBeyondItsSchema(Doors):
    """Only a spectator's view is wrong."""

    def view(self, state, seat):
        return None if seat is None else super().view(state, seat)


@broken.fails("schemas", "The view from reveal()")
class RevealsTheState(Doors):
    """It reveals a State where a View is due."""

    def reveal(self, state):
        return state


@broken.fails("turns", "status() gave Turn(2)")
class NoSuchSeat(Race):
    """It forgets to come round to seat 0."""

    def status(self, state):
        return Turn(len(state.steps))


@broken.fails("turns", "status() gave 0")
class BareSeat(Race):
    """It returns a number for a Turn."""

    def status(self, state):
        return 0


@broken.fails("payoffs", "for 3 seats")
class TwoPayoffsForThree(Race):
    """It is right for two seats only."""

    def status(self, state):
        return Over(1, -1) if sum(state.steps) >= self.goal else super().status(state)


@broken.fails("payoffs", "Over(inf, 0)")
class InfinitePayoff(Leaps):
    """A payoff cannot be sent as JSON."""

    def status(self, state):
        return Over(float("inf"), 0) if state else Turn(0)


@broken.fails("payoffs", "forfeit() of seat 0 gave Over(-1)")
class OnePayoffOnForfeit(Race):
    """It pays only the seat that left."""

    def forfeit(self, state, seat):
        return Over(-1)


@broken.fails("forfeits", "Seat 0 is to move after it has forfeited")
class IgnoresAForfeit(Race):
    """The match would wait for a seat that has left."""

    def forfeit(self, state, seat):
        return state


@broken.fails("moves", "is to move and has no legal move")
class Stuck(Race):
    """The last step cannot be made."""

    def legal(self, state, seat):
        return [step for step in (1, 2, 3) if sum(state.steps) + step < self.goal]

    def board(self, view, seat):
        return None


@broken.fails("moves", "legal() returned a generator")
class Generates(Race):
    """Its moves can be neither counted nor paged."""

    def legal(self, state, seat):
        yield from (1, 2, 3)


@broken.fails("moves", "define both why_not() and sample()")
class SaysNothingOfItsMoves(Race):
    """It lists no moves, and has nothing in their place."""

    def legal(self, state, seat):
        return None


@broken.fails("moves", "legal() lists 2 twice")
class ListsAMoveTwice(Race):
    """A random bot would favour one move."""

    def legal(self, state, seat):
        return [1, 2, 2, 3]


@broken.fails("moves", "3, which why_not() refuses: too far")
class RefusesWhatItLists(Race):
    """why_not() is stricter than legal()."""

    def why_not(self, state, seat, move):
        return None if move in (1, 2) else "too far"


@broken.fails("moves", "play 0, which legal() leaves out")
class AllowsWhatItDoesNotList(Race):
    """why_not() is off by one."""

    def why_not(self, state, seat, move):
        return None if 0 <= move <= 3 else "add 1, 2 or 3"


@broken.fails("moves", "why_not() returned False")
class RefusesWithABool(Race):
    """The server would take False for a refusal."""

    def why_not(self, state, seat, move):
        return move not in (1, 2, 3)


@broken.fails("moves", "sample() offers seat 0 4")
class SamplesAnIllegalMove(Race):
    """house-random would be refused."""

    def sample(self, state, seat, rng):
        return 4


@broken.fails("bots", "house-greedy offers seat 0 12")
class CheatingBot(Race):
    """Its house bot would be refused."""

    def bots(self):
        return {"greedy": lambda view, seat, rng: 12}


@broken.fails("bots", "While house-lost chose a move for seat 0, the game raised IndexError")
class RaisingBot(Race):
    """Its house bot cannot open."""

    def bots(self):
        return {"lost": lambda view, seat, rng: view.steps[-1]}


@broken.fails("setup", "refuses the default options")
class NeverStarts(Race):
    """The main ladder could not play it."""

    def why_not_setup(self, seats):
        return "set a goal above 12" if self.goal <= 12 else None


@broken.fails("pages", "no rules page")
class NoRules(Race):
    pass


@broken.fails("pages", "'lists/words.txt' cannot be served")
class FileInAFolder(Race):
    """No route leads to its file."""

    @classmethod
    def files(cls):
        return {"lists/words.txt": "one"}


@broken.fails("errors", "legal() returned None, so the game must define")
class HalfAGame(Race):
    """It leaves to the default what the default cannot do."""

    def legal(self, state, seat):
        return None

    def why_not(self, state, seat, move):
        return Game.why_not(self, state, seat, move)

    def sample(self, state, seat, rng):
        return 1


@pytest.mark.parametrize(("game", "verdict", "words"), broken)
def test_a_broken_game_fails_its_check_and_is_told_what_to_change(game, verdict, words):
    assert_reported(game, verdict, words)


@pytest.mark.parametrize(
    ("board", "words"),
    [
        ("<b>12</b>", "cannot be drawn"),
        ([Grid([["X", "O"]])], "cannot be drawn"),
        ([Grid([[Cell(colour="mauve")]])], "cannot be drawn"),
        ([Grid([[Cell(), Cell()], [Cell()]])], "a ragged Grid"),
        ([Grid([[Cell()]], column_labels=["a", "b"])], "a ragged Grid"),
        ([Table(["Seat", "Score"], [["0"]])], "a ragged Table"),
        ([Grid([[Cell("X", seat=2)]])], "ink for seat 2"),
        ([Grid([[Cell(name="a1", moves_to={"a2": 1})]])], "a move to 'a2', which names no cell"),
        ([Field("Step", 1), Field("Leap", 2)], "more than one Field"),
        ([Buttons([Button("Leap", 4)])], "offers seat 0 4, which why_not() refuses"),
        ([Grid([[Cell(move=0)]])], "offers seat 0 0, which why_not() refuses"),
        ([Grid([[Cell(name="a1", moves_to={"a1": 4})]])], "offers seat 0 4, which why_not()"),
        ([Drawing(1, 1, [Line(0, 0, 1, 1, move=4)])], "offers seat 0 4, which why_not()"),
        ([Field("Step", "$0", example="2")], '"2", which does not fit the Move type'),
        ([Field("Step", "$0", example="2")], "Set numeric=True"),
    ],
)
def test_a_board_must_draw_and_offer_only_legal_clicks(board, words):
    class Drawn(Race):
        """It always draws the same."""

        def board(self, view, seat):
            return board

    assert_reported(Drawn, "race fails the check on board.", words)

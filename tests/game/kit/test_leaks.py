"""The leak test, on games that leak in one way each, and on games that only look as if they do."""

import pytest
from msgspec.structs import replace

from pencilpit import Button, Buttons, Game, OpenGame, Text, Turn
from pencilpit.game.kit.run import run_kit
from pencilpit.game.plugin import Plugin
from tests.game.games import (
    CARDS,
    Deal,
    Doors,
    Hide,
    House,
    Open,
    Roshambo,
    Sign,
    Throws,
    Tricks,
    put,
)
from tests.game.kit.verdicts import Broken, assert_reported

broken = Broken()


class Telling(Doors):
    def view(self, state, seat):
        return replace(super().view(state, seat), extra=tuple(self.tell(state, seat)))


class Showing(Tricks):
    def view(self, state, seat):
        view = super().view(state, seat)
        return view if seat is None else replace(view, extra=tuple(self.show(state, 1 - seat)))


class Faithful:
    """An `imagine` that keeps to all of the view, and so to any leak in it."""

    def imagine(self, view, seat, rng):
        while self.view(state := super().imagine(view, seat, rng), seat) != view:
            pass
        return state


@broken.fails("secrets", "by its view: `extra[0]` is")
class CopiesASecret(Telling):
    """Every view holds the coins."""

    def tell(self, state, seat):
        return [coin for coin in state.coins if coin is not None]


@broken.fails("secrets", "is secret, but seat 1 can tell it from")
class CopiesASecretThereAndBack(Faithful, CopiesASecret):
    """imagine() reads the coins back from the view, so its states never differ."""


@broken.fails("secrets", "by its view: `extra[")
class CopiesASecretLate(Telling):
    """The view holds the coins once six doors have been opened."""

    def tell(self, state, seat):
        return state.coins if len(state.opened) >= 6 else ()


@broken.fails("secrets", "by a spectator's view")
class TellsSpectators(Telling):
    """A player need only leave out the token."""

    def tell(self, state, seat):
        return state.coins if seat is None and state.opened else ()


@broken.fails("secrets", "is secret, but seat 1 can tell it from")
class CountsAMove(Faithful, Telling):
    """The length of a list tells which half the coin is in."""

    def tell(self, state, seat):
        return [0 for coin in state.coins if coin is not None and coin < 3]


@broken.fails("secrets", "by its view: `extra[0]` is")
class CountsCards(Showing):
    """It shows no card of the other hand, only how many are high."""

    def show(self, state, other):
        return [sum(card > 5 for card in state.hands[other])]


@broken.fails("secrets", "by its view: `extra[")
class OrdersCards(Showing):
    """It lists the cards that are unseen, which is fair, but the other hand's come first."""

    def show(self, state, other):
        unseen = set(CARDS) - state.hands[1 - other] - set(state.played)
        return sorted(unseen, key=lambda card: (card not in state.hands[other], card))


@broken.fails("secrets", "by its legal moves or their order")
class OrdersItsMoves(Doors):
    """The right door is listed last."""

    def legal(self, state, seat):
        return sorted(super().legal(state, seat), key=lambda m: m.door == state.coins[1 - seat])


@broken.fails("secrets", "by the number of its legal moves")
class CountsItsMoves(Doors):
    """A coin must go behind a higher door than the other, or the last."""

    def legal(self, state, seat):
        moves = super().legal(state, seat)
        return moves[state.coins[0] :] if seat == 1 and state.coins[1] is None else moves


@broken.fails("secrets", "by a sample of its legal moves")
class SamplesTheAnswer(Doors):
    """Its random move is the winning one."""

    def sample(self, state, seat, rng):
        return super().sample(state, seat, rng) if None in state.coins else Open(state.coins[~seat])


@broken.fails("secrets", "by the refusal of")
class RefusesTooHelpfully(Tricks):
    """A refusal says who holds the card."""

    def why_not(self, state, seat, move):
        if move in state.hands[1 - seat]:
            return "your opponent holds that card"
        return super().why_not(state, seat, move)


@broken.fails("secrets", "by who is to move")
class HighCardLeads(Tricks):
    """Who starts depends on the hidden cards."""

    def status(self, state):
        if not state.played:
            return Turn(int(max(state.hands[1]) > max(state.hands[0])))
        return super().status(state)

    def is_secret(self, move):
        return False


@broken.fails("secrets", "is_secret() lets the match's list of moves tell it")
class ListsASecretMove(Doors):
    """The view hides the coin, but the list of moves would show it."""

    def is_secret(self, move):
        return False


@broken.fails("secrets", "is secret, but seat")
class ShowsTheQuickerThrow(Roshambo):
    """Whoever waits can see what to beat."""

    def view(self, state, seat):
        return state


@broken.fails("secrets", "by its board")
class RemembersForTheBoard(Doors):
    """The board gets at the state by way of a cache."""

    def view(self, state, seat):
        view = super().view(state, seat)
        _behind[id(view)] = view, state
        return view

    def board(self, view, seat):
        moves = [] if seat is None else self.legal(House((view.coin,) * 2, view.opened), seat)
        return [Text(str(_behind.get(id(view)))), Buttons([Button("Go", move) for move in moves])]


_behind = {}


class Trumps(Showing):
    """The rules tell each seat how many high cards the other holds."""

    imagine = Game.imagine
    show = CountsCards.show

    def disguise(self, state, seat, rng):
        other = state.hands[1 - seat]
        unseen = sorted(set(CARDS) - state.hands[seat] - set(state.played))
        high = sum(card > 5 for card in other)
        cards = rng.sample([card for card in unseen if card > 5], high)
        cards += rng.sample([card for card in unseen if card <= 5], len(other) - high)
        return Deal(put(state.hands, 1 - seat, frozenset(cards)), state.played)


@broken.fails("secrets", "from one that disguise() gives it")
class ShowsMoreThanItsRules(Trumps):
    """It shows the highest card, where the rules show only a count."""

    def show(self, state, other):
        return [max(state.hands[other], default=0)]


@broken.cannot_be_judged("Define imagine(view, seat, rng)")
class NothingToCompare(Tricks):
    """It is sound, but nothing says what a seat must not know."""

    imagine = Game.imagine


@broken.cannot_be_judged("depends on a part of the state that chance drew")
class CountsCardsThereAndBack(Faithful, CountsCards):
    """The count may be a leak or a rule, and imagine() keeps to it."""


@broken.cannot_be_judged("can work out all that chance showed seat")
class ShowsBothHands(Showing):
    """The view holds the other hand, and imagine() reads it back."""

    def show(self, state, other):
        return sorted(state.hands[other])

    def imagine(self, view, seat, rng):
        return Deal(put((frozenset(view.extra),) * 2, seat, view.cards), view.played)


@broken.cannot_be_judged("copies `coins[")
class CopiesASecretLateAndBack(Faithful, Telling):
    """A seat sees the other coin once three doors are open, and imagine() reads it back."""

    def tell(self, state, seat):
        return [state.coins[1 - seat]] if seat is not None and len(state.opened) >= 3 else []


@broken.cannot_be_judged("A spectator sees what chance drew")
class DealsFaceUp(Faithful, Tricks):
    """Everyone sees one card of the deal, which may be a leak or a rule."""

    def view(self, state, seat):
        dealt = (*state.hands[0], *state.played[::2])
        return replace(super().view(state, seat), extra=(max(dealt),))


@broken.cannot_be_judged("Every seat can work out the whole state from its view")
class ViewIsTheState(Game[House, Hide | Open, House]):
    """It declares no secret and hides none, yet it is not an OpenGame."""

    name = "doors"
    start, status, legal, play = Doors.start, Doors.status, Doors.legal, Doors.play
    imagine = OpenGame.imagine

    def view(self, state, seat):
        return state


@broken.cannot_be_judged("show some moves of the kind Hide and hide others")
class ShowsOneCoin(Faithful, Telling):
    """It copies seat 0's secret alone, and does not say which moves are secret."""

    is_secret = Game.is_secret

    def tell(self, state, seat):
        return [] if state.coins[0] is None else [state.coins[0]]


@broken.cannot_be_judged("Every seat can work out the whole state from its view")
class DisguisesNothing(Trumps):
    """Its second opinion is no opinion."""

    def disguise(self, state, seat, rng):
        return state


@broken.cannot_be_judged("an OpenGame shows the quicker one's move to the other")
class OpenRoshambo(OpenGame[Throws, Sign]):
    """Simultaneous moves are secrets, even where nothing else is."""

    name = "roshambo"
    start, status, legal, play = Roshambo.start, Roshambo.status, Roshambo.legal, Roshambo.play


@pytest.mark.parametrize(("game", "verdict", "words"), broken)
def test_a_game_that_may_leak_does_not_pass(game, verdict, words):
    assert_reported(game, verdict, words)


class Undeclared(Doors):
    """It leaves the kit to find out which moves are secret."""

    is_secret = Game.is_secret


class Snap(OpenRoshambo):
    """The rules do show the quicker throw, and it says so."""

    def is_secret(self, move):
        return False


@pytest.mark.parametrize(
    ("game", "note"),
    [
        (Doors, "Hidden from seat 1, at least in part: coins."),
        (Undeclared, "Moves that every view shows: Open."),
        (Tricks, "Hidden from seat 0, at least in part: hands."),
        (Trumps, "Hidden from seat 0, at least in part: hands."),
        (Roshambo, "Hidden from seat 0, at least in part: now."),
        (Snap, "It has no secrets: everyone may see everything."),
    ],
)
def test_a_game_that_keeps_its_secrets_passes_and_is_told_what_they_are(game, note):
    report = run_kit(Plugin(game), matches=16)
    assert report.failure is None, str(report)
    assert note in report.notes

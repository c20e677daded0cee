from collections import Counter
from random import Random

from pencilpit import Over, Turn
from pencilpit_games.moo.rules import Guess, Moo, State
from tests.plugins.matches import after, examples, wire

GAME = Moo()


def guessing(*codes, game=GAME):
    return after(game, *map(Guess, codes), state=State("8045", ()))


def test_the_payoff_is_minus_the_guesses_the_last_included():
    assert GAME.status(guessing("1237", "0865", "8045")) == Over(-3)


def test_failing_or_forfeiting_costs_one_guess_more_than_the_slowest_success():
    game = Moo(max_guesses=2)
    assert game.status(guessing("1237", "8045", game=game)) == Over(-2)
    assert game.status(guessing("1237", "0865", game=game)) == Over(-3)
    assert game.forfeit(guessing(game=game), 0) == Over(-3)


def test_the_secret_shows_only_at_the_end():
    assert examples(GAME) == [wire(GAME.view(guessing("0865"), 0))]
    assert GAME.view(guessing("8045"), None).secret == "8045"


def test_a_guess_must_be_a_code():
    assert "repeats the digit 4" in GAME.why_not(guessing(), 0, Guess("4724"))
    assert "too long" in Moo(digits=3).why_not(guessing(), 0, Guess("4729"))


def test_any_code_can_be_the_secret():
    game, rng = Moo(digits=3), Random(0)
    assert len({game.start(1, rng).secret for _ in range(10_000)}) == 720


def test_the_solver_needs_the_proven_minimum_over_all_secrets():
    solver, rng, payoffs = GAME.bots()["solver"], Random(0), Counter()

    def play_on(states):
        """Matches that look alike so far get the same guess, as from a bot with one fixed plan."""
        guess, alike = solver(GAME.view(states[0], 0), 0, rng), {}
        for state in (after(GAME, guess, state=state) for state in states):
            if isinstance(status := GAME.status(state), Turn):
                alike.setdefault(GAME.view(state, 0), []).append(state)
            else:
                payoffs.update(status.payoffs)
        for group in alike.values():
            play_on(group)

    play_on([State(move.code, ()) for move in GAME.actions(1)])
    assert (payoffs.total(), sum(payoffs.elements()), min(payoffs)) == (5040, -26274, -7)

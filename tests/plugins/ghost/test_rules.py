from random import Random

import pytest
from msgspec.structs import replace

from pencilpit import Over, Turn
from pencilpit.game.plugin import Plugin
from pencilpit_games.ghost.position import Add, Challenge, Round
from pencilpit_games.ghost.rules import Ghost
from tests.api.play import begin, ok, send

GAME = Ghost()


def after(keys, seats=2, game=GAME):
    """The state after these letters, where `?` is a challenge."""
    state = game.start(seats, None)
    for key in keys.replace(" ", ""):
        [seat], move = game.status(state).seats, Challenge() if key == "?" else Add(key)
        assert game.why_not(state, seat, move) is None
        state = game.play(state, seat, move, None)
    return state


@pytest.mark.parametrize(
    ("keys", "ending"),
    [
        ("ghost", Round("ghost", 1, "word", "ghost")),
        ("cats", Round("cats", 0, "word", "cats")),
        ("ghx?", Round("ghx", 2, "bluff", None)),
        ("ghxa?", Round("ghxa", 0, "bluff", None)),
        ("ghou?", Round("ghou", 1, "wrong_challenge", "ghoul")),
        ("q" * 30, Round("q" * 30, 2, "too_long", None)),
    ],
)
def test_how_a_round_is_lost(keys, ending):
    state = after(keys, seats=3)
    assert state.last_round == ending
    assert state.losses == tuple(int(seat == ending.loser) for seat in range(3))
    assert (state.fragment, GAME.status(state)) == ("", Turn(1))


def test_a_word_of_three_letters_does_not_count():
    assert (after("cat").fragment, after("cat").losses) == ("cat", (0, 0))


def test_an_empty_fragment_cannot_be_challenged():
    assert Challenge() not in GAME.legal(after(""), 0)
    assert "nothing to challenge yet" in GAME.why_not(after(""), 0, Challenge())


def test_a_capital_is_the_same_letter():
    assert Plugin(Ghost).moves.read({"type": "add", "letter": "G"}) == Add("g")


def test_the_fifth_lost_round_puts_a_player_out():
    four = "ghost cats " * 2
    assert (after(four).losses, GAME.status(after(four))) == ((4, 0), Turn(0))
    assert GAME.status(after(four + "ghost")) == Over(-1, 1)


def test_a_seat_that_is_out_is_passed_over_by_turns_and_by_challenges():
    game = Ghost(lives=1)
    assert after("ghost", 3, game).out == (1,)
    assert game.status(after("ghost g", 3, game)) == Turn(0)
    assert after("ghost gx?", 3, game).last_round.loser == 0


def test_the_later_a_player_goes_out_the_higher_the_payoff():
    state = replace(after("", seats=4), out=(2, 0, 3))
    assert GAME.status(state) == Over(-1, 3, -3, 1)


def test_a_forfeit_drops_the_round_and_ends_a_match_of_two():
    state = GAME.forfeit(after("gh", seats=3), 1)
    assert (state.fragment, state.losses, GAME.status(state)) == ("", (0, 0, 0), Turn(2))
    assert GAME.forfeit(state, 2) == Over(2, -2, 0)


def test_when_one_of_three_resigns_the_others_play_on(server, ada, bob):
    cyd = server.player("cyd")
    url = begin("/v1/games/ghost", ada, bob, cyd, options={"lives": 1})
    match = ok(ada.post(f"{url}/resign"))
    assert (match["status"], match["to_move"]) == ("playing", [1])
    for step, letter in enumerate("cats"):
        match = ok(send((bob, cyd)[step % 2], url, step // 2, {"type": "add", "letter": letter}))
    assert match["result"] == {
        "reason": "rules",
        "payoffs": [-2, 2, 0],
        "forfeits": [{"seat": 0, "step": 0, "reason": "resigned"}],
    }


def losses(names, seed):
    bots, rng, state = GAME.bots(), Random(seed), after("", len(names))
    while isinstance(status := GAME.status(state), Turn):
        [seat] = status.seats
        name = names[seat]
        move = bots[name](state, seat, rng) if name else GAME.sample(state, seat, rng)
        state = GAME.play(state, seat, move, rng)
    return state.losses


@pytest.mark.parametrize("names", [("speller", None), ("solver", "speller")])
def test_each_house_bot_beats_the_one_below_it(names):
    assert sum(losses(names, seed)[1] == 5 for seed in range(20)) >= 18


@pytest.mark.parametrize("bot", ["speller", "solver"])
def test_a_house_bot_challenges_a_bluff(bot):
    assert GAME.bots()[bot](after("ghx"), 1, Random(0)) == Challenge()


def test_a_move_is_named_with_the_fragment_that_it_met():
    assert GAME.name_move(after(""), 0, Add("g")) == "G"
    assert GAME.name_move(after("gh"), 0, Add("o")) == "GH+O"
    assert GAME.name_move(after("gh"), 0, Challenge()) == "challenge GH"

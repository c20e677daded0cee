import pickle
import random
import subprocess
import sys
from datetime import UTC, datetime

import msgspec
import numpy as np
import pytest

from pencilpit.api.shapes import rendering
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.plugin import Plugin
from pencilpit.match.clock import Clock
from pencilpit.match.forfeits import forfeit
from pencilpit.match.model import Setup
from pencilpit.match.moves import Attempt
from pencilpit.match.seating import arranged, invite, start_if_ready
from pencilpit.sim import IllegalMove, Simulation, SimulationError
from pencilpit_client import Match
from pencilpit_client.shapes import Game
from pencilpit_games.gomoku.position import Place
from pencilpit_games.pitfall.rules import Pitfall
from pencilpit_games.tic_tac_toe import Mark, TicTacToe
from tests.outside.auction import Auction, Bid
from tests.outside.tug import Pull, Tug
from tests.sim.games import BUILT_IN, OUTSIDE, Banter, Fence, name_of


def refereed(game, moves=60, seed=b"seed", resigning_at=None):
    """The referee's matches, step by step, in random play. It ends with resignations."""
    plugin, rng = Plugin(game), random.Random(1)
    seats, options = plugin.main_seats, encode_sorted(plugin.default)
    setup = Setup("m", plugin.version, options, Clock(1000, 0), seed, datetime.now(UTC))
    players = tuple(f"p{seat}" for seat in range(seats))
    invited = invite(arranged(setup, plugin, seats), players, (True,) * seats, 0, 0)
    matches = [start_if_ready(invited, plugin, 0)]
    while (match := matches[-1]).ending is None:
        seat = rng.choice(match.to_move)
        if match.step >= moves or (match.step == resigning_at and not match.forfeits):
            matches[-1] = forfeit(match, [seat], "resigned", 0)
        else:
            move = plugin.default.sample(match.position.state, seat, rng)
            attempt = Attempt(players[seat], match.turn_of(seat), move, encode_sorted(move))
            matches.append(attempt.apply(match, 0))
    return plugin, matches


def plain(value):
    return msgspec.json.decode(encode_sorted(value))


def seen(plugin, match, seat):
    return msgspec.convert(plain(rendering.seen_from(plugin, match, seat, 0, True)), Match)


@pytest.mark.parametrize("game", BUILT_IN + OUTSIDE, ids=name_of)
def test_a_records_seed_and_moves_give_the_referees_positions(game):
    plugin, matches = refereed(game, moves=30)
    record = plain(rendering.record(plugin, matches[-1]))
    position = Simulation.start(game, len(record["players"]), record["seed"], record["options"])
    *replayed, last = Simulation.replay(record, game)
    for match, played, again in zip(matches, record["moves"], replayed, strict=False):
        seat = played["seat"]
        assert (position.to_move, position.payoffs) == (match.to_move, None)
        assert encode_sorted(position.view(seat)) == match.position.view(seat)
        assert position == again
        position = position.play(played["move"], seat)
    assert len(replayed) == len(record["moves"])
    assert (last.to_move, list(last.payoffs)) == ((), record["result"]["payoffs"])


def test_a_replay_takes_in_a_forfeit_that_the_match_outlived():
    plugin, matches = refereed(Auction, resigning_at=2)
    replayed = list(Simulation.replay(plain(rendering.record(plugin, matches[-1])), Auction))
    assert [each.to_move for each in replayed] == [each.to_move for each in matches]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 7}, "is of version 7 of tic-tac-toe, and version 1 is installed"),
        ({"game": "chess"}, "chess is not installed here"),
        ({"moves": [{"seat": 1, "move": plain(Mark(0)), "ms": 0}]}, "move 1 is out of turn"),
        ({"result": {"reason": "rules", "payoffs": [5, 5]}}, "do not lead to its result"),
        ({"seed": None}, "not the record of a match"),
    ],
)
def test_a_record_that_cannot_be_replayed_says_why(change, words):
    plugin, matches = refereed(TicTacToe)
    with pytest.raises(SimulationError, match=words):
        list(Simulation.replay(plain(rendering.record(plugin, matches[-1])) | change))


@pytest.mark.parametrize("game", BUILT_IN, ids=name_of)
def test_an_imagined_position_fits_the_view_and_can_be_played_on(game):
    plugin, matches = refereed(game, moves=12)
    for match in matches[:-1:3]:
        turn = seen(plugin, match, seat := match.to_move[0])
        position = Simulation.imagine(turn, seed=match.step)
        assert plain(position.view(seat)) == turn.view
        move = random.choice(position.legal_moves(seat))
        assert match.position.game.why_not(match.position.state, seat, move) is None
        assert position.play(move, seat) != position


def test_what_is_imagined_owes_nothing_to_the_real_secrets():
    plugin, matches = refereed(Pitfall, moves=3)
    turn = seen(plugin, matches[2], 0)
    hidings = {repr(Simulation.imagine(turn, seed).view(1).pieces[9:]) for seed in range(20)}
    assert len(hidings) > 15
    assert Simulation.imagine(turn, 5) == Simulation.imagine(turn, 5)


def test_rules_of_another_version_than_the_servers_are_refused():
    class Reads:
        def game(self, name):
            return Game(name, "", 2, [2], [], "", {})

    plugin, matches = refereed(TicTacToe)
    turn = seen(plugin, matches[0], 0)._attach(None, 0, Reads())
    with pytest.raises(SimulationError, match="server has version 2 of tic-tac-toe, and version 1"):
        Simulation.imagine(turn)


def test_a_move_may_be_json_or_of_the_games_type():
    start = Simulation.start(" Tic-Tac-Toe ", seed=1)
    given = Mark(4), {"type": "mark", "square": np.int64(4)}, start.legal_moves()[4]
    assert {start.play(move).view(0) for move in given} == {"....X...."}
    assert (start.view(None), start.play(Mark(4)).to_move) == (".........", (1,))


@pytest.mark.parametrize("has_listed", [False, True])
@pytest.mark.parametrize(
    ("move", "seat", "words"),
    [
        (Place(7, 7), None, "already holds a stone"),
        (Place(-1, 0), None, "Expected `int` >= 0"),
        ({"type": "place", "row": 1}, None, "missing required field `column`"),
        (Mark(1), None, "not a move of this game"),
        (object(), None, "cannot be written as JSON"),
        (Place(0, 0), 0, "Seat 0 is not to move"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(has_listed, move, seat, words):
    position = Simulation.start("gomoku").play(Place(7, 7))
    if has_listed:
        position.legal_moves()
    with pytest.raises(IllegalMove, match=words):
        position.play(move, seat)


def test_a_move_that_was_offered_in_another_position_is_judged_afresh():
    hiding = [Simulation.start("mastermind", seed=0) for _ in range(3)]
    secret = [each.legal_moves(0)[5] for each in hiding][-1]
    for each in hiding:
        guessing = each.play(secret, 0).play(secret, 1)
        assert guessing.play(guessing.legal_moves()[5]).view(0).guesses[0][0].black == 4
        with pytest.raises(IllegalMove, match="already chosen"):
            guessing.play(secret)


def test_the_end_has_payoffs_and_no_moves():
    position = Simulation.start(TicTacToe)
    for square in (0, 3, 1, 4, 2):
        position = position.play(Mark(square))
    assert (position.payoffs, position.to_move, position.legal_moves()) == ((1, -1), (), ())
    with pytest.raises(IllegalMove, match="over"):
        position.play(Mark(8))


def test_seats_that_move_at_once_must_be_named():
    start = Simulation.start(Auction, seed=0)
    for call in (start.legal_moves, lambda: start.play(Bid(1))):
        with pytest.raises(SimulationError, match="say which with seat="):
            call()
    after = start.play(Bid(1), seat=2)
    assert (after.to_move, after.legal_moves(2), len(after.legal_moves(0))) == ((0, 1, 3), (), 11)


def test_it_is_a_value_that_nothing_alters():
    start = Simulation.start(Fence, seed=3)
    start.view(0).clear()
    start.legal_moves()[0].post = 2
    with pytest.raises(AttributeError):
        start.payoffs = (1, 0)
    again = pickle.loads(pickle.dumps(start))
    assert start.view(0) == ["bare"] * 3
    assert start.legal_moves()[0].post == 0
    assert len({start, again, Simulation.start(Fence, seed=3)}) == 1


def test_chance_follows_from_the_seed():
    def flag(seed):
        return Simulation.start(Tug, seed=seed).play(Pull(0)).view(0).flag

    assert {flag(seed) for seed in range(40)} == {0, 1, 2, 3}
    assert list(map(flag, range(40))) == list(map(flag, range(40)))


def test_a_game_that_cannot_list_its_moves_gives_a_sample():
    start = Simulation.start(Banter, seed=0)
    moves = list(start.legal_moves())
    assert len(set(moves)) == 64
    assert moves[:3] == start.legal_moves()[:3]
    with pytest.raises(IllegalMove, match="has been said"):
        start.play(moves[0]).play(moves[0])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"game": "gomok"}, "gomok is not installed here.*gomoku"),
        ({"game": dict}, "a name or a subclass"),
        ({"game": "gomoku", "seats": 3}, "takes 2 seats, not 3"),
        ({"game": "gomoku", "options": {"sise": 9}}, "did you mean `size`"),
        ({"game": "pitfall", "options": {"holes": ["c2", "c2"]}}, "more than once"),
    ],
)
def test_a_wrong_setup_is_named(arguments, words):
    with pytest.raises(SimulationError, match=words):
        Simulation.start(**arguments)


def test_nothing_of_simulation_or_training_loads_until_it_is_used():
    script = (
        "import sys, pencilpit, pencilpit_client.local_worker\n"
        "late = {'numpy', 'pettingzoo', 'gymnasium', 'pyarrow', 'pencilpit_client.prompting'}\n"
        "assert not {'pencilpit.sim', 'pencilpit.envs', *late} & sys.modules.keys()\n"
        "from pencilpit.sim import Simulation\n"
        "Simulation.start('gomoku').legal_moves()\n"
        "assert not late & sys.modules.keys()\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_start_is_shared_only_if_it_draws_no_chance():
    secrets = {repr(Simulation.start("moo", seed=seed)._state) for seed in range(20)}
    assert len(secrets) > 15
    first, second = (Simulation.start("celebrities", seed=seed) for seed in (1, 2))
    assert first != second
    assert first.view(0) == second.view(0)


def test_a_long_list_that_many_positions_share_still_has_other_moves_judged():
    for seed in range(4):
        position = Simulation.start("hangman", seed=seed)
        word = position.legal_moves()[seed]
        with pytest.raises(IllegalMove, match="not in the word list"):
            position.play(type(word)("qqqqq"))
        guessing = position.play(word)
        guessing.legal_moves()
        with pytest.raises(IllegalMove, match="one letter at a time"):
            guessing.play(word)

"""`match.prompt()` and `match.parse()`, with no referee. The replies are model-written."""

import json
import random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pencilpit.sim import Simulation
from pencilpit.sim.offline_reads import OfflineReads
from pencilpit.sim.rulebook import find_plugin
from pencilpit_client import Match, ParseError
from pencilpit_client.legal import LazyMoves, SampledMoves
from pencilpit_client.shapes import MatchClock, PlayedMove, RefusedAnswer
from tests.sim.games import BUILT_IN, OUTSIDE, Banter, name_of


def json_of(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def turn_after(game, *moves):
    plugin, position, played = find_plugin(game), Simulation.start(game, seed=0), []
    for move in moves:
        seat = position.to_move[0]
        move = position.legal_moves(seat)[0] if move is None else move
        played.append(PlayedMove(seat, json_of(move), 0))
        position = position.play(move, seat)
    seat, seats = position.to_move[0], plugin.main_seats
    legal = position.legal_moves(seat)
    if plugin.default.legal(position._state, seat) is None:
        offered = SampledMoves(json_of(legal[:8]))
    elif len(legal) > 512:
        offered = LazyMoves(len(legal), lambda at, limit: json_of(list(legal[at : at + limit])))
    else:
        offered = json_of(list(legal))
    match = Match(
        id="m",
        game=plugin.name,
        status="playing",
        players=["ada"] * seats,
        joined=[],
        options=json_of(plugin.default),
        step=len(moves),
        seat=seat,
        to_move=[seat],
        turn=0,
        view=json_of(position.view(seat)),
        _listed=None,
        legal_count=None,
        clock=MatchClock(1, 0, [1] * seats),
        result=None,
    )
    return match._attach(lambda _: offered, 0, OfflineReads(plugin, lambda: played))


def mark(square):
    return {"type": "mark", "square": square}


@pytest.mark.parametrize(
    "reply",
    [
        '{"type": "mark", "square": 4}',
        '\ufeffSure! The centre is best [1].\r\n```json\r\n{"square": 4, "type": "mark"}\r\n```',
        'Not {"type":"mark","square":1}, which loses. So: {"type":"mark","square":4}. Good luck!',
        '```\n{"type":"mark","square":4}\n```\nIf you reply {"type":"mark","square":1}, I block.',
        '<think>{"type":"mark","square":1}?</think>\n4',
        '{"reason": "centre {best}", "move": {"type": "mark", "square": 4}}',
        '{"move": 4}',
        "I'll play {'type': 'mark', 'square': 4,}",
        "{type: mark, square: 4 // the centre\n}",
        "{\u201ctype\u201d: \u201cmark\u201d, \u201csquare\u201d: 4}",
        '{"Type": "MARK", "Square": "4", "why": "centre"}',
        '{"square": 4.0}',
        '{"type":"mark","square":4} and then the view is {"board": "X...O...."}',
        '{ so [ then {"type":"mark","square":4}',
        "Let me see.\n\n**Move: square 4.**",
        "mark(4)",
        "The final answer is $\\boxed{4}$.\n\nGood luck!",
        "Not \\boxed{1} but \\boxed{\\text{square 4}}",
        "<answer>\nmark 4\n</answer>",
        '{"move": "{\\"type\\": \\"mark\\", \\"square\\": 4}"}',
    ],
)
def test_the_move_is_found_in_a_chatty_or_sloppy_reply(reply):
    assert turn_after("tic-tac-toe", mark(0)).parse(reply) == mark(4)


@pytest.mark.parametrize(
    ("game", "moves", "reply", "move"),
    [
        ("gomoku", [], "column 3, row 7", {"type": "place", "row": 7, "column": 3}),
        ("gomoku", [], "(7, 3)", {"type": "place", "row": 7, "column": 3}),
        ("ghost", [], '{"type": "add", "letter": "G"}', {"type": "add", "letter": "G"}),
        ("ghost", [None], "Challenge!", {"type": "challenge"}),
        ("bulls-and-cows", [], "{code: 0865}", {"type": "secret", "code": "0865"}),
        ("bulls-and-cows", [None] * 2, '{"code": 8045}', {"type": "guess", "code": "8045"}),
        ("mastermind", [None] * 2, "My guess: RGGB", {"type": "guess", "code": "RGGB"}),
        (
            "pitfall",
            [],
            '{"type": "hide", "red": "f", "green": ["E", "a", "C"]}',
            {"type": "hide", "red": "f", "green": ["E", "a", "C"]},
        ),
        (Banter, [], '{"text": "a } and ```"}', {"type": "say", "text": "a } and ```"}),
    ],
)
def test_a_move_of_any_shape_is_found(game, moves, reply, move):
    assert turn_after(game, *moves).parse(reply) == move


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("", "holds no move"),
        (None, "holds no move"),
        ("I would never take square 4", "holds no move"),
        ('<think>maybe {"type":"mark","square":4}', "holds no move"),
        ('{"type":"mark","square":', "holds no move"),
        (json.dumps(mark(0)), "is not a legal move here"),
        (json.dumps(mark(9)), '"square" cannot be 9. 0 to 8, row by row'),
        (json.dumps(mark("centre")), '"square" must be a whole number, not "centre"'),
        (json.dumps(mark(True)), '"square" must be a whole number, not true'),
        ('{"type": "mark"}', 'lacks "square"'),
        (json.dumps([mark(1), mark(2)]), "several moves"),
        ('{"type":"mark","square":1} (b3)\n{"type":"mark","square":3} (a2)\n{"ty', "several moves"),
        pytest.param("[" * 5000, "holds no move", id="nested"),
    ],
)
def test_a_reply_with_no_legal_move_is_told_why_and_how_to_answer(reply, words):
    with pytest.raises(ParseError) as raised:
        turn_after("tic-tac-toe", mark(0)).parse(reply)
    assert words in str(raised.value)
    assert str(raised.value).endswith(json.dumps(mark(8)))


def test_a_remark_is_not_taken_for_a_move_of_free_text():
    with pytest.raises(ParseError, match="holds no move"):
        turn_after(Banter).parse("Sure!")


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*"{}[]\"':, \n\\4-\ud800", "```", "square", "move", "1e999", "NaN"]))
)
def test_any_reply_gives_a_legal_move_or_a_parse_error(pieces):
    match = turn_after("tic-tac-toe")
    try:
        assert match.parse("".join(pieces)) in match.legal_moves
    except ParseError as error:
        str(error).encode()


@pytest.mark.parametrize("game", BUILT_IN + OUTSIDE + [Banter], ids=name_of)
def test_every_game_has_a_prompt_whose_moves_parse(game):
    for match in (turn_after(game), turn_after(game, None)):
        prompt = match.prompt()
        assert game.rules().strip() in prompt
        offered = prompt.partition("# Your move\n")[2].splitlines()
        line = random.Random(0).choice([line for line in offered if line.startswith("{")])
        assert (
            match.parse(f"I choose:\n```json\n{line}\n```")
            == json.JSONDecoder().raw_decode(line)[0]
        )


def test_a_prompt_has_the_board_the_history_and_the_refusals():
    match = turn_after("tic-tac-toe", mark(4), mark(0))
    match.refusals = (RefusedAnswer("```4```", "it is taken"),)
    prompt = match.prompt()
    assert "3 O . .\n2 . X .\n1 . . .\n  a b c" in prompt
    assert '\n{"type":"mark","square":1} (b3)\n' in prompt
    assert '1. Seat 0 (you): {"type":"mark","square":4}\n2. Seat 1: {"type"' in prompt
    assert "````\n```4```\n````\nRefused: it is taken" in prompt


def test_a_prompt_keeps_the_other_seats_secret():
    secrets = ({"type": "secret", "code": code} for code in ("1357", "2468"))
    prompt = turn_after("bulls-and-cows", *secrets).prompt()
    assert ("1357" in prompt, "2468" in prompt) == (True, False)
    assert "2. Seat 1: a secret move" in prompt
    assert "Some of the 5,040 legal moves" in prompt


@pytest.mark.parametrize(
    ("game", "reply", "move"),
    [
        ("tic-tac-toe", "b2", mark(4)),
        ("tic-tac-toe", "So.\n**Move: A3**", mark(0)),
        ("tic-tac-toe", "mark c1", mark(8)),
        ("tic-tac-toe", '{"move": "b2"}', mark(4)),
        ("hex", "c2", {"type": "place", "row": 1, "column": 2}),
        ("dots-and-boxes", "a1-b1", {"type": "join", "row": 0, "column": 0, "direction": "across"}),
    ],
)
def test_a_square_may_be_given_by_the_name_that_the_board_has_for_it(game, reply, move):
    assert turn_after(game).parse(reply) == move


@pytest.mark.parametrize("reply", ["z99", "b2", "a1 or a2", "I do not like a1"])
def test_a_name_is_no_move_unless_it_is_one_free_square_alone(reply):
    with pytest.raises(ParseError, match="holds no move"):
        turn_after("tic-tac-toe", mark(4)).parse(reply)


def test_a_prompt_gives_the_seats_of_the_players_that_its_board_names_and_no_others():
    match = turn_after("dots-and-boxes")
    assert "On the board, seat 1 is called ada 1." in match.prompt()
    match.players[0] = "bob"
    assert "seat 0 is called bob.\nOn the board, seat 1 is called ada." in match.prompt()
    assert "ada" not in turn_after("tic-tac-toe").prompt()

"""Engines on real pipes. Each logs what it is sent, and plays the first empty square."""

import sys

import msgspec
import pytest

from pencilpit.api.shapes.rendering import seen_from
from pencilpit.game.plugin import Plugin
from pencilpit.ladder.fixture import Fixture, seat_players, start_match
from pencilpit.ladder.model import Ladder
from pencilpit.match.clock import Clock
from pencilpit_client import BotError, Match
from pencilpit_client.errors import TurnOver
from pencilpit_client.program import Program
from pencilpit_client.protocol_lookup import find_protocol
from pencilpit_client.source import Source
from pencilpit_games.gomoku.position import Place
from pencilpit_games.gomoku.rules import Gomoku
from tests.cli.conftest import author  # noqa: F401
from tests.local.records import saved

GOMOKU = Plugin(Gomoku)
ENGINE = """\
import os, sys, time
habits, log = sys.argv[1:], open("sent", "a", buffering=1)
def say(text): print(text, end="\\r" if "cr" in habits else "\\r\\n", flush=True)
def move():
    x, y = next((x, y) for y in range(size) for x in range(size) if (x, y) not in taken)
    if "hangs" in habits and len(taken) == 1: time.sleep(600)
    if "errs" in habits: return say("ERROR out of memory")
    say("DEBUG trying 1,1"); say(""); say("message eval +3")
    if "suggests" in habits: return say(f"SUGGEST {x},{y}")
    taken.add((x, y)); say(f" {x} , {y} " if "cr" in habits else f"{x},{y}")
for line in sys.stdin:
    log.write(line.strip() + "\\n")
    word, _, rest = line.strip().partition(" ")
    if word == "START":
        size, taken = int(rest), set()
        say("MESSAGE hello"); say("ok" if size > 5 else "ERROR too small")
    elif word == "RESTART":
        if "exits" in habits: break
        taken = set(); say("UNKNOWN" if "old" in habits else "OK")
    elif word == "PLAY":
        taken.add(eval(rest)); say(rest)
    elif word[0].isdigit(): taken.add(eval(word)[:2])
    elif word == "END": break
    elif word in ("BEGIN", "TURN", "DONE"):
        if rest: taken.add(eval(rest))
        move()
"""


@pytest.fixture
def engine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    programs = []

    def start(*habits, options=None):
        command = (sys.executable, "-S", "-c", ENGINE, *habits)
        programs.append(Program(Source("engine", None, command, "gomocup")))
        programs[-1].start(options)
        return programs[-1]

    start.sent = lambda: (tmp_path / "sent").read_text().splitlines()
    yield start
    for program in programs:
        program.close()


def after(*squares, id_="m", clock=(60_000, 0), options=b'{"size": 20}'):
    """The turn that follows these moves, each as (row, column)."""
    moves = tuple(msgspec.json.encode(Place(*square)) for square in squares)
    fixture = Fixture(id_, ("a|1", "b|1"), 0, moves, bytes(16))
    ladder = Ladder("test", None, options, Clock(*clock), None)
    match = start_match(seat_players(fixture, ladder, GOMOKU, 0, None), fixture, GOMOKU, 0)
    shown = seen_from(GOMOKU, match, len(moves) % 2, 0, False)
    return msgspec.json.decode(msgspec.json.encode(shown), type=Match)


def square(move):
    return move["row"], move["column"]


@pytest.mark.parametrize("habits", [(), ("cr",), ("suggests",)])
def test_an_engine_is_given_the_board_once_and_then_each_move(engine, habits, capsys):
    program = engine(*habits)
    assert square(program(first := after((0, 0), (3, 19), (9, 9)))) == (0, 1)
    assert square(program(after((0, 0), (3, 19), (9, 9), (0, 1), (0, 2)))) == (0, 3)
    commands = [line for line in engine.sent() if not line.startswith(("INFO", "PLAY"))]
    assert commands == ["START 20", "BOARD", "0,0,2", "19,3,1", "9,9,2", "DONE", "TURN 2,0"]
    assert first.note == "eval +3"
    assert set(capsys.readouterr().err.splitlines()) == {"DEBUG trying 1,1"}


@pytest.mark.parametrize(
    ("habit", "between"),
    [
        ("", ["RESTART", "RESTART"]),
        ("old", ["RESTART", "END", "START 20", "END", "START 20"]),
        ("exits", ["RESTART", "START 20", "END", "START 20"]),
    ],
)
def test_an_engine_that_cannot_restart_is_launched_again(engine, habit, between):
    program = engine(habit, options=b'{"size": 20}')
    assert [square(program(after(id_=id_))) for id_ in "abc"] == [(0, 0)] * 3
    commands = [line for line in engine.sent() if not line.startswith(("INFO", "BEGIN"))]
    assert commands == ["START 20", *between]


@pytest.mark.parametrize(
    ("clock", "turn", "whole", "left"),
    [((1000, 5000), 900, 0, 2**31 - 1), ((100, 60_000), 59_900, 59_900, 59_900)],
)
def test_an_engine_is_told_the_rule_and_a_little_less_than_its_time(
    engine, clock, turn, whole, left
):
    engine()(after(clock=clock, options=b'{"exactly_five": true}'))
    info = {key: int(value) for _, key, value in map(str.split, engine.sent()[1:-1])}
    assert (info["rule"], info["timeout_turn"]) == (1, pytest.approx(turn, abs=1))
    assert (info["timeout_match"], info["time_left"]) == pytest.approx((whole, left), abs=1)


def test_an_engine_that_hangs_loses_that_turn_alone(engine):
    program = engine("hangs")
    with pytest.raises(TurnOver):
        program(after((5, 5), clock=(50, 0)))
    assert square(program(after(id_="next"))) == (0, 0)


def test_an_engine_s_refusals_are_given_in_its_own_words(engine):
    with pytest.raises(BotError, match="did not accept START 5: ERROR too small"):
        engine(options=b'{"size": 5}')
    with pytest.raises(BotError, match="ERROR out of memory"):
        engine("errs")(after())


def test_a_misspelt_protocol_and_a_wrong_game_are_named():
    with pytest.raises(BotError, match="did you mean gomocup"):
        find_protocol("gomocop")
    with pytest.raises(BotError, match="plays gomoku, not ghost"):
        find_protocol("gomocup", "ghost")


def test_an_engine_is_a_bot_wherever_one_goes(author, server):  # noqa: F811
    file = author.write(ENGINE)
    bot, old = f"gomocup:{file}", f"'gomocup:{sys.executable} {file} old'"
    flags = "-g gomoku -o size=20 -n 4"
    jobs = [
        author.start(f"pencilpit arena {bot} {old} {flags} --save here"),
        author.start(f"pencilpit duel {bot} house-random {flags} --url {server.url} --save there"),
    ]
    for job, folder in zip(jobs, ("here", "there"), strict=True):
        job.finish()
        assert [each["result"]["reason"] for each in saved(author, folder)] == ["rules"] * 4
    job = author.run(f"pencilpit bot {bot} -g gomoku -n 1 --url {server.url}")
    assert "fail" not in job.stdout

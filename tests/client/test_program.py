"""A program on real pipes. `play` is asked for turn 0, 1, 2..., where only {"n": turn} is legal."""

import json
import sys
import textwrap

import msgspec
import pytest

from pencilpit_client import BotError, Match, json_lines
from pencilpit_client.errors import TurnOver
from pencilpit_client.program import Program
from pencilpit_client.source import Source

HEAD = """\
import json, os, sys, time
def say(value): print(json.dumps(value), flush=True)
def turns():
    for line in sys.stdin:
        match = json.loads(line)
        yield match["turn"], {"type": "count", "n": match["turn"]}
"""


def match_at(turn, left_ms=60_000, listed=True):
    fields = {
        "id": "m",
        "game": "count",
        "status": "playing",
        "players": ["a", "b"],
        "joined": [True] * 2,
    }
    fields |= {
        "options": {},
        "step": turn,
        "to_move": [0],
        "seat": 0,
        "turn": turn,
        "view": None,
        "result": None,
    }
    fields["clock"] = {"move_ms": left_ms, "bank_ms": 0, "left_ms": [left_ms] * 2}
    fields["legal_moves"] = [{"type": "count", "n": turn}] if listed else None
    return msgspec.convert(fields | {"legal_count": 1}, Match)


@pytest.fixture
def started(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    programs = []

    def start(body):
        command = (sys.executable, "-S", "-c", HEAD + textwrap.dedent(body))
        programs.append(Program(Source("mine", None, command)))
        programs[-1].start()
        return programs[-1]

    yield start
    for program in programs:
        program.close()


def answers(program, count=12, **how):
    return [program(match_at(turn, **how))["n"] for turn in range(count)]


def test_a_program_is_ready_once_it_reads_and_sees_its_lines_unchanged(started, tmp_path):
    program = started("""
        time.sleep(0.2)
        open("loaded", "w").close()
        for line in sys.stdin:
            say({"type": "count", "n": line})
        """)
    assert (tmp_path / "loaded").exists()
    assert answers(program, 6) == [
        f"{msgspec.json.encode(match_at(n)).decode()}\n" for n in range(6)
    ]


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("stray", ["42", '{"depth": 3}', "{'depth': 3}", "hmm", '{"type": "info"}'])
@pytest.mark.parametrize("when", ["start", "before", "after"])
def test_a_stray_line_is_passed_on_and_shifts_no_answer(started, capsys, when, stray, listed):
    program = started(f"""
        def stray(when):
            if when == {when!r}: print({stray!r}, flush=True); time.sleep(0.002)
        stray("start")
        for turn, move in turns():
            if turn in (0, 8): stray("before")
            say(move)
            if turn in (1, 8): stray("after")
        """)
    assert answers(program, listed=listed) == list(range(12))
    assert stray in capsys.readouterr().err


@pytest.mark.parametrize("pause", [0, 0.02])
def test_a_line_that_looks_like_a_move_costs_at_most_its_own_turn(started, pause):
    program = started(f"""
        for turn, move in turns():
            if turn == 6: say({{"type": "count", "n": -1}}); time.sleep({pause})
            say(move)
        """)
    assert {turn for turn, n in enumerate(answers(program)) if n != turn} <= {6}


@pytest.mark.parametrize(("delay", "launches"), [(0.3, 1), (600, 2)])
def test_a_late_answer_is_dropped_and_a_hung_program_is_launched_again(
    started, monkeypatch, tmp_path, delay, launches
):
    monkeypatch.setattr(json_lines, "LATE_SECONDS", 30 if launches == 1 else 0.1)
    program = started(f"""
        open("launches", "a").write("x")
        for turn, move in turns():
            if turn == 99: time.sleep({delay})
            say(move)
        """)
    assert answers(program, 2) == [0, 1]
    with pytest.raises(TurnOver):
        program(match_at(99, left_ms=20))
    assert answers(program, 3) == [0, 1, 2]
    assert len((tmp_path / "launches").read_text()) == launches


@pytest.mark.parametrize(
    "body",
    [
        "say(next(turns())[1])",
        """
        while chunk := os.read(0, 65536):
            say({"type": "count", "n": json.loads(chunk)["turn"]})
        """,
    ],
    ids=["exits after each turn", "takes each read for a line"],
)
def test_a_program_with_odd_habits_still_plays(started, body):
    assert answers(started(body), 7) == list(range(7))


def test_a_crash_costs_one_turn(started):
    program = started("""
        for turn, move in turns():
            sys.exit(3) if turn == 99 else say(move)
        """)
    assert answers(program, 1) == [0]
    with pytest.raises(BotError, match="exited with status 3"):
        program(match_at(99))
    assert answers(program, 2) == [0, 1]


def test_a_program_that_cannot_start_says_so_before_any_turn(started):
    with pytest.raises(BotError, match="exited with status 4 before it read its input"):
        started("sys.exit(4)")


def test_a_program_opts_in_to_endings_and_notes_and_out_of_legal_moves(started):
    program = started("""
        say({"pencilpit": {"endings": True, "notes": True, "legal_moves": False}})
        ended = []
        for match in map(json.loads, sys.stdin):
            if match["result"]:
                ended.append(match["id"])
            else:
                say({"move": {"type": "count", "n": 0}, "note": ended})
        """)
    assert (program.wants_endings, program.wants_legal) == (True, False)
    program.ended(json.dumps({"id": "old", "result": {"reason": "rules"}}).encode())
    assert program(match := match_at(0)) == {"type": "count", "n": 0}
    assert match.note == '["old"]'


def test_a_program_that_asks_for_nothing_hears_of_no_ending(started):
    program = started("for turn, move in turns(): say(move)")
    program.ended(b'{"id": "old", "turn": 77}')
    assert program.wants_legal
    assert answers(program, 2) == [0, 1]


def test_a_misspelt_setting_is_named(started):
    with pytest.raises(BotError, match="unknown field `ending`; they are legal_moves, endings"):
        started('say({"pencilpit": {"ending": True}}); input()')

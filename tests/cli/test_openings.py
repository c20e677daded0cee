import json

import pytest
from click.testing import CliRunner

from pencilpit.cli.main import main
from pencilpit.cli.playing.books import read_book
from pencilpit_client import PencilpitError
from tests.local.records import opening, saved

A, B, C = ({"type": "mark", "square": square} for square in range(3))
LINES = f"{json.dumps([A, B])}\n{json.dumps([C])}\n"
FIRST = (
    "def play(match):\n    match.note = [match.step, match.turn]\n    return match.legal_moves[0]"
)


def record(*moves, marked):
    played = [{"seat": n % 2, "move": move, "ms": 0} for n, move in enumerate(moves)]
    return {"moves": [each | {"opening": n < marked} for n, each in enumerate(played)]}


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        f"# Corners\n\n{LINES}".replace("\n", " \r\n").encode("utf-8-sig"),
        LINES.replace("\n", "\r").encode("utf-16"),
        json.dumps([[A, B], [C]], indent=2).encode(),
        json.dumps([{"moves": [A, B]}, {"moves": [C]}]).encode(),
        "\n".join(
            map(json.dumps, [record(A, B, C, marked=2)] * 2 + [record(C, A, B, marked=0)])
        ).encode(),
    ],
)
def test_a_book_is_read_however_it_is_saved(tmp_path, content):
    (file := tmp_path / "book.json").write_bytes(content)
    assert read_book(file) == read_book(tmp_path) == [[A, B], [C]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no openings in"),
        (LINES + "h8 i9\n", "Line 3 of .* is not JSON"),
        (LINES + json.dumps(A), "Line 3 of .* is not an opening"),
        ("[" * 100_000, "Line 1 of .* is not JSON"),
    ],
)
def test_a_bad_book_names_its_line(tmp_path, content, message):
    (file := tmp_path / "book").write_text(content)
    with pytest.raises(PencilpitError, match=message):
        read_book(file)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-g tic-tac-toe --openings absent", "Cannot read the openings in absent"),
        (
            "-g tic-tac-toe --openings twice",
            "Opening 2 of the book (line 1 of twice): move 2 is refused",
        ),
        ("-g gomoku --openings twice", "move 1 is not a move of gomoku"),
        ("-g tic-tac-toe --openings 9", "ask for fewer"),
        ("-g tic-tac-toe --openings -1", "0 to 200 moves"),
        ("-g mastermind --openings 2", "has secrets"),
        ("-g mastermind --same-deals --url http://127.0.0.1:1", "does not go with --url"),
        ("-g mastermind --resume", "needs --save"),
        ("-g gomoku -o sise=3", "did you mean `size`?"),
        ("-g gomokku", "did you mean gomoku?"),
    ],
)
def test_bad_terms_are_refused_before_any_match(tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "twice").write_text(json.dumps([[A], [B, B]]))
    result = CliRunner().invoke(main, ["duel", "house-random", "house-search", *flags.split()])
    assert result.exit_code in (1, 2)
    assert message in result.output.splitlines()[-1]


def test_openings_are_the_default_can_be_taken_from_records_and_turned_off(author):
    duel = f"pencilpit duel {author.write(FIRST)} {author.write(FIRST + ' ')} -g gomoku -o size=9"
    standard = author.start(f"{duel} --openings 0")
    author.run(f"{duel} -n 6 --save drawn")
    author.run(f"{duel} -n 6 --save again --openings drawn")
    drawn, again = ([opening(each) for each in saved(author, name)] for name in ("drawn", "again"))
    assert drawn == again
    assert drawn[0] == drawn[1] != drawn[2]
    assert saved(author, "drawn")[0]["moves"][5]["note"] == "[5, 0]"
    assert standard.finish().stdout.startswith("undecided: the games repeat")
    assert "--openings" in standard.stdout

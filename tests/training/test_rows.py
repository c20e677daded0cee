"""`pencilpit vectors` and `pencilpit dataset`."""

import json

import pytest
from click.testing import CliRunner
from pyarrow.parquet import read_table

from pencilpit.api.shapes import rendering
from pencilpit.cli.main import main
from pencilpit.match.advance import abort
from pencilpit_games.mastermind.rules import Mastermind
from pencilpit_games.tic_tac_toe import TicTacToe
from tests.sim.games import BUILT_IN, name_of
from tests.sim.test_simulation import plain, refereed


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


def record_of(game, **keywords):
    plugin, matches = refereed(game, **keywords)
    return plain(rendering.record(plugin, matches[-1]))


def test_vectors_agree_with_rules_that_are_written_apart():
    vectors = rows_of(run("vectors", "-g", "Tic Tac Toe", "--matches", "30").stdout)
    for each in vectors:
        view, square = each["view"], each["move"]["square"]
        assert [m["square"] for m in each["legal_moves"]] == [n for n in range(9) if view[n] == "."]
        assert each["next_view"] == view[:square] + "XO"[each["seat"]] + view[square + 1 :]
        assert each["next_to_move"] == ([] if each["payoffs"] else [1 - each["seat"]])
    assert {tuple(each["payoffs"] or ()) for each in vectors} == {(), (1, -1), (-1, 1), (0, 0)}


@pytest.mark.parametrize("game", BUILT_IN, ids=name_of)
def test_every_game_gives_the_same_vectors_for_the_same_seed(game):
    first, again = (run("vectors", "-g", game.name, "--matches", "1").stdout for _ in range(2))
    assert first == again
    assert rows_of(first)[-1]["payoffs"] is not None


def test_vectors_of_a_game_with_secrets_reveal_them():
    flags = "-g", "bulls-and-cows", "-o", "digits=3", "--matches", "1", "--most-legal", "720"
    guess = rows_of(run("vectors", *flags).stdout)[2]
    secret, code = guess["revealed"]["secrets"][1], guess["move"]["code"]
    assert (guess["view"]["secrets"][1], len(guess["legal_moves"])) == (None, 720)
    assert guess["next_view"]["guesses"][0][0]["bulls"] == sum(map(str.__eq__, secret, code))


def test_a_row_has_the_movers_view_and_final_payoff(tmp_path):
    record = record_of(Mastermind, moves=5)
    (tmp_path / "one.json").write_text(json.dumps(record, indent=2), encoding="utf-16")
    result = run("dataset", ".")
    rows = rows_of(result.stdout)
    assert [(r["seat"], r["move"]) for r in rows] == [
        (m["seat"], m["move"]) for m in record["moves"]
    ]
    for row in rows:
        assert row["view"]["secrets"][1 - row["seat"]] is None
        assert row["payoff"] == record["result"]["payoffs"][row["seat"]]
        assert (row["legal_moves"], row["legal_count"], row["ended_by"]) == (None, 1296, "resigned")
    assert "--most-legal" in result.stderr


def test_parquet_holds_the_same_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("pencilpit.cli.output.row_file._GROUP_ROWS", 8)
    lines = [json.dumps(record_of(game, moves=6)) for game in (TicTacToe, Mastermind) * 2]
    (tmp_path / "export.jsonl").write_text("\ufeff" + "\r\n\r\n".join(lines))
    run("dataset", "export.jsonl", "--player", "P1", "--output", "rows.PARQUET")
    wanted = [row for row in rows_of(run("dataset", "export.jsonl").stdout) if row["seat"] == 1]
    read = read_table("rows.PARQUET").to_pylist()
    for row in read:
        row |= {
            n: row[n] and json.loads(row[n]) for n in ("options", "view", "legal_moves", "move")
        }
    assert read == wanted != []


def test_a_record_that_cannot_be_used_is_named_and_the_rest_are_kept(tmp_path):
    good = record_of(TicTacToe)
    plugin, matches = refereed(TicTacToe)
    aborted = plain(rendering.record(plugin, abort(matches[2], "aborted")))
    records = [good | {"version": 9}, good, aborted, good | {"game": "chess"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)) + '\n{"id": "cut sh')
    said = run("dataset", "in.jsonl", "--output", "out.jsonl", status=1).stderr
    assert len(rows_of((tmp_path / "out.jsonl").read_text())) == len(good["moves"])
    for words in ("line 1 of in.jsonl: Match m is of version 9", "chess is not", "line 5 of"):
        assert words in said
    assert "1 aborted match" in said


@pytest.mark.parametrize(
    ("given", "words"),
    [("missing", "no file or folder"), ("kept.jsonl", "among the inputs"), ("empty", "no move")],
)
def test_a_run_that_fails_leaves_the_output_as_it_was(tmp_path, given, words):
    (tmp_path / "kept.jsonl").write_text("precious")
    (tmp_path / "empty").touch()
    assert words in run("dataset", given, "--output", "kept.jsonl", status=1).stderr
    assert (tmp_path / "kept.jsonl").read_text() == "precious"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("name", ["moves.CSV", "moves.parquet", "moves.jsonl.gz"])
def test_json_lines_are_not_written_under_the_name_of_another_format(tmp_path, name):
    said = run("vectors", "--game", "tic-tac-toe", "--output", name, status=1).stderr
    assert "end its name in .jsonl" in said and not (tmp_path / name).exists()

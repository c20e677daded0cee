import json
import re
import signal

import pytest

from tests.cli.author import DICE, WAITER

PERFECT = 'def play(match): return {"type": "take", "count": match.view["left"] % 4 or 1}'


@pytest.fixture
def arena(author, server):
    """Runs one on the shared server."""
    return lambda rest, status=0: author.run(f"pencilpit arena --url {server.url} {rest}", status)


def test_a_local_arena_ends_with_a_table_and_leaves_nothing_behind(author):
    author.write(PERFECT, "perfect.py")
    author.write(DICE, "dice.py")
    author.env["PENCILPIT_REDIS_URL"] = "meant for another server"
    job = author.run("pencilpit arena dice.py house-random perfect.py --game nim --matches 90")
    heading, _, *rows = (line.split() for line in job.stdout.splitlines()[:5])
    assert heading[:3] == ["#", "Bot", "Rating"]
    assert rows[0][:2] == ["1", "perfect"]
    assert {row[1] for row in rows[1:]} == {"dice", "house-random"}
    assert sum(int(row[6]) for row in rows) == 90
    assert "90 matches in" in job.stderr
    assert not (author.home / "config").exists()
    assert author.leaves_nothing_behind()


@pytest.mark.parametrize("ending", ["Ctrl-C", "kill -9"])
def test_an_arena_that_is_cut_short_leaves_nothing_behind(author, ending):
    job = author.start(f"pencilpit arena {author.write(WAITER)} {author.write()} -g nim")
    job.says("thinking")
    if ending == "Ctrl-C":
        job.ctrl_c()
        assert "Rating" in job.finish(130).stdout
    else:
        job.process.kill()
        job.finish(-signal.SIGKILL)
    assert author.leaves_nothing_behind()


def test_a_failure_in_a_local_arena_can_be_repeated_afterwards(author):
    broken = author.write("def play(match):\n    return match.view['right']")
    job = author.run(f"pencilpit arena {broken} {author.write()} -g nim", status=1)
    assert author.leaves_nothing_behind()
    assert "KeyError: 'right'" in job.stderr
    assert "KeyError: 'right'" in author.run(job.reproducing_command, status=1).stderr


def test_options_and_a_clock_reach_the_matches_that_it_saves(author, arena):
    terms = "-o digits=3 -o '{\"max_rounds\": 2}' --move-ms 45000 --save out --json"
    job = arena(f"{author.write()} house-solver -g 'Bulls & Cows' -n 4 {terms}")
    assert [row["matches"] for row in job.json["items"]] == [4, 4]
    records = [json.loads(file.read_text()) for file in (author.folder / "out").iterdir()]
    assert len(records) == 4
    for record in records:
        assert record["options"] == {"digits": 3, "max_rounds": 2}
        assert record["clock"] == {"move_ms": 45000, "bank_ms": 0}


def test_a_bot_that_runs_out_of_time_is_shown_to(author, arena):
    job = arena(f"{author.write(WAITER)} house-random -g nim -n 2 --move-ms 200")
    assert job.stdout.split("\n")[0].split()[-1] == "Timeouts"


def test_a_slow_bot_gets_its_share_of_the_matches(author, arena):
    slow = author.write("import time\ndef play(m): return time.sleep(0.01) or m.legal_moves[0]")
    job = arena(f"{slow} house-random house-consistent -g mastermind -o max_rounds=1 -n 60 --json")
    assert min(row["matches"] for row in job.json["items"]) >= 30


def test_programs_in_any_language_play(author, arena):
    shell = author.write(
        b'while read -r match; do\n echo hmm; echo \'{"type": "take", "count": 1}\'\ndone\n',
        "shell.sh",
    )
    python = author.write("""\
        import json, sys
        for line in sys.stdin:
            print(json.dumps(json.loads(line)["legal_moves"][-1]), flush=True)
        """)
    once = author.write('read -r match; echo "{\\"type\\": \\"take\\", \\"count\\": $1}"', "once")
    job = arena(f"{shell} {python} 'sh {once} 1' -g nim -n 12 --json")
    assert sum(row["wins"] for row in job.json["items"]) == 12
    assert set(job.stderr.splitlines()) >= {"hmm"}
    assert "failed" not in job.stderr
    assert author.leaves_nothing_behind()


def test_files_with_one_name_are_told_apart_and_a_name_that_is_taken_is_avoided(author, arena, ada):
    old, new = (author.write(DICE, f"{folder}/{ada.name}.py") for folder in ("old", "new"))
    table = arena(f"{old} {new} -g nim -n 2").stdout
    players = re.findall(rf"^\d +({ada.name}-\w+) \((?:old|new)/{ada.name}.py\)", table, re.M)
    assert len(set(players)) == 2
    author.env["XDG_CONFIG_HOME"] += "-anew"
    rows = arena(f"{old} house-random -g nim -n 2 --json").json["items"]
    assert {row["player"] for row in rows}.isdisjoint(players)

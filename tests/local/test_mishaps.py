"""A mishap costs only its own match."""

import pytest

from tests.cli.author import DICE
from tests.local.records import saved
from tests.servers import eventually

ONCE = """\
import os, signal, time
def once(match):
    if match["step"] > 3 and not os.path.exists("done"):
        open("done", "w").close()
        return True
"""
REMEMBERS = (
    ONCE
    + """
class Bot:
    def __init__(self, match):
        assert match.turn == 0
    def play(self, match):
        if once({"step": match.step}):
            time.sleep(600)
        return match.legal_moves[0]
"""
)
DEAF = (
    ONCE
    + """
def play(match):
    if once({"step": match.step}):
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        time.sleep(600)
    return match.legal_moves[0]
"""
)
ASYNC = (
    ONCE
    + """
import asyncio
async def play(match):
    await asyncio.sleep(600 if once({"step": match.step}) else 0)
    return match.legal_moves[0]
"""
)
PROGRAM = (
    ONCE
    + """
import json, sys
for match in map(json.loads, sys.stdin):
    if once(match):
        time.sleep(600)
    print(json.dumps(match["legal_moves"][0]), flush=True)
"""
)


def test_one_hang_costs_one_match(author):
    jobs = {}
    for name, bot in {
        "remembers": REMEMBERS,
        "deaf": DEAF,
        "async": ASYNC,
        "line": PROGRAM,
    }.items():
        file = author.write(bot.replace('"done"', repr(name)), f"{name}.py")
        arena = f"pencilpit arena {file} house-random -g nim -n 20 --move-ms 1500 --json"
        jobs[name] = author.start(arena)
    for name, job in jobs.items():
        (row,) = (row for row in job.finish().json["items"] if row["player"] == name)
        assert (name, row["matches"], row["timeouts"], row["faults"]) == (name, 20, 1, 0)
    assert "time.sleep(600)" in jobs["remembers"].stderr
    assert author.leaves_nothing_behind()


def test_a_clock_runs_neither_while_a_bot_starts_nor_while_its_turn_waits(author):
    slow = "import time\ndef play(m): return time.sleep(0.04) or m.legal_moves[0]"
    late = "import time; time.sleep(1.2)\n" + PROGRAM.replace(
        "once(match):\n        t", "0:\n        t"
    )
    arena = f"pencilpit arena {author.write(slow)} {author.write(late)} -g nim -o size=2 -n 32"
    rows = author.run(f"{arena} --move-ms 1000 --concurrency 32 --json").json["items"]
    assert [row["timeouts"] for row in rows] == [0, 0]


def test_a_crash_costs_only_the_match_that_causes_it(author):
    crash = "import os\n" + DICE.replace(
        "    return", "    if (match.pair, match.seat) == (2, 0): os._exit(3)\n    return"
    )
    job = author.run(f"pencilpit arena {author.write(crash)} house-random -g nim -n 10 --save out")
    assert "exited with status 3, and is started again" in job.stderr
    assert job.stdout.split("\n")[0].split()[-1] == "Faults"
    assert [each["pair"] for each in saved(author, "out") if each["result"]["forfeits"]] == [2]


def test_bots_that_do_not_load_or_keep_failing_are_withdrawn_and_the_others_play_on(author):
    author.write("import absent", "unloadable.py")
    author.write("def play(match:", "garbled.py")
    author.write("def play(match): return 1 / 0", "raises.py")
    author.write(DICE, "dice.py")
    bots = "unloadable.py raises.py garbled.py dice.py house-random"
    job = author.run(f"pencilpit arena {bots} -g nim -n 60 --json --save out", status=1)
    rows = job.json["items"]
    assert {row["player"] for row in rows[:2]} == {"dice", "house-random"}
    assert [row["rank"] for row in rows] == [1, 2, 3, 4, 5]
    reasons = {row["player"]: row["withdrawn"] for row in rows[2:]}
    assert "No module named 'absent'" in reasons["unloadable"]
    assert "SyntaxError" in reasons["garbled"]
    assert reasons["raises"] == "it failed in 6 matches in a row"
    assert rows[2]["faults"] == rows[2]["matches"] == 6
    assert sum(row["matches"] for row in rows) == 2 * len(saved(author, "out")) == 120


def test_a_duel_stops_when_a_bot_keeps_failing(author):
    raises = author.write("def play(match): return 1 / 0")
    job = author.run(f"pencilpit duel {raises} house-random -g nim", status=1)
    assert job.stdout.startswith("undecided: ")
    assert (job.stdout + job.stderr).count(f"{raises} failed in 6 matches.") == 1


@pytest.mark.parametrize("command", ["arena", "duel"])
def test_ctrl_c_drops_an_unfinished_pair_whole_from_the_result_and_the_records(author, command):
    bot = author.write("""\
        import random, time
        seen = set()
        def play(match):
            seen.add(match.id)
            if len(seen) == 8:
                time.sleep(600)
            return random.choice(match.legal_moves)
        """)
    flags = "-g nim -n 100 --concurrency 1 --save out --json"
    job = author.start(f"pencilpit {command} {bot} house-random {flags}")
    eventually(lambda: len(list((author.folder / "out").glob("*.json"))) == 7)
    job.ctrl_c()
    result = job.finish(130).json
    assert "[[" not in job.stderr
    counts = result if command == "duel" else result["items"][0]
    assert counts["wins"] + counts["losses"] == len(saved(author, "out")) == 6
    assert author.leaves_nothing_behind()


def test_no_child_of_a_bot_outlives_the_command_or_holds_it_up(author):
    bot = "import subprocess\nsubprocess.Popen(['sleep', '600'], start_new_session=True)\n" + DICE
    author.run(f"pencilpit duel {author.write(bot)} house-random -g nim -n 2")
    assert not author.marker.commands()


def test_a_rule_that_fails_aborts_its_matches_and_says_why(author):
    bot = author.write("def play(match): return {'type': 'bid', 'amount': match.pair}")
    job = author.run(f"pencilpit arena {bot} {bot} -g dealt -o fails_on=1 -n 6")
    assert "ValueError: the rules are broken" in job.stderr
    assert "; 2 aborted." in job.stderr


def test_the_turns_of_an_async_bot_overlap_against_any_opponent(author):
    bot = author.write("""\
        import asyncio
        together = asyncio.Barrier(8)
        async def play(match):
            if match.turn == 0:
                await together.wait()
            return match.legal_moves[0]
        """)
    job = author.run(f"pencilpit arena {bot} {author.write()} -g nim -n 16 --json")
    assert [row["timeouts"] for row in job.json["items"]] == [0, 0]

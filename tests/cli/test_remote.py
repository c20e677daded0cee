"""Arenas and duels on a server, where a mishap must cost only its own match."""

import json
import os
import re
import signal
from collections import Counter
from pathlib import Path

import pytest

from pencilpit_client import Client
from tests.cli.author import DICE
from tests.servers import eventually

SLOW_TO_LOAD = """\
import json, os, sys, time
time.sleep(1.2)

def choose(legal_moves):
    if not os.path.exists("hung"):
        open("hung", "w").close()
        time.sleep(1000)
    return legal_moves[0]
"""
AS_A_FUNCTION = "def play(match):\n    return choose(match.legal_moves)"
AS_A_PROGRAM = (
    "for line in sys.stdin:\n"
    "    print(json.dumps(choose(json.loads(line)['legal_moves'])), flush=True)"
)


@pytest.fixture
def start(author, server):
    return lambda command: author.start(f"pencilpit {command} --url {server.url} --save out")


def saved(author):
    return [json.loads(file.read_text()) for file in author.folder.glob("out/*.json")]


def reasons(author):
    return Counter(record["result"]["reason"] for record in saved(author))


@pytest.mark.parametrize("form", [AS_A_FUNCTION, AS_A_PROGRAM], ids=["function", "program"])
def test_one_hang_costs_one_match_though_loading_takes_longer_than_a_move(author, start, form):
    file = author.write(SLOW_TO_LOAD + form)
    job = start(f"duel {file} {author.write()} -g nim -o size=3 -n 6 --move-ms 1000").finish()
    assert reasons(author) == {"timeout": 1, "rules": 5}
    assert "failed in" not in job.stdout + job.stderr


def test_by_default_no_turn_waits_for_another_however_quick_the_bot_has_been(author, start):
    file = author.write("""\
        class Bot:
            current = None

            def __init__(self):
                Bot.current = self

            def play(self, match):
                assert Bot.current is self
                return match.legal_moves[0]
        """)
    start(f"arena {file} house-random {author.write()} -g nim -n 30").finish()
    assert reasons(author) == {"rules": 30}


def test_broken_bots_are_withdrawn_while_a_sweep_plays_to_the_end(author, start):
    tuned = author.write("def play(match, pick=0): return match.legal_moves[pick]")
    failing, absent = author.write("def play(match): 1 / 0"), author.write("import no_such_module")
    bots = f"{failing} '{tuned}:pick={{0,-1}}' {absent}"
    job = start(f"arena {bots} -g nim -o size=6 -n 40").finish(1)
    assert reasons(author) == {"resigned": 5, "rules": 35}
    *sweep, _, _ = [line for line in job.stdout.splitlines() if "bot" in line][:4]
    assert all(f"{Path(tuned).stem}-pick-" in line for line in sweep)
    assert "5 matches in a row" in job.stdout + job.stderr
    assert "no_such_module" in job.stdout + job.stderr
    assert len({version for record in saved(author) for version in record["versions"]}) == 3


@pytest.mark.parametrize("command", ["arena", "duel"])
def test_after_ctrl_c_the_printout_the_records_and_the_server_agree(author, start, server, command):
    file = author.write("""\
        import time
        seen = set()

        def play(match):
            seen.add(match.id)
            if len(seen) == 4:
                print("stalled")
                time.sleep(1000)
            return match.legal_moves[0]
        """)
    job = start(f"{command} {file} house-random -g nim -n 1000 --json")
    job.says("stalled")
    eventually(lambda: len(list(author.folder.glob("out/*.json"))) == 3)
    job.ctrl_c()
    printed = job.finish(130).json
    assert reasons(author) == {"rules": 2, "aborted": 2}
    with Client(server.url) as onlooker:
        rows = onlooker.standings("nim", saved(author)[0]["ladder"], player=Path(file).stem)
    own = {row["player"]: row for row in printed.get("items", ())}.get(rows[0].player, printed)
    assert (own["wins"], own["losses"]) == (rows[0].wins, rows[0].losses)
    assert own["wins"] + own["losses"] == 2


def test_a_bots_child_does_not_keep_the_command_from_exiting(author, start):
    file = author.write(f"""\
import os, time
if not (child := os.fork()):
    os.setsid()
    time.sleep(1000)
open("child", "w").write(str(child))
{DICE}""")
    try:
        start(f"duel {file} house-random -g nim -n 2").finish()
    finally:
        os.kill(int((author.folder / "child").read_text()), signal.SIGKILL)


def test_a_program_that_asks_hears_of_every_ending_and_may_note_its_moves(author, start):
    file = author.write("""\
        import json, os, sys
        assert os.environ["PENCILPIT_TOKEN"]
        print('{"pencilpit": {"endings": true, "notes": true}}', flush=True)
        for line in sys.stdin:
            if (match := json.loads(line))["result"]:
                print("heard of", match["id"], file=sys.stderr)
            else:
                print(json.dumps({"move": match["legal_moves"][0], "note": "hm"}), flush=True)
        """)
    job = start(f"duel {file} house-random -g nim -n 4").finish()
    assert [job.stderr.count(f"heard of {record['id']}") for record in saved(author)] == [1] * 4
    assert {move.get("note") for move in saved(author)[0]["moves"]} == {"hm", None}


def test_bots_run_in_the_callers_folder_and_are_warned_of_a_namesake(author, start):
    source = f'print("read", open("weights.txt").read())\n{DICE}'
    for folder in (".", "old"):
        author.write(f"those of {folder}", f"{folder}/weights.txt")
    new = author.write(source)
    job = start(f"duel {new} {author.write(source, f'old/{new}')} -g nim -n 2").finish()
    assert job.stderr.count("read those of .") == 2
    assert job.stderr.count("Path(__file__).parent") == 1


@pytest.mark.parametrize(("command", "kind"), [("duel", "duels"), ("arena", "ladders")])
def test_a_contest_prints_the_address_of_its_page(author, start, server, command, kind):
    job = start(f"{command} {author.write()} house-random -g nim -o size=3 -n 2").finish()
    (page,) = re.findall(r"Its page is (\S+)", job.stderr)
    assert page.startswith(f"{server.url}/games/nim/{kind}/")
    assert page.endswith(saved(author)[0]["ladder"].removeprefix("duel-"))
    assert server.public.get(page).status_code == 200

"""A seeded contest goes the same way, wherever and however it is played."""

import json
import signal

from tests.cli.author import DICE
from tests.local.records import games, opening, saved
from tests.servers import eventually

COUNTER = """\
import json, random, sys, time
for count, line in enumerate(sys.stdin):
    moves = json.loads(line)["legal_moves"]
    time.sleep(random.random() / 5000)
    print(json.dumps(moves[count % len(moves)]), flush=True)
"""
"""Its moves depend on the order in which it is asked, and its speed is random."""

HELD_UP = """\
import os, random, time
def play(match):
    if match.pair == 9 and match.seat == 1 and os.path.exists("hold"):
        print("held")
        time.sleep(600)
    return random.choice(match.legal_moves)
"""


def test_a_duel_gives_the_same_records_and_standings_locally_and_on_a_server(author, server):
    noting = DICE.replace("    return", "    match.note = match.step\n    return")
    bots = f"{author.write(noting)} {author.write(DICE.replace('moves)', 'moves[:9])'))}"
    duel = f"pencilpit duel {bots} -g gomoku -o size=9 --seed 7 -n 12 --json --save"
    here, there = author.start(f"{duel} here"), author.start(f"{duel} there --url {server.url}")
    outcomes = [job.finish().json for job in (here, there)]
    assert len(records := saved(author, "here")) == 12
    assert games(records) == games(saved(author, "there"))
    assert len({json.dumps(opening(record)) for record in records}) == 6
    for outcome in outcomes:
        for name in ("id", "ladder", "created_at", "concurrency"):
            del outcome[name]
    assert outcomes[0] == outcomes[1]


def test_an_arena_gives_the_same_standings_locally_and_on_a_server(author, server, tmp_path):
    first = author.write("def play(match): return match.legal_moves[0]")
    last = author.write("def play(match): return match.legal_moves[match.step % 2 - 1]")
    book = [[{"type": "mark", "square": square}] for square in range(9)]
    author.write(json.dumps(book), "book.json")
    arena = f"pencilpit arena {first} {last} -g tic-tac-toe -n 18 --openings book.json --json"
    jobs = author.start(arena), author.start(f"{arena} --url {server.url}")
    tables = [
        [row | dict.fromkeys(("entered_at", "mean_move_ms", "active")) for row in job.json["items"]]
        for job in (job.finish() for job in jobs)
    ]
    assert tables[0] == tables[1]
    assert tables[0][0]["matches"] == 18


def test_a_seed_repeats_house_bots_and_a_program_that_remembers(author):
    bots = f"{author.write(COUNTER)} {author.write()} house-random house-search"
    arena = f"pencilpit arena {bots} -g nim -o size=7 -n 160 --seed 3 --save"
    jobs = [author.start(f"{arena} {folder}") for folder in ("one", "two")]
    assert jobs[0].finish().stdout == jobs[1].finish().stdout
    assert games(saved(author, "one")) == games(saved(author, "two"))


def test_a_run_that_is_killed_and_resumed_ends_as_one_that_was_not(author):
    duel = f"pencilpit duel {author.write(HELD_UP)} {author.write()} -g nim -n 30 --seed 1"
    whole = author.run(f"{duel} --save whole --jobs 3")
    author.write("", "hold")
    cut = author.start(f"{duel} --save cut --concurrency 1")
    cut.says("held")
    eventually(lambda: len(list((author.folder / "cut").glob("*.json"))) >= 18)
    cut.process.kill()
    cut.finish(-signal.SIGKILL)
    assert author.leaves_nothing_behind()
    (author.folder / "hold").unlink()
    before = {file.name: file.read_text() for file in sorted((author.folder / "cut").iterdir())}
    resumed = author.run(f"{duel} --save cut --resume")
    assert "Resuming after 18 matches" in resumed.stderr
    assert resumed.stdout == whole.stdout
    assert games(saved(author, "cut")) == games(saved(author, "whole"))
    for name in list(before)[:18]:
        assert (author.folder / "cut" / name).read_text() == before[name]


def test_an_arena_resumes_past_missing_records_and_only_on_the_same_terms(author):
    mine = author.write()
    arena = f"pencilpit arena {mine} house-random house-search -g nim --json --save out --resume"
    author.run(f"{arena} -o size=5 -n 12")
    sorted((author.folder / "out").iterdir())[4].unlink()
    assert "its options was" in author.run(f"{arena} -n 20", status=1).stderr
    rows = author.run(f"{arena} -o size=5 -n 20").json["items"]
    assert sum(row["matches"] for row in rows) == 2 * len(saved(author, "out")) == 40
    author.write(DICE + "# Edited.", mine)
    assert "has changed since then" in author.run(f"{arena} -o size=5", status=1).stderr


def test_a_pair_shares_its_deal_only_on_request(author):
    bot = "def play(match):\n    match.note = match.view\n    return {'type': 'bid', 'amount': 0}"
    arena = f"pencilpit arena {author.write(bot)} {author.write(bot)} -g dealt -n 8 --save"
    jobs = author.start(f"{arena} own"), author.start(f"{arena} same --same-deals")
    for job, folder, count in zip(jobs, ("own", "same"), (8, 4), strict=True):
        job.finish()
        deals = {tuple(move["note"] for move in each["moves"]) for each in saved(author, folder)}
        assert len(deals) == count

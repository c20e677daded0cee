"""Prompts and retries under both referees, with the example bot and a stand-in for its model."""

import json
from pathlib import Path

import pytest

from tests.servers import unique
from tests.training.stand_in import stand_in

EXAMPLE = (Path(__file__).parents[2] / "clients/examples/llm_bot.py").read_text()

LEARNER = """\
def play(match):
    match.retries = 2
    if not match.refusals:
        return {"type": "take", "count": 9}
    first, *rest = match.refusals
    assert first.answer == '{"type":"take","count":9}' and "not a legal move" in first.reason
    if not rest:
        return {"type": "take"}
    assert rest[0].reason == "Object missing required field `count`"
    return match.legal_moves[0]
"""
PROGRAM = """\
import json, sys

print(json.dumps({"pencilpit": {"retries": 2}}), flush=True)
for line in sys.stdin:
    match = json.loads(line)
    reasons = [each["reason"] for each in match.get("refusals", [])]
    assert all(words in reason for words, reason in zip(["not a legal", "not JSON"], reasons))
    answers = ['{"type": "take", "count": 9}', '{"type": ', json.dumps(match["legal_moves"][0])]
    print(answers[len(reasons)], flush=True)
"""


@pytest.fixture(params=["locally", "on a server"])
def arena(request, author):
    """Plays a bot at Nim, and gives its standing. Against a server its machine lacks the game."""
    where = ""
    if request.param == "on a server":
        where = f"--url {request.getfixturevalue('server').url}"
        del author.env["PYTHONPATH"]

    def play(source, parameters="", flags="-o size=2", status=0):
        file = author.write(source, f"{unique('bot')}.py")
        command = f"pencilpit arena {file}{parameters} house-random -g nim --matches 2 --json"
        job = author.run(f"{command} --move-ms 60000 {flags} {where}", status)
        return next(row for row in job.json["items"] if row["player"].startswith("bot")), job

    return play


def own_moves(folder):
    records = [json.loads(file.read_text()) for file in folder.glob("*.json")]
    return sum(r["players"][m["seat"]].startswith("bot") for r in records for m in r["moves"])


@pytest.mark.parametrize("source", [LEARNER, PROGRAM], ids=["python", "program"])
def test_a_bot_is_told_why_and_tries_again_and_the_standings_count_it(arena, author, source):
    row, _ = arena(source, flags="-o size=5 --save saved")
    assert (row["faults"], row["matches"]) == (0, 2)
    assert row["retries"] == 2 * own_moves(author.folder / "saved") > 0


def test_retries_are_bounded_and_then_it_is_a_fault(arena):
    source = "def play(match):\n    match.retries = 1000\n    return {'type': 'take', 'count': 9}"
    row, job = arena(source, flags="-o size=9", status=1)
    assert (row["faults"], row["retries"]) == (2, 20)
    assert "is not a legal move" in job.stderr


def test_the_example_plays_through_an_endpoint(arena, author):
    with stand_in() as (url, requests):
        author.env |= {"OPENAI_BASE_URL": f"{url}/", "OPENAI_API_KEY": "made-up"}
        row, _ = arena(EXAMPLE, ":model=tiny", "-o size=7")
    assert (row["faults"], row["retries"]) == (0, len(requests) / 2)
    sent = {(each["path"], each["key"], each["model"]) for each in requests}
    assert sent == {("/v1/chat/completions", "Bearer made-up", "tiny")}
    prompts = [each["messages"][0]["content"] for each in requests]
    assert all("Whoever takes the last one wins" in prompt for prompt in prompts)
    assert any('(you): {"type":"take","count":1}' in prompt for prompt in prompts)
    assert any("Refused: Your answer holds no move." in prompt for prompt in prompts)


def test_the_example_reports_an_endpoint_that_refuses(author):
    with stand_in(lambda prompt: 401) as (url, _):
        author.env["OPENAI_BASE_URL"] = url
        bot = f"{author.write(EXAMPLE)}:model=tiny"
        job = author.run(f"pencilpit arena {bot} house-random -g tic-tac-toe --matches 2", 1)
    assert f"{url} answered 401" in job.stderr


def test_the_clock_runs_on_through_retries(author):
    bot = author.write("""\
        import time

        def play(match):
            match.retries = 10
            print("left", match.clock.left_ms[match.seat])
            time.sleep(0.2)
            return match.legal_moves[0] if len(match.refusals) == 10 else "pass"
        """)
    job = author.run(f"pencilpit arena {bot} house-random -g nim --matches 2 --move-ms 500 --json")
    row = next(row for row in job.json["items"] if row["player"] != "house-random")
    assert (row["timeouts"], row["faults"]) == (2, 0)


def test_a_resumed_run_keeps_its_count(author):
    command = f"pencilpit arena {author.write(LEARNER)} house-random -g nim --json --save saved"
    author.run(f"{command} --matches 2")
    rows = author.run(f"{command} --matches 4 --resume").json["items"]
    assert sum(row["retries"] for row in rows) == 2 * own_moves(author.folder / "saved")


def test_replay_gives_a_bot_its_prompt(author):
    author.run("pencilpit arena house-search house-random -g tic-tac-toe --matches 2 --save saved")
    record = next((author.folder / "saved").glob("*.json"))
    bot = author.write("""\
        def play(match):
            print(match.prompt())
            return match.parse(str(match.legal_moves[0]["square"]))
        """)
    shown = author.run(f"pencilpit replay {record} --bot {bot} --step 2").stdout
    assert "\n2. Seat 1: " in shown
    assert "\n3. Seat" not in shown


def test_imagining_a_game_that_is_missing_or_cannot_be_imagined_says_what_to_do(author, server):
    bot = author.write(
        "from pencilpit.sim import Simulation\nplay = lambda m: Simulation.imagine(m)"
    )
    command = f"pencilpit arena {bot} house-random --matches 2"
    unimaginable = author.start(f"{command} -g hilo")
    del author.env["PYTHONPATH"]
    missing = author.start(f"{command} -g nim --url {server.url}")
    assert [job.process.wait(120) for job in (unimaginable, missing)] == [1, 1]
    assert "Add `def imagine(" in unimaginable.stderr
    assert "The game nim is not installed here" in missing.stderr

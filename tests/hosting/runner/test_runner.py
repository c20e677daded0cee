"""Real runners, playing real bots in sandboxes."""

import os
import signal
import time
from contextlib import ExitStack

import pytest

from tests.api.ladders.bots import Ladder, erratic, ok, refused
from tests.cli.author import DICE, Author
from tests.cli.test_serve import refusal
from tests.hosting.runner.runners import KEY, RunnerProcess, hand_in, logs_of, upload
from tests.servers import PATIENCE, eventually, unique

FLAGS = ("--lease-seconds=3",)

SLOW_WHEN_RATED = """\
import time

def play(match):
    if match.ladder:
        time.sleep({seconds})
    return {{"type": "take", "count": 1}}
"""


@pytest.fixture
def start_runner(server):
    with ExitStack() as stack:
        yield lambda *flags: stack.enter_context(
            RunnerProcess(server, "--languages=python", *flags)
        )


def forfeits(ladder):
    ladder.finished()
    return [
        (record["players"][each["seat"]], each["reason"])
        for record in ladder.records()
        for each in record["result"]["forfeits"]
    ]


def test_one_command_serves_and_one_hands_in_a_bot_that_is_then_rated(start_server, tmp_path):
    server = start_server("--runners=1", "--workers=2", "--hosted-matches=4", house=True)
    author, where = Author(tmp_path, {}), f"--game tic-tac-toe --url {server.url}"
    done = author.run(f"pencilpit submit {author.write(DICE, 'dice.py')} {where}")
    assert done.stdout.startswith("dice ")
    main = Ladder(server.public, "main", "/v1/games/tic-tac-toe")
    eventually(lambda: main.standings()["dice"]["matches"] == 4)
    assert main.standings()["dice"]["faults"] == 0

    broken = author.write("int main() { return undeclared; }", "broken.c")
    assert "undeclared" in author.run(f"pencilpit submit {broken} {where}", status=1).stderr
    assert server.stop() == 0
    assert "WARNING" not in server.log


@pytest.mark.parametrize("megabytes", [4.5, 40])
def test_a_bot_that_is_too_large_is_told_its_largest_file_and_the_limit(
    server, tmp_path, megabytes
):
    (folder := tmp_path / unique("heavy")).mkdir()
    (folder / "bot.py").write_text(DICE)
    (folder / "weights.bin").write_bytes(bytes(int(megabytes * 2**20)))
    command = f"pencilpit submit {folder} --game tic-tac-toe --url {server.url}"
    said = Author(tmp_path, {}).run(command, status=1).stderr
    for words in (folder.name, f"weights.bin, of {megabytes:.1f}", " 4.0 MB"):
        assert words in said


def test_hosting_is_off_unless_it_is_asked_for(start_server, outside_plugins, server):
    plain = start_server(env=outside_plugins)
    ada = plain.player()
    assert "--runners" in refused(upload(ada, Ladder(ada, "main")), 403, "hosting_closed")
    assert "no bots" in refused(upload(ada, Ladder(ada, "main"), "#" * 2**20), 413, "too_large")
    assert not (plain.data / "bundles").exists()
    for target, words in ((plain, "hosts no bots"), (server, "not this server's runner key")):
        runner = RunnerProcess(target, key="another-key-altogether")
        assert runner.process.wait(PATIENCE) == 1
        assert words in runner.log


def test_a_server_that_cannot_host_says_why_and_does_not_start(tmp_path):
    script = '[ "$1" = --version ] && echo bubblewrap 0.9.0 && exit; echo denied >&2; exit 1'
    (bwrap := tmp_path / "bwrap").write_text(f"#!/bin/sh\n{script}\n")
    bwrap.chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert "No runner can start" in refusal(tmp_path, "--port=0", "--runners=1", env=env)
    assert "--bundles" in refusal(tmp_path, "--port=0", "--runner-key", KEY, "--bundles", bwrap)


def test_an_author_gets_the_words_of_a_bot_that_fails_its_trial(start_runner, ada, open_ladder):
    start_runner()
    ladder = open_ladder(clock={"move_ms": 500, "bank_ms": 0})
    for body, words in {
        "return (": ["SyntaxError", "line 2"],
        "print('about to'); 1 / 0": ["ZeroDivisionError", "about to"],
        "return {'type': 'take', 'count': 9}": ['{"type":"take","count":9} is not a legal move'],
        "return 'take'": ['"take" was refused'],
        "import time; print('zzz', flush=True); time.sleep(60)": ["ran out of time", "zzz"],
    }.items():
        failure = hand_in(ada, ladder, f"def play(match):\n    {body}\n")["failure"]
        assert all(each in failure for each in words), failure
    assert ladder.entries(ada) == []


def test_a_hosted_bot_gets_a_prompt_and_is_told_why_and_tries_again(
    start_runner, ada, bob, open_ladder
):
    start_runner()
    source = """\
def play(match):
    match.retries = 2
    if len(match.refusals) < 2:
        return match.parse("Hm.") if match.refusals else {"type": "take", "count": 9}
    assert "is not a legal move" in match.prompt() and "holds no move" in match.prompt()
    return match.parse("Take 1.")
"""
    ladder = open_ladder(size=2, max_matches=2)
    assert hand_in(ada, ladder, source)["failure"] is None
    hand_in(bob, ladder, SLOW_WHEN_RATED.format(seconds=0))
    assert forfeits(ladder) == []
    assert [ladder.standings()[each.name]["retries"] for each in (ada, bob)] == [4, 0]


def test_a_bot_reads_its_own_match_and_nothing_else(start_runner, ada, open_ladder):
    start_runner()
    source = """\
        import json, os, urllib.error, urllib.request

        def get(path):
            token = {"Authorization": "Bearer " + os.environ["PENCILPIT_TOKEN"]}
            try:
                request = urllib.request.Request(os.environ["PENCILPIT_URL"] + path, None, token)
                return json.load(urllib.request.urlopen(request))
            except urllib.error.HTTPError as error:
                return error.code

        def play(match):
            own = "/v1/games/nim/matches/"
            print(get(own + match.id)["seat"], get(own + "0"), get("/v1/games/nim/ladders"))
            return get(own + match.id + "/legal-moves?sample=1")["items"][0]
        """
    made = hand_in(ada, ladder := open_ladder(size=1), source)
    assert made["failure"] is None
    assert eventually(lambda: logs_of(ada, ladder, made))[0]["output"] == "0 404 404\n"


def test_only_thinking_is_on_the_clock_and_too_much_of_it_loses(
    start_runner, ada, bob, open_ladder
):
    start_runner()
    ladder = open_ladder(max_matches=2, clock={"move_ms": 700, "bank_ms": 0})
    hand_in(ada, ladder, SLOW_WHEN_RATED.format(seconds=0) + "time.sleep(1)\n")
    hand_in(bob, ladder, SLOW_WHEN_RATED.format(seconds=30))
    assert forfeits(ladder) == [(bob.name, "timeout")] * 2


def test_a_slow_visitor_does_not_keep_a_core_from_others(
    server, start_runner, ada, bob, open_ladder
):
    start_runner()
    stuck, visitor = open_ladder(max_matches=1), server.player()
    hand_in(ada, stuck)
    stuck.enter(visitor)
    eventually(lambda: stuck.ask(visitor, wait=1))
    assert hand_in(bob, open_ladder())["status"] == "entered"
    with stuck.playing((visitor, erratic)):
        assert forfeits(stuck) == []


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP])
def test_no_bot_loses_for_a_runner_that_is_lost_as_it_thinks(
    start_runner, ada, bob, open_ladder, how
):
    first = start_runner()
    ladder = open_ladder(size=8, max_matches=1, clock={"move_ms": 2000, "bank_ms": 0})
    for player in (ada, bob):
        hand_in(player, ladder, SLOW_WHEN_RATED.format(seconds=0.2))
    eventually(lambda: any(each["step"] >= 2 for each in ladder.matches()))
    first.process.send_signal(how)
    start_runner()
    assert forfeits(ladder) == []
    assert [each["move"]["count"] for each in ladder.records()[0]["moves"]] == [1] * 8


def test_no_bot_loses_for_a_stall_that_is_longer_than_its_clock(
    start_runner, ada, bob, open_ladder
):
    runner = start_runner()
    ladder = open_ladder(size=6, max_matches=1, clock={"move_ms": 1000, "bank_ms": 0})
    for player in (ada, bob):
        hand_in(player, ladder, SLOW_WHEN_RATED.format(seconds=0.2))
    eventually(lambda: any(each["step"] >= 2 for each in ladder.matches()))
    time.sleep(0.05)
    runner.process.send_signal(signal.SIGSTOP)
    time.sleep(1.7)
    runner.process.send_signal(signal.SIGCONT)
    assert forfeits(ladder) == []


def test_a_runner_waits_out_a_restart_of_the_server(server, start_runner, ada, bob, open_ladder):
    start_runner()
    ladder = open_ladder(size=8, max_matches=1)
    for player in (ada, bob):
        hand_in(player, ladder, SLOW_WHEN_RATED.format(seconds=0.1))
    eventually(lambda: any(each["step"] for each in ladder.matches()))
    server.kill()
    server.start()
    assert forfeits(ladder) == []


def test_four_hosted_seats_that_move_at_once_play_to_the_end(server, start_runner, owner):
    start_runner()
    body = {"name": unique("sale"), "max_matches": 1}
    name = ok(owner.post("/v1/games/auction/ladders", json=body), 201)["name"]
    ladder = Ladder(owner, name, "/v1/games/auction")
    for _ in range(4):
        assert hand_in(server.player(), ladder, DICE)["failure"] is None
    assert forfeits(ladder) == []
    assert ladder.get()["ended"] == 1

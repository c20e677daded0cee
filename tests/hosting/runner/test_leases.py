"""Runners that are lost, late or unalike, as the server sees them."""

import time

import pytest

from tests.api.ladders.bots import NIM, erratic, ok, refused
from tests.cli.admin import admin
from tests.cli.test_workers import metric
from tests.hosting.runner.runners import HandRunner, hand_in, logs_of
from tests.servers import eventually

FLAGS = ("--lease-seconds=1",)
TAKE_ONE = {"type": "take", "count": 1}


@pytest.fixture
def one_match(open_ladder, by_hand, ada, bob):
    """A ladder whose only match waits for a runner, with far less on its clock than a lease."""
    ladder = open_ladder(size=6, max_matches=1, clock={"move_ms": 200, "bank_ms": 0})
    for player in (ada, bob):
        hand_in(player, ladder, by=by_hand)
    return ladder


def test_another_runner_goes_on_from_the_moves_and_the_late_one_is_fenced_off(
    one_match, by_hand, ada, bob
):
    first = by_hand.claim()
    first.move(TAKE_ONE, ms=150)
    second = by_hand.claim()
    assert second.id == first.id
    (turn,) = second.state["turns"]
    assert (turn["seconds"], turn["match"]["view"]["left"]) == (0.2, 5)

    at, words = [turn["seat"], turn["turn"]], [{"seat": turn["seat"], "output": "late"}]
    assert first.move({"type": "take", "count": 3})["is_done"]
    first.report(failed=at, logs=words)
    first.report(late=[at])
    first.give_back()
    second.play_out()
    (record,) = one_match.records()
    assert record["result"]["forfeits"] == []
    assert [(each["move"], each["ms"]) for each in record["moves"][:2]] == [
        (TAKE_ONE, 150),
        (TAKE_ONE, 1),
    ]
    for player in (ada, bob):
        (submission,) = ok(player.get(f"{one_match.path}/submissions"))["items"]
        assert logs_of(player, one_match, submission) == []


def test_a_lease_that_is_renewed_is_kept_and_one_given_back_is_free_at_once(one_match, by_hand):
    held, until = by_hand.claim(), time.monotonic() + 2
    while time.monotonic() < until:
        by_hand.renew(held)
        assert by_hand.claim(wait=0.05) is None
    held.give_back()
    assert by_hand.claim(wait=0).id == held.id


def test_a_report_that_is_repeated_counts_once(one_match, by_hand, server):
    held = by_hand.claim()
    before = held.state
    for _ in range(2):
        held.state = before
        held.move(TAKE_ONE)
    held.report(failed=[0, 0])
    match = ok(server.public.get(f"{NIM}/matches/{held.id}"))
    assert (match["step"], match["status"]) == (1, "playing")


def test_an_author_cannot_move_for_its_hosted_bot(one_match, by_hand, ada, bob):
    held = by_hand.claim()
    mover = ada if held.state["turns"][0]["match"]["players"][0] == ada.name else bob
    reply = mover.post(f"{NIM}/matches/{held.id}/moves", json={"turn": 0, "move": TAKE_ONE})
    assert "hosted bot" in refused(reply, 409, "not_your_turn")
    assert one_match.ask(mover) == []


def test_a_bot_that_keeps_losing_runners_is_played_alone_and_then_forfeits(
    one_match, by_hand, owner
):
    assert [by_hand.claim().is_suspect for _ in range(4)] == [False, False, True, True]
    one_match.finished()
    (record,) = one_match.records()
    assert record["result"]["forfeits"] == [
        {"seat": 0, "step": 0, "reason": "resigned", "fault": True}
    ]
    path, blamed = f"{one_match.path}/submissions", {"player": record["players"][0]}
    (submission,) = ok(owner.get(path, params=blamed))["items"]
    assert "Runner after runner" in logs_of(owner, one_match, submission)[0]["fault"]


def test_runners_with_different_toolchains_share_a_match(server, open_ladder, ada, bob):
    ladder = open_ladder(max_matches=1)
    python, c = HandRunner(server, "python"), HandRunner(server, "c")
    for runner in (python, c):
        runner.renew()
    hand_in(bob, ladder, "int main() {}", name="bot.c", by=c)
    python.renew()
    hand_in(ada, ladder, by=python)
    assert HandRunner(server, "java").claim(wait=0.2) is None
    halves = sorted([python.claim(), c.claim()], key=lambda half: half.seats)
    assert [half.seats for half in halves] == [[0], [1]]
    for half in halves * 2:
        half.move(TAKE_ONE)
    assert ladder.finished()["ended"] == 1


def test_with_no_runner_left_a_visitor_is_set_free_and_a_contest_waits(
    server, open_ladder, one_match, by_hand, ada
):
    ladder, visitor = open_ladder(), server.player()
    hand_in(ada, ladder, by=by_hand)
    ladder.enter(visitor, concurrency=2)
    with ladder.playing((visitor, erratic)):
        while not ladder.get()["started"]:
            by_hand.renew()
        eventually(lambda: not ladder.get()["running"])
        assert {each["result"]["reason"] for each in ladder.matches()} == {"aborted"}
        assert "no runner" in ladder.get()["waiting_for"]
    ok(visitor.delete(f"{ladder.path}/entry"))
    assert one_match.get()["running"] == 1
    assert metric(server.public, "pencilpit_matches_waiting_for_runners", game="nim") == 1


def test_a_match_whose_file_this_server_lacks_waits_for_it(server, one_match, by_hand):
    folder = server.data / "bundles"
    folder.rename(away := server.data / "away")
    try:
        assert by_hand.claim(wait=0.3) is None
        eventually(lambda: by_hand.claim(wait=0) is None and "must share" in server.log)
    finally:
        away.rename(folder)
    by_hand.claim().play_out()


def test_a_disabled_players_bot_is_withdrawn_without_being_run(server, one_match, by_hand, ada):
    admin("disable", ada.name, *server.store_flags())
    eventually(lambda: one_match.get()["started"])
    assert by_hand.claim(wait=0) is None
    (record,) = one_match.records()
    assert [record["players"][each["seat"]] for each in record["result"]["forfeits"]] == [ada.name]

import asyncio
import itertools
import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
from msgspec.structs import replace

from pencilpit_client import AsyncClient, BotError, Client, Match
from pencilpit_client.shapes import Result
from pencilpit_games.tic_tac_toe import Mark
from tests.client.proxy import proxy
from tests.servers import PATIENCE, eventually

ONE = {"type": "take", "count": 1}


def start(sdk, count, game="nim", **terms):
    """Matches in which the player moves first."""
    return [sdk.create_match(game, [sdk.name, "house-random"], **terms).id for _ in range(count)]


def dice(match):
    return random.choice(match.legal_moves)


def test_lost_replies_429s_and_503s_cost_no_match_and_no_second_thought(server, sdk):
    ids, asked, ended = start(sdk, 8), [], []
    harms = itertools.cycle(["lose", None, None, 503, None, 429, None])

    def play(match):
        asked.append((match.id, match.turn))
        return dice(match)

    with proxy(server, lambda _: next(harms)) as spoilt, Client(spoilt.url, sdk.token) as client:
        tally = client.run("nim", play, matches=8, on_end=ended.append)
    assert sorted(match.id for match in ended) == sorted(ids)
    assert {match.result.reason for match in ended} == {"rules"}
    assert len(asked) == len(set(asked)) == tally.moves


def test_the_most_urgent_turn_is_played_first(sdk):
    minutes, order = (30, 10, 40, 20), []
    for each in minutes:
        start(sdk, 1, options={"size": 1}, clock={"move_ms": each * 60_000})
    sdk.run("nim", lambda match: order.append(match.clock.move_ms // 60_000) or ONE, matches=4)
    assert order == sorted(minutes)


def test_a_slow_turn_holds_back_no_move_and_no_news(server, sdk):
    (quick,) = start(sdk, 1, options={"size": 1}, clock={"move_ms": 300_000})
    (slow,) = start(sdk, 1, options={"size": 1})
    release, ended = threading.Event(), []

    def play(match):
        assert match.id == quick or release.wait(PATIENCE)
        return ONE

    with ThreadPoolExecutor() as pool:
        running = pool.submit(sdk.run, "nim", play, matches=3, on_end=ended.append)
        eventually(lambda: [match.id for match in ended] == [quick])
        (other,) = start(sdk, 1)
        sdk.resign("nim", other)
        eventually(lambda: len(ended) == 2)
        release.set()
        assert running.result().wins == 2
    assert [match.id for match in ended] == [quick, other, slow]


def test_legal_moves_are_asked_for_only_once_the_bot_reads_them(server, sdk):
    with proxy(server) as watched, Client(watched.url, sdk.token) as client:
        start(sdk, 2)
        client.run("nim", lambda match: ONE, matches=2)
        assert all("legal=false" in request.path for request in watched.requests)
        start(sdk, 1)
        client.run("nim", dice, matches=1)
    assert "legal=true" in watched.requests[-1].path
    assert sum("legal-moves" in request.path for request in watched.requests) == 1


def test_async_turns_overlap_and_may_read_long_lists(server, sdk):
    start(sdk, 3, "bulls-and-cows", options={"max_rounds": 1})

    async def run():
        together = asyncio.Barrier(3)

        async def play(match):
            await together.wait()
            return dice(match)

        async with AsyncClient(server.url, sdk.token) as client:
            return await client.run("bulls-and-cows", play, matches=3)

    tally = asyncio.run(run())
    assert (tally.matches, tally.moves, tally.faults) == (3, 6, 0)


def test_a_class_has_an_instance_for_each_match_even_one_under_way(sdk):
    ids, made = start(sdk, 3), []
    sdk.move(sdk.match("nim", ids[0]), ONE, wait=60)

    class Bot:
        def __init__(self, match):
            self.match, self.turn = match.id, match.turn
            made.append((self.match, self.turn))

        def play(self, match):
            assert (match.id, match.turn) == (self.match, self.turn)
            self.turn += 1
            return ONE

    assert sdk.run("nim", Bot, matches=3).faults == 0
    assert sorted(made) == sorted(zip(ids, (1, 0, 0), strict=True))


def test_an_annotation_asks_for_the_games_own_types(sdk):
    def play(match: Match[str, Mark]):
        return Mark(numpy.int64(match.legal_moves[0].square))

    start(sdk, 1, "tic-tac-toe")
    assert sdk.run("tic-tac-toe", play, matches=1).faults == 0


def test_only_chosen_invitations_are_joined(sdk, ada):
    def invite(size):
        body = {"players": [sdk.name, ada.name], "options": {"size": size}}
        return ada.post("/v1/games/nim/matches", json=body).json()["id"]

    ignored, _ = invite(2), invite(1)
    assert sdk.run("nim", dice, matches=1, accept=lambda m: m.options["size"] == 1).wins == 1
    assert sdk.match("nim", ignored).status == "waiting"


@pytest.mark.parametrize(
    ("move", "told"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: {"type": "take", "count": 9}, "not a legal move"),
        (lambda: {"type": "tkae"}, '"tkae" is not one of "take"'),
        (lambda: None, "returned None"),
        (object, "cannot be written as JSON"),
        (lambda: "x" * 20_000_000, "20,000,002 bytes"),
        (lambda: json.loads("[" * 100 + "]" * 100), "nested"),
    ],
)
def test_a_failure_costs_its_own_match_alone(sdk, caplog, move, told):
    bad, *_ = start(sdk, 3, options={"size": 1})
    tally = sdk.run("nim", lambda match: move() if match.id == bad else ONE, matches=3)
    assert (tally.wins, tally.losses, tally.faults) == (2, 1, 1)
    assert sdk.match("nim", bad).result.reason == "resigned"
    assert told in caplog.text
    assert "pencilpit_client/" not in caplog.text


def test_a_bot_that_keeps_failing_is_stopped(sdk):
    start(sdk, 6)
    with pytest.raises(BotError, match="5 matches in a row"):
        sdk.run("nim", lambda match: None)


def test_a_failure_is_told_to_the_server_as_a_fault(sdk):
    (match,) = start(sdk, 1)
    sdk.run("nim", lambda match: None, matches=1)
    assert [each.fault for each in sdk.match("nim", match).result.forfeits] == [True]


def test_failures_are_not_in_a_row_across_a_match_that_the_opponent_resigns(sdk, ada):
    def play(match):
        if "house-random" in match.players:
            return None
        ada.post(f"/v1/games/nim/matches/{match.id}/resign")
        return ONE

    def start_next(_=None):
        if next(opponents):
            start(sdk, 1)
        else:
            match = sdk.create_match("nim", [sdk.name, ada.name])
            ada.post(f"/v1/games/nim/matches/{match.id}/join")

    opponents = itertools.cycle([True, True, True, False])
    start_next()
    with Client(sdk.url, sdk.token) as client:
        assert client.run("nim", play, matches=7, on_end=start_next).faults == 6


@pytest.mark.parametrize(
    ("noted", "kept"), [({"eval": 3}, "{'eval': 3}"), ("é\ud800" * 500, "é?" * 99 + "é…")], ids=len
)
def test_a_note_is_kept_with_its_move_and_is_never_a_fault(sdk, noted, kept):
    def play(match):
        if match.turn == 0:
            match.note = noted
        return ONE

    (match,) = start(sdk, 1, options={"size": 5})
    sdk.run("nim", play, matches=1)
    first, *rest = (each.note for each in sdk.record("nim", match).moves)
    assert (first, set(rest)) == (kept, {None})


def test_a_forfeit_with_no_opponent_is_a_loss(sdk):
    ended = sdk.resign("nim", *start(sdk, 1))
    solo = replace(ended, players=[sdk.name], result=replace(ended.result, payoffs=[0.0]))
    assert solo.outcome == "loss"
    assert replace(solo, result=Result("rules", [0.0])).outcome == "win"


def test_five_thousand_turns_can_be_held_at_once(server, sdk):
    count = 5000

    async def run():
        all_held = asyncio.Barrier(count)

        async def play(match):
            await all_held.wait()
            return ONE

        async def create(client, matches):
            for _ in range(matches):
                await client.create_match("nim", [sdk.name, "house-random"], options={"size": 1})

        async with AsyncClient(server.url, sdk.token) as client:
            await asyncio.gather(*(create(client, count // 50) for _ in range(50)))
            return await client.run("nim", play, matches=count)

    assert asyncio.run(run()).wins == count

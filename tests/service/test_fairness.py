import asyncio
from functools import wraps

import pytest

from pencilpit.service import fairness as module
from pencilpit.service.fairness import Fairness


def on_a_loop(test):
    @wraps(test)
    def run(*args, **keywords):
        asyncio.run(test(*args, **keywords))

    return run


class Room(Fairness):
    now = 1000.0

    def ask(self, who, count=1, writes=0, kind="player"):
        return [self.ticket(who, kind, writes) for _ in range(count)]

    def visit(self, who, **how):
        self.ask(who, **how)[0].give_back(0)


@pytest.fixture
def room(monkeypatch):
    room = Room()
    monkeypatch.setattr(module, "monotonic", lambda: room.now)
    monkeypatch.setattr(module, "thread_time", lambda: room.now)
    return room


def held(tickets):
    return sum(each.admitted is not None and not each.admitted.done() for each in tickets)


@pytest.mark.parametrize("writes", [0, 1])
@on_a_loop
async def test_a_lone_bot_is_never_held(room, writes):
    room.visit("at 192.0.2.1", kind="address", writes=1)  # It registers.
    room.visit("house-random", kind="house")
    for _ in range(3):
        assert held(room.ask("ada", 1000, writes)) == 0
        room.now += 1.5


@on_a_loop
async def test_opponents_are_not_held_though_one_sends_its_moves_in_batches(room):
    for _ in range(5):
        room.visit("bob", writes=256)
        singly = room.ask("ada", 256, writes=1)
        assert held(singly) == 0
        for ticket in singly:
            ticket.give_back(0)
        room.now += 0.6


@pytest.mark.parametrize("writes", [0, 1])
@on_a_loop
async def test_the_greedy_wait_for_a_bystander_and_are_all_served_in_order(room, writes):
    room.visit("bob")
    greedy = room.ask("ada", 100, writes)
    assert held(greedy) > 80
    assert held(room.ask("bob", 1, writes)) == 0
    for ticket in greedy:
        if ticket.admitted is not None:
            assert await asyncio.wait_for(ticket.wait(asyncio.Future), 30)
        ticket.give_back(0)


@on_a_loop
async def test_a_player_s_polls_do_not_hold_up_its_own_move(room):
    room.visit("bob")
    assert held(room.ask("ada", 100))
    assert not held(room.ask("ada", writes=1))


@on_a_loop
async def test_requests_that_wait_for_news_take_no_room(room):
    room.visit("bob")
    for _ in range(1000):
        (ticket,) = room.ask("ada")
        assert ticket.admitted is None
        ticket.step_aside()


@on_a_loop
async def test_a_bystander_is_made_way_for_while_it_waits_and_not_once_it_has_left(room):
    (waiting,) = room.ask("bob")
    waiting.step_aside()
    room.now += 50
    assert held(room.ask("ada", 100))
    waiting.give_back(0)
    room.now += 50
    assert not held(room.ask("cy", 100))


@on_a_loop
async def test_one_costly_read_after_another_is_spaced_out(room):
    room.visit("bob")
    for _ in range(2):
        (ticket,) = room.ask("ada")
        room.now += 0.02
        ticket.give_back(500_000)
    assert held(room.ask("ada"))


@on_a_loop
async def test_a_queued_read_is_dropped_when_its_client_leaves(room):
    room.visit("bob")
    closed = asyncio.Future()
    asyncio.get_running_loop().call_soon(closed.set_result, None)
    assert not await room.ask("ada", 100)[-1].wait(lambda: closed)


@on_a_loop
async def test_closing_lets_every_request_run(room):
    room.visit("bob")
    greedy = room.ask("ada", 100)
    room.close()
    assert held(greedy + room.ask("ada", 100)) == 0

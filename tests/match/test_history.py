"""Moves' names, and secrets that the rules reveal, as a list of moves shows them."""

from itertools import count

import msgspec
import pytest
from msgspec.structs import replace

from pencilpit.api.shapes.match import MovesQuery
from pencilpit.api.shapes.rendering import listed_moves
from pencilpit.game.plugin import Plugin
from pencilpit.match.forfeits import resign
from pencilpit.match.refusal import Refusal
from tests.game.games import SealedBids
from tests.match.tables import attempt, started

BIDS = Plugin(SealedBids)


def after(*bids, plugin=BIDS, match=None):
    match = match or started(plugin)
    for seat, coins in bids:
        match = attempt(plugin, match, seat, coins).apply(match, 0)
    return match


def listed(match, viewer, field="move", plugin=BIDS, **query):
    hide = match.ending is None
    page = listed_moves(plugin, match, viewer, MovesQuery(names=True, **query), hide)
    return [each.get(field) for each in msgspec.json.decode(msgspec.json.encode(page.items))]


def test_a_bid_is_listed_once_its_round_is_settled_and_the_same_bid_again_is_not():
    match = after((0, 3))
    assert [listed(match, viewer) for viewer in (0, 1, None)] == [[3], [None], [None]]
    match = after((1, 2), (0, 3), match=match)
    assert listed(match, 1) == listed(match, None) == [3, 2, None]
    assert listed(match, 1, cursor="2") == [None]


def test_a_name_is_shown_only_with_its_move_and_only_on_request():
    match = after((0, 3), (1, 2), (0, 1))
    assert listed(match, 0, "name") == ["3 for lot 1", "2 for lot 1", "1 for lot 2"]
    assert listed(match, 1, "name") == ["3 for lot 1", "2 for lot 1", None]
    assert not any(each.name for each in listed_moves(BIDS, match, 0, MovesQuery(), True).items)


def test_a_name_cannot_draw_on_the_movers_secrets():
    class Careless(SealedBids):
        def name_move(self, view, seat, move):
            return f"{move} against {view.bids}"

        def status(self, state):
            return super().status(replace(state, bids=(None, None)))

    plugin = Plugin(Careless)
    match = after((0, 3), (0, 1), plugin=plugin)
    assert listed(match, 0, "name", plugin)[1] == "1 against (None, None)"


def test_a_move_can_be_shown_to_some_and_not_to_others():
    class Watched(SealedBids):
        def is_revealed(self, state, seat, move, viewer):
            return viewer == 1

    plugin = Plugin(Watched)
    match = after((0, 3), plugin=plugin)
    assert [listed(match, viewer, plugin=plugin) for viewer in (1, None)] == [[3], [None]]


def test_an_older_or_another_copy_of_a_match_is_not_told_what_a_later_one_knew():
    assert listed(after((0, 3), (1, 2)), None) == [3, 2]
    assert listed(after((0, 3)), None) == [None]
    assert listed(after((1, 1), (0, 2), (1, 3)), None, "name")[:2] == ["1 for lot 1", "2 for lot 1"]


def test_each_move_is_named_once_however_often_the_list_is_read():
    calls = count()

    class Counted(SealedBids):
        def name_move(self, view, seat, move):
            return str(next(calls))

    plugin, match = Plugin(Counted), None
    for bid in [(0, 1), (1, 1), (0, 2), (1, 2)]:
        match = after(bid, plugin=plugin, match=match)
        names = listed(match, bid[0], "name", plugin)
    assert names == ["0", "1", "2", "3"]


def test_a_replay_tells_when_a_seat_saw_each_secret():
    match = after((0, 3), (1, 2), (1, 1), (0, 1), (0, 2))
    with pytest.raises(Refusal, match="is over"):
        listed(match, 1, seat=0)
    ended = resign(match, "bob", 0)
    assert listed(ended, None) == [3, 2, 1, 1, 2]
    assert listed(ended, None, "hidden_until", seat=1) == [2, None, None, 4, 6]
    with pytest.raises(Refusal, match="The seats are 0 to 1"):
        listed(ended, None, seat=2)


def test_a_game_that_fails_here_keeps_its_secrets_and_its_list(caplog):
    class Failing(SealedBids):
        def is_revealed(self, state, seat, move, viewer):
            raise ValueError("no")

        def name_move(self, view, seat, move):
            return 1 // (2 - move)

    plugin = Plugin(Failing)
    match = after((0, 1), (1, 2), plugin=plugin)
    assert listed(match, 1, plugin=plugin) == [None, 2]
    assert listed(match, 0, "name", plugin) == ["1", None]
    assert "The sealed-bids plugin failed to list match m: ValueError: no" in caplog.text

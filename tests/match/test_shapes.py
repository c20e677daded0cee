"""Teams, no-shows among many seats, and a player with several seats."""

import pytest
from msgspec.structs import replace

from pencilpit import Over
from pencilpit.game.plugin import Plugin
from pencilpit.match import forfeits, seating
from pencilpit.match.layout import SeatLayout, layout_of
from pencilpit.match.model import Pairing
from pencilpit.match.refusal import Refusal
from pencilpit.match.replay import at_end
from tests.match.tables import attempt, invited, nobody_was_there, started
from tests.outside.auction import Auction
from tests.outside.hilo import Hilo
from tests.outside.tug import Tug

AUCTION, HILO, TUG = Plugin(Auction), Plugin(Hilo), Plugin(Tug)


def outcomes(match):
    return "".join(match.outcome(seat)[0] for seat in range(len(match.players)))


def on_a_ladder(match):
    pairing = Pairing("main", ("v",) * len(match.players), 0)
    return replace(match, setup=replace(match.setup, pairing=pairing))


def bid(match, seat, coins, now=0):
    return attempt(AUCTION, match, seat, {"type": "bid", "coins": coins}).apply(match, now)


def house_bid(match, turn, coins):
    sent = attempt(AUCTION, match, 0, {"type": "bid", "coins": coins}, turn)
    return replace(sent, player="house").apply(match, 0)


def with_the_house():
    players = ("ada", "house", "house", "house")
    return seating.start_if_ready(invited(AUCTION, players, (True,) * 4), AUCTION, 0)


def test_both_partners_win_and_level_teams_draw():
    seen = set()
    for seed in range(40):
        match = started(TUG, 4, seed=bytes([seed]) * 16)
        while match.ending is None:
            pull = attempt(TUG, match, match.to_move[0], {"type": "pull", "strength": 1})
            match = pull.apply(match, 0)
        seen.add((match.ending.payoffs[0], outcomes(match)))
    assert seen == {(1, "wlwl"), (0, "dddd"), (-1, "lwlw")}


def test_a_resigners_partners_are_not_paid():
    match = forfeits.resign(started(TUG, 6), "dee", 0)
    assert (match.ending.payoffs, outcomes(match)) == ((1, -1) * 3, "wlwlwl")


@pytest.mark.parametrize(("late", "payoffs"), [([0, 2], (-1, 1, -1, 1)), ([0, 1], (0, 0, 0, 0))])
def test_seats_that_are_late_together_take_their_partners_with_them(late, payoffs):
    assert forfeits.time_out(started(TUG, 4), late, 1000).ending.payoffs == payoffs


def test_a_default_forfeit_does_not_pay_a_seat_that_left_earlier():
    class RulesOnlyTheFirst(Auction):
        def forfeit(self, state, seat):
            return None if state.gone else super().forfeit(state, seat)

    match = forfeits.resign(started(Plugin(RulesOnlyTheFirst), 4), "ada", 0)
    assert forfeits.resign(match, "cyd", 0).ending.payoffs == (-1, 1, -1, 1)


def test_a_games_own_forfeit_is_left_as_it_is():
    class Lenient(Tug):
        def forfeit(self, state, seat):
            return Over(-2, 1, 0, 1)

    assert forfeits.resign(started(Plugin(Lenient), 4), "ada", 0).ending.payoffs == (-2, 1, 0, 1)


def test_on_a_ladder_the_others_play_on_past_a_no_show():
    match = on_a_ladder(started(AUCTION, 4, options={"lots": 2}))
    match = forfeits.expire(bid(bid(match, 0, 3), 1, 1), 1000, lambda match, seat: seat == 2)
    assert [(each.seat, each.reason) for each in match.forfeits] == [(2, "timeout"), (3, "no_show")]
    match = bid(bid(match, 0, 1, 1000), 1, 0, 1000)
    assert (match.status, match.ending.reason, outcomes(match)) == ("finished", "rules", "wlll")
    assert match.ending.payoffs[1:] == (0, -1, -1)
    assert at_end(match, AUCTION).ending == match.ending


def test_where_the_others_cannot_play_on_a_no_show_loses_on_time():
    match = forfeits.expire(on_a_ladder(started(TUG, 4)), 1000, nobody_was_there)
    assert (match.ending.reason, outcomes(match)) == ("timeout", "lwlw")
    assert at_end(match, TUG).ending == match.ending


@pytest.mark.parametrize(
    "match",
    [on_a_ladder(started(HILO, 2)), started(HILO, 3), on_a_ladder(started(AUCTION, 4))],
    ids=["two seats", "off a ladder", "nobody came"],
)
def test_a_no_show_aborts_other_matches(match):
    match = forfeits.expire(match, 1000, nobody_was_there)
    assert (match.status, match.ending.reason) == ("aborted", "no_show")


def test_a_player_with_several_seats_has_their_turns_one_by_one():
    match, turns = with_the_house(), []
    while (seat := match.seat_of("house")) in match.to_move:
        turns.append(match.turn_of(seat))
        match = house_bid(match, turns[-1], coins=seat)
        assert house_bid(match, turns[-1], coins=seat) is match
    assert match.position.state.bids == (None, 1, 2, 3)
    with pytest.raises(Refusal, match="You played"):
        house_bid(match, turns[0], coins=2)


def test_a_move_for_one_seat_never_lands_in_another():
    match = with_the_house()
    late = match.turn_of(1)
    for turn in (late, match.turn_of(0)):
        with pytest.raises(Refusal) as refusal:
            house_bid(forfeits.forfeit(match, [1], "timeout", 0), turn, 5)
        assert refusal.value.code == "not_your_turn"


def test_a_player_resigns_all_of_its_seats_and_twice_is_harmless():
    match = forfeits.resign(with_the_house(), "house", 0)
    assert match.ending.payoffs == (0, -1, -1, -1)
    assert forfeits.resign(match, "house", 0) is match


def test_a_layout_that_cannot_be_used_is_logged_and_left_out(caplog):
    class Muddled(Tug):
        def seat_teams(self, seats):
            return {"red": [0, 2]}

    assert layout_of(Plugin(Muddled), b"{}", 4) == SeatLayout(4)
    assert "seat_teams(4) gave {'red': [0, 2]}" in caplog.text


def test_options_of_an_earlier_version_are_not_blamed_on_the_plugin(caplog):
    assert layout_of(AUCTION, b'{"lots": 50}', 4) == SeatLayout(4)
    assert not caplog.text

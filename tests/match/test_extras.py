"""What `board` and `forfeit` get if they ask for it."""

import msgspec
import pytest

from pencilpit import Over, Text
from pencilpit.game.plugin import Plugin, PluginError
from pencilpit.match import seating
from pencilpit.match.boards import board_in
from pencilpit.match.forfeits import resign
from pencilpit.match.refusal import Refusal
from pencilpit.match.replay import at_end
from tests.game.games import Race, SealedBids, Word
from tests.match.tables import attempt, invited, started


def first_line(plugin, match, seat, *picks):
    board = board_in(plugin, match, match.position.view(seat), seat, picks)
    return msgspec.json.decode(board)[0]["text"]


def test_picks_preview_a_move_and_must_each_have_been_offered():
    plugin = Plugin(Word)
    match = started(plugin, seats=1)
    assert first_line(plugin, match, 0, "F", "A") == "ada spells FA…"
    for picks, last in ((["F", "Z"], "Z"), (list("FACE"), "E")):
        with pytest.raises(Refusal, match=f"does not offer the pick .{last}. there"):
            first_line(plugin, match, 0, *picks)
    with pytest.raises(Refusal, match="only to a seat that is to move"):
        first_line(plugin, match, None, "F")


def test_a_board_can_tell_a_house_bots_seats_apart():
    class Named(Race):
        def board(self, view, seat, names):
            return [Text(", ".join(names))]

    plugin, players = Plugin(Named), ("house-random", "ada", "house-random")
    match = seating.start_if_ready(invited(plugin, players, (True,) * 3), plugin, 0)
    assert first_line(plugin, match, None) == "house-random 0, ada, house-random 2"


def test_a_boards_chance_is_its_seats_own_and_lasts_a_turn():
    class Lucky(SealedBids):
        def board(self, view, seat, rng):
            return [Text(str(rng.random()))]

    plugin = Plugin(Lucky)
    match = started(plugin)
    later = attempt(plugin, match, 0, 1).apply(match, 0)
    other = started(plugin, seed=b"another")
    assert first_line(plugin, match, 1) == first_line(plugin, later, 1)
    seen = [(match, 0), (match, 1), (match, None), (later, 0), (other, 0)]
    assert len({first_line(plugin, *each) for each in seen}) == len(seen)


def test_a_forfeit_draws_from_the_seed_and_so_replays():
    class ByLot(Race):
        def forfeit(self, state, seat, rng):
            return Over(-1, rng.getrandbits(32))

    plugin = Plugin(ByLot)
    ended = [resign(started(plugin, seed=seed), "ada", 0) for seed in (bytes(16), b"another")]
    assert ended[0].ending.payoffs == (-1, 2521648178), "stored records replay through it"
    assert ended[0].ending.payoffs != ended[1].ending.payoffs
    assert [at_end(match, plugin).ending for match in ended] == [match.ending for match in ended]


def test_a_released_forfeit_with_an_optional_rng_of_its_own_gets_none():
    class Released(Race):
        def forfeit(self, state, seat, rng=None):
            return Over(-1, 2) if rng is None else super().forfeit(state, seat)

    assert resign(started(Plugin(Released)), "ada", 0).ending.payoffs == (-1, 2)


def test_a_parameter_that_the_server_does_not_give_is_refused_with_those_it_does():
    class Unknown(Race):
        def board(self, view, seat, players):
            return []

    with pytest.raises(PluginError, match="which may also take names, picks, rng"):
        Plugin(Unknown)

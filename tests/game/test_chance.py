from pencilpit.game.chance import Chance

PINNED = 0x94885C7C3B3F4843


def test_chance_is_fixed_for_good_by_the_seed_and_the_step():
    assert Chance(bytes(16), 1).getrandbits(64) == PINNED
    assert Chance(bytes(16), 2).getrandbits(64) != PINNED
    assert Chance(b"\1" * 16, 1).getrandbits(64) != PINNED


def test_chance_is_even():
    rolls = [Chance(bytes(16), step).randrange(6) for step in range(6000)]
    assert all(900 < rolls.count(face) < 1100 for face in range(6))

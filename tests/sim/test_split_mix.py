from collections import Counter

from pencilpit.sim.split_mix import SplitMix


def test_it_gives_the_known_outputs_of_splitmix64():
    rng = SplitMix(0)
    assert [rng.getrandbits(64) for _ in range(2)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_a_draw_has_as_many_bits_as_are_asked_for():
    for bits in (0, 1, 63, 64, 65, 200):
        assert max(SplitMix(n).getrandbits(bits).bit_length() for n in range(40)) == bits


def test_the_first_draws_of_neighbouring_states_are_even():
    for draw in (lambda rng: rng.choice("abcdef"), lambda rng: rng.randrange(6)):
        counts = Counter(draw(SplitMix(state)) for state in range(6000))
        assert len(counts) == 6
        assert all(900 < count < 1100 for count in counts.values())

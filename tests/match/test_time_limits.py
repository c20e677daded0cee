from pencilpit.match.time_limits import LEAST_SECONDS, Place, TimeLimits


def playing(match):
    return Place("nim", str(match), "play")


def loop_in(limits, matches):
    """The time that they take, one after another."""
    now = 0
    for match in range(matches):
        now += limits.of(playing(match), now)
        limits.note_stop(playing(match), now)
    return now


def test_a_thousand_loops_take_little_more_than_the_least_limit_each():
    assert loop_in(TimeLimits(2), 1000) < 3 + 1000 * LEAST_SECONDS


def test_other_games_and_other_calls_keep_the_whole_limit():
    now = loop_in(limits := TimeLimits(2), 10)
    assert limits.of(Place("ghost", "a", "play"), now) == 2
    assert limits.of(Place("nim", "a", "view"), now) == 2


def test_a_call_that_is_slow_but_sound_keeps_the_time_that_it_needs():
    limits = TimeLimits(2)
    limits.note_return(playing("sound"), 0.3, 0)
    assert limits.of(playing("sound"), loop_in(limits, 10)) == 0.6


def test_the_whole_limit_is_regained_within_a_minute():
    now = loop_in(limits := TimeLimits(2), 10)
    assert limits.of(playing("next"), now + 60) == 2


def test_a_match_that_is_tried_again_is_stopped_at_once_and_counts_once():
    limits = TimeLimits(2)
    for _ in range(3):
        limits.note_stop(playing("a"), 0)
    assert (limits.of(playing("a"), 0), limits.of(playing("b"), 0)) == (LEAST_SECONDS, 0.5)

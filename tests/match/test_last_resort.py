"""The last resort for a rule that keeps every tick away is armed whenever its limit is in force."""

import signal

from pencilpit.match.guard import rule_time_limit


class Recorder:
    seconds = 0

    def expect_tick(self, seconds):
        self.seconds = seconds


def test_it_is_armed_before_the_first_tick_and_again_after_an_inner_limit():
    last_resort = Recorder()
    unblocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    with rule_time_limit(1, last_resort=last_resort):
        at_first = last_resort.seconds
        with rule_time_limit(3):
            within = last_resort.seconds
        afterwards = last_resort.seconds
        signal.pthread_sigmask(signal.SIG_SETMASK, unblocked)
    assert (at_first, within, afterwards) == (2, 0, 2)

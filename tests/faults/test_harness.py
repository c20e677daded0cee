"""A short run of the fault harness. `make faults` is the long one."""

from random import Random

from tests.faults.harness import faults
from tests.faults.harness.checker import check
from tests.faults.harness.rig import rig_up
from tests.faults.harness.run import Blow, Run
from tests.servers import PATIENCE

SEED = 7
MOVE_MS = PATIENCE * 1000
"""No load runs this clock out. What an outage takes from it is checked move by move."""
LONG_ENOUGH_TO_SHOW_ON_A_CLOCK = 1.5


def test_bots_play_through_faults_and_nothing_is_lost(tmp_path):
    outages = [faults.kill_both_servers, faults.kill_redis, faults.pause_redis, faults.fill_redis]
    others = [faults.kill_a_server, faults.pause_a_server, faults.demote_the_primary]
    others += [faults.cut_replies_to_bots, faults.cut_replies_from_redis]
    others += [faults.cut_subscriptions, faults.flush_scripts, faults.loop_a_rule]
    blows = [Blow(each, LONG_ENOUGH_TO_SHOW_ON_A_CLOCK) for each in outages]
    blows += [Blow(each, 0.5) for each in others]
    Random(SEED).shuffle(blows)
    with rig_up(tmp_path) as rig:
        history = Run(rig, SEED, MOVE_MS, blitz=False).through(blows)

    assert check(history) == {}
    assert len(history.faults) == len(blows)
    outcomes = {each.outcome for each in history.requests if each.kind == "move"}
    assert outcomes == {"done", "refused", "unknown"}
    assert {record["ladder"] for record in history.records.values()} == {None, "steady", "swiss"}


def test_with_persistence_off_the_checker_finds_moves_lost(tmp_path):
    with rig_up(tmp_path, persistence=False) as rig:
        history = Run(rig, SEED, MOVE_MS, blitz=False).through([Blow(faults.kill_redis, 0)])
    assert "every_done_move_is_there" in check(history)

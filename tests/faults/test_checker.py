"""Each of the checker's rules fires on the damage that it is there for, and no other rule does."""

import pytest

from tests.faults.harness.checker import RULES, check
from tests.faults.harness.history import Fault, Flood, History, Loop, Request, Told
from tests.faults.harness.report import Report

PLAYERS = ["ada", "bob"]


def record(match, ladder, moves, forfeits):
    return {
        "id": match,
        "game": "nim",
        "ladder": ladder,
        "status": "finished",
        "players": PLAYERS,
        "clock": {"move_ms": 5000, "bank_ms": 0},
        "moves": [{"seat": n % 2, "move": move, "ms": 100} for n, move in enumerate(moves)],
        "result": {"reason": "rules", "payoffs": [1, -1], "forfeits": forfeits},
    }


def row(player, wins, losses):
    counts = {"matches": 1, "wins": wins, "draws": 0, "losses": losses}
    return {"player": player, "timeouts": 0, "no_shows": 0, **counts}


def move(player, turn, move, outcome="done", code="", **times):
    about = {"match": "rated", "turn": turn, "move": move}
    return Request(kind="move", player=player, outcome=outcome, code=code, **about, **times)


@pytest.fixture
def history():
    """A ladder match played through an outage of four seconds, and a casual one resigned."""
    rated = record("rated", "main", "abc", [])
    casual = record("casual", None, "", [{"seat": 1, "reason": "resigned"}])
    progress = {"game": "nim", "name": "main", "started": 1, "ended": 1, "aborted": 0}
    rounds = [{"number": 1, "pairings": [{"players": PLAYERS, "matches": ["rated"]}]}]
    table = {"rows": [{"player": "ada", "points": 1}, {"player": "bob", "points": 0}]}
    progress |= {"groups": 1, "drawn": rounds, "table": table}
    return History(
        requests=[
            move("ada", 0, "a", sent=0, answered=0.1),
            move("bob", 0, "b", "unknown", "no_reply"),
            move("bob", 0, "x", "unknown", "unavailable"),
            move("bob", 0, "y", "refused", "turn_already_played"),
            move("ada", 1, "c", sent=5, answered=5.1),
            Request(kind="create", player="ada", outcome="done", match="casual"),
            Request(kind="resign", player="bob", outcome="done", match="casual"),
        ],
        told=[Told(player, "rated", dict(rated["result"]), as_news=True) for player in PLAYERS],
        faults=[Fault("kill_redis", 1, 5, ["nim"])],
        loops=[Loop("looped", "spin in play", 2.1, ["game_error"], logged=True)],
        floods=[Flood(0.002, 0.008, 0.3, refused=0)],
        records={"rated": rated, "casual": casual},
        ladders=[progress | {"standings": [row("ada", 1, 0), row("bob", 0, 1)]}],
    )


def moves(history):
    return history.records["rated"]["moves"]


def forfeits(history):
    return history.records["casual"]["result"]["forfeits"]


DAMAGE = {
    "every_done_move_is_there": [
        lambda h: moves(h).pop(),
        lambda h: h.requests.append(move("bob", 0, "x")),
    ],
    "no_refused_move_is_there": [lambda h: moves(h)[1].update(move="y")],
    "no_move_is_there_twice": [lambda h: moves(h).append(moves(h)[1])],
    "every_match_is_made_once": [
        lambda h: h.records.pop("casual"),
        lambda h: h.records.update(twin=record("twin", None, "", [])),
    ],
    "resignations_are_as_answered": [
        lambda h: forfeits(h).clear(),
        lambda h: forfeits(h).append({"seat": 0, "reason": "resigned"}),
    ],
    "no_result_changes": [lambda h: h.told[0].result.update(payoffs=[0, 0])],
    "every_ladder_result_is_news_once": [
        lambda h: h.told.pop(),
        lambda h: h.told.append(h.told[0]),
    ],
    "every_result_is_counted_once": [
        lambda h: h.ladders[0]["standings"][0].update(wins=2),
        lambda h: h.ladders[0]["standings"].pop(),
        lambda h: h.ladders[0].update(started=2),
    ],
    "no_round_is_lost_or_played_twice": [
        lambda h: h.ladders[0]["drawn"].clear(),
        lambda h: h.ladders[0]["drawn"].append(h.ladders[0]["drawn"][0]),
        lambda h: h.ladders[0]["drawn"].append({"number": 2, "pairings": []}),
        lambda h: h.ladders[0]["table"]["rows"][0].update(points=2),
    ],
    "no_match_is_stuck": [lambda h: h.unfinished.append("stuck")],
    "nobody_loses_on_time": [
        lambda h: forfeits(h).append({"seat": 0, "reason": "timeout"}),
        lambda h: forfeits(h).append({"seat": 0, "reason": "no_show"}),
    ],
    "no_clock_runs_in_an_outage": [lambda h: moves(h)[2].update(ms=4000)],
    "a_looping_rule_costs_its_own_match_alone": [
        lambda h: h.loops[0].reasons.append(None),
        lambda h: setattr(h.loops[0], "seconds", 15),
        lambda h: setattr(h.loops[0], "logged", False),
        lambda h: h.records["casual"]["result"].update(reason="game_error"),
    ],
    "the_greedy_wait_and_others_do_not": [
        lambda h: setattr(h.floods[0], "bystander_during", 0.275),
        lambda h: setattr(h.floods[0], "refused", 1),
    ],
    "play_resumes_after_every_fault": [lambda h: h.faults.append(Fault("cut", 6, 6, [], None))],
    "nothing_fails_in_another_way": [
        lambda h: h.requests.append(move("bob", 0, "z", "unknown", "internal_error")),
        lambda h: h.requests.append(move("bob", 0, "z", "refused", "not_your_turn")),
        lambda h: setattr(h, "tracebacks", 1),
    ],
}


def test_a_sound_history_breaks_no_rule(history):
    assert check(history) == {}


@pytest.mark.parametrize(
    ("rule", "damage"), [(rule.__name__, each) for rule in RULES for each in DAMAGE[rule.__name__]]
)
def test_damage_breaks_its_own_rule_alone(history, rule, damage):
    damage(history)
    assert list(check(history)) == [rule]


def test_a_clock_may_run_while_one_server_is_left(history):
    moves(history)[2]["ms"] = 4000
    history.faults = [Fault("kill_a_server", 1, 5, [])]
    assert check(history) == {}


def test_the_report_of_several_rigs_has_the_faults_and_breaches_of_all(history):
    total = Report()
    for stuck in ([], ["one"], ["two", "three"]):
        history.unfinished = stuck
        total.add(Report.of(history))
    assert len(total.faults) == 3
    assert {"   3 breaches: no match is stuck", "6 endings: 6 rules"} <= set(total.lines())

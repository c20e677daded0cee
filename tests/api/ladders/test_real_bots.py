"""Openings, repeats, faults and aborts, as a server hosts them. tests/ladder has their rules."""

from tests.api.ladders.bots import NIM, Ladder, erratic, fixed, ok, perfect, refused
from tests.api.ladders.test_duels import DUELS, fight, propose
from tests.servers import eventually, unique

TAKE = [{"type": "take", "count": count} for count in range(4)]


def move(player, match, count):
    body = {"turn": match["turn"], "move": TAKE[count]}
    return ok(player.post(f"{NIM}/matches/{match['id']}/moves", json=body))


def begin(ladder, ada, bob, matches):
    for player in (ada, bob):
        ladder.enter(player, concurrency=matches)
        ladder.ask(player)
    eventually(lambda: ladder.get()["running"] == matches)
    return [sorted(ladder.ask(each), key=lambda match: match["pair"]) for each in (ada, bob)]


def test_a_duel_of_fixed_bots_stops_early_and_says_why(ada, bob):
    duel = fight((ada, perfect), (bob, fixed), concurrency=8)
    assert (duel["verdict"], duel["undecided_by"], duel["distinct"]) == ("undecided", "repeats", 2)
    assert duel["wins"] == duel["ended"] < 100
    assert duel["low"] < 0 < duel["high"]
    assert "only 2 distinct games" in duel["advice"] and "--openings" in duel["advice"]
    best, worst = Ladder(ada, duel["ladder"]).standings().values()
    assert best["distinct"] == 2 and best["low"] < worst["high"]


def test_distinct_is_the_number_of_different_games_in_the_records(ada, bob):
    ladder = Ladder.open(ada, size=7, max_matches=81)
    ladder.play_out((ada, erratic), (bob, erratic))
    games = {tuple(each["move"]["count"] for each in r["moves"]) for r in ladder.records()}
    assert [row["distinct"] for row in ladder.standings().values()] == [len(games)] * 2


def test_a_pair_starts_from_its_opening_which_the_record_marks(ada, bob):
    ladder = Ladder.open(ada, size=9, openings=[[TAKE[1], TAKE[2], TAKE[3]]], max_matches=2)
    assert (ladder.get()["openings"], ladder.get()["book_size"]) == (0, 1)
    (match,), _ = begin(ladder, ada, bob, 2)
    assert (match["step"], match["turn"], match["seat"], match["view"]["left"]) == (3, 0, 1, 3)
    assert move(ada, match, 3) == move(ada, match, 3)
    record = ok(ada.get(f"{NIM}/matches/{match['id']}/record"))
    assert [each.get("opening", False) for each in record["moves"]] == [True] * 3 + [False]


def test_a_second_half_that_starts_later_has_the_same_random_opening(ada, bob):
    ladder = Ladder.open(ada, size=21, openings=3, max_matches=8)
    ladder.play_out((ada, perfect), (bob, perfect), concurrency=1)
    opened = {(r["pair"], *(m["move"]["count"] for m in r["moves"][:3])) for r in ladder.records()}
    assert sorted(pair for pair, *_ in opened) == [0, 1, 2, 3]


def test_a_bad_opening_is_refused_and_makes_nothing(ada, bob):
    name = unique("unmade")
    body = {"name": name, "openings": [[TAKE[1]], [TAKE[0]]]}
    assert "Opening 2" in refused(ada.post(f"{NIM}/ladders", json=body), 422, "invalid_setup")
    refused(ada.get(f"{NIM}/ladders/{name}"), 404, "not_found")
    body = {"players": [ada.name, bob.name], "openings": 2}
    assert "secrets" in refused(
        ada.post("/v1/games/pitfall/duels", json=body), 422, "invalid_setup"
    )


def test_standings_count_faults_apart_from_resignations(ada, bob):
    ladder = Ladder.open(ada, max_matches=6)
    matches, _ = begin(ladder, ada, bob, 6)
    for match, fault in zip(matches, (True, True, False), strict=True):
        ok(ada.post(f"{NIM}/matches/{match['id']}/resign", params={"fault": fault}))
    row = ladder.standings()[ada.name]
    assert (row["losses"], row["faults"], row["resignations"], row["timeouts"]) == (3, 2, 1, 0)


def test_an_abort_drops_unfinished_pairs_whole_from_standings_records_and_lists(twins):
    ada, bob = (server.player() for server in twins)
    ladder = Ladder.open(ada, max_matches=6)
    hers, his = begin(ladder, ada, bob, 6)
    for player, match in ((ada, hers[0]), (bob, his[0]), (ada, hers[1])):
        move(player, match, 3)
    assert ladder.standings()[ada.name]["wins"] == 2
    refused(bob.post(f"{ladder.path}/abort"), 403, "not_a_player")

    ended = ok(ada.post(f"{ladder.path}/abort"))
    assert ended == ok(ada.post(f"{ladder.path}/abort"))
    assert (ended["status"], ended["ended"], ended["aborted"]) == ("finished", 6, 4)
    assert ended["aborted_by_owner"]
    for row in Ladder(bob, ladder.name).standings().values():
        assert (row["wins"], row["losses"], row["distinct"], row["rating"]) == (1, 1, 1, 1500)
    records = [(r["pair"], r["result"]["reason"], r["rated"]) for r in ladder.records()]
    assert sorted(records) == sorted(
        [(0, "rules", True), *((n, "aborted", False) for n in (1, 2))] * 2
    )
    assert [each["id"] for each in ladder.matches(outcome="win")] == [hers[0]["id"]]
    assert len(ok(bob.get(f"{NIM}/matches/{hers[1]['id']}/record"))["moves"]) == 1


def test_an_aborted_duel_has_no_verdict_and_its_figures_are_of_whole_pairs(ada, bob):
    duel = propose(ada, [ada.name, bob.name], concurrency=4)
    path, ladder = f"{DUELS}/{duel['id']}", Ladder(ada, duel["ladder"])
    ok(bob.post(f"{path}/accept"))
    hers, his = begin(ladder, ada, bob, 4)
    for player, match in ((ada, hers[0]), (ada, hers[1]), (bob, his[1])):
        move(player, match, 3)
    duel = ok(ada.post(f"{path}/abort"))
    assert (duel["status"], duel["verdict"], duel["running"]) == ("called_off", None, 0)
    assert (duel["pairs"], duel["wins"], duel["losses"]) == (1, 1, 1)
    assert duel["aborted"] == duel["ended"] - 2
    listed = {"player": ada.name, "status": "called_off"}
    assert ok(bob.get(DUELS, params=listed))["items"] == [duel]


def test_a_paused_entry_starts_nothing_and_keeps_what_it_owes(ada, bob):
    ladder = Ladder.open(ada)
    hers, his = begin(ladder, ada, bob, 1)
    entry = ladder.enter(ada, concurrency=0)
    assert (entry["paused"], entry["concurrency"]) == (True, 1)
    move(ada, hers[0], 3) if hers else move(bob, his[0], 3)
    assert ladder.get(wait=0.3, after=1)["started"] == 1
    ladder.enter(ada, concurrency=1)
    (second,) = eventually(lambda: ladder.ask(bob if hers else ada, wait=1))
    assert second["pair"] == 0


def test_a_finished_duel_is_tidied_and_still_listed_under_its_status(twins, redis):
    ada, bob = twins[0].player(), twins[0].player()
    duel = fight((ada, erratic), (bob, erratic), max_matches=4)

    def kinds():
        return {key.split(b":")[5] for key in redis.scan_iter(f"*:ladder:{duel['ladder']}:*")}

    eventually(lambda: not kinds() & {b"games", b"starts", b"groups"})
    for status, found in (("finished", [duel]), ("playing", []), (None, [duel])):
        query = {"player": bob.name} | ({"status": status} if status else {})
        assert ok(ada.get(DUELS, params=query))["items"] == found

from collections import Counter, defaultdict

import pytest

from tests.api.ladders.bots import NIM, Ladder, erratic, hopeless, ok, perfect
from tests.ladder.simulation import Results, fit


@pytest.fixture(scope="module")
def played(twins):
    """A finished ladder of four bots, two on each of two servers that both pair them."""
    players = [server.player() for server in twins * 2]
    ladder = Ladder.open(players[0], size=6, players=[p.name for p in players], max_matches=121)
    for player, concurrency in zip(players, (1, 3, 8, 8), strict=True):
        ladder.enter(player, version="v+1", concurrency=concurrency)
    with ladder.playing(*zip(players, (perfect, erratic, erratic, hopeless), strict=True)):
        ladder.finished()
    return ladder


def test_with_two_servers_each_result_is_counted_once(played):
    records = played.records()
    assert len({record["id"] for record in records}) == played.get()["ended"] == 121
    outcomes = Counter(
        each
        for record in records
        for each in zip(record["players"], record["result"]["payoffs"], strict=True)
    )
    for player, row in played.standings().items():
        wins, losses = outcomes[player, 1], outcomes[player, -1]
        assert (row["wins"], row["draws"], row["losses"]) == (wins, 0, losses)
        assert row["mean_payoff"] == pytest.approx((wins - losses) / row["matches"])
        assert row["mean_move_ms"] >= 0


def test_the_standings_are_the_fit_of_the_exported_records(played):
    rows = played.standings()
    names, pairs, results = list(rows), defaultdict(list), Results()
    for record in played.records():
        seats = zip(map(names.index, record["players"]), record["result"]["payoffs"], strict=True)
        (a, payoff), (b, _) = sorted(seats)
        pairs[record["pair"], a, b].append(payoff)
    for (_, a, b), payoffs in pairs.items():
        results.add(a, b, payoffs)
    rating, half_width = fit(4, results.tallies())
    assert [row["rating"] for row in rows.values()] == pytest.approx(rating, abs=0.1)
    assert [row["high"] for row in rows.values()] == pytest.approx(rating + half_width, abs=0.1)
    assert [row["rank"] for row in rows.values()] == [1, 2, 3, 4]
    assert sorted(rating.round(3), reverse=True) == list(rating.round(3))


def test_each_head_to_head_figure_leads_to_its_matches(played):
    meetings = played.get("/head-to-head")["items"]
    assert sum(each["matches"] for each in meetings) == 2 * 121
    for each in meetings:
        between = {key: each[key] for key in ("player", "version", "opponent", "opponent_version")}
        assert len(played.matches(outcome="loss", **between)) == each["losses"]
        assert played.get("/head-to-head", **between)["items"] == [each]


def test_head_to_head_pages_in_the_order_of_the_standings(played):
    names = list(played.standings())
    first = played.get("/head-to-head", limit=3)
    rest = played.get("/head-to-head", cursor=first["next"])
    places = [
        (names.index(each["player"]), names.index(each["opponent"]))
        for each in first["items"] + rest["items"]
    ]
    assert places == sorted(set(places))
    among_three = played.get("/head-to-head", top=3)["items"]
    assert len(among_three) == sum(max(place) < 3 for place in places)


def test_the_export_holds_whole_records_newest_first_and_can_be_narrowed(played):
    records = played.records()
    assert [each["id"] for each in records] == sorted((r["id"] for r in records), reverse=True)
    assert records[0] == ok(played.client.get(f"{NIM}/matches/{records[0]['id']}/record"))
    assert played.records(limit=110) == records[:110]
    name = played.client.name
    assert played.records(player=name.upper()) == [r for r in records if name in r["players"]]
    assert played.records(version="v+1") == records
    assert played.records(version="other") == []


def test_a_finished_ladder_leaves_nothing_running_or_owed(played, redis):
    left = {key.decode().split(":")[5] for key in redis.scan_iter(f"*:ladder:{played.name}:*")}
    assert "tallies" in left
    assert "groups" not in left

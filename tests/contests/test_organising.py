"""Who takes part in a ladder, and when, through the API."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.api.ladders.bots import NIM, Ladder, erratic, hopeless, ok, perfect, refused
from tests.servers import eventually, unique

TOMORROW = (datetime.now(UTC) + timedelta(days=1)).isoformat()


@pytest.fixture
def owner(server):
    return server.player("owner")


def soon(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def act(ladder, action, by=None, **body):
    return (by or ladder.client).post(f"{ladder.path}/{action}", json=body or None)


def enter(ladder, player, **entry):
    return player.put(f"{ladder.path}/entry", json=entry)


def codes(ladder):
    return {place["name"]: place["code"] for place in ladder.get("/roster")["places"]}


def sheet(ladder, name):
    reply = ladder.client.get(f"{ladder.path}/{name}.csv")
    assert reply.headers["content-type"] == "text/csv; charset=utf-8"
    assert reply.content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"), newline="")))


def test_a_place_goes_to_its_code_and_not_to_whoever_registers_its_name(server, owner, ada):
    squatter = server.player("pupil")
    ladder = Ladder.open(owner, roster=[squatter.name, "Zoë  Two"])
    own, other = codes(ladder).values()
    assert "takes a code" in refused(enter(ladder, squatter), 403, "not_a_player")
    assert "not a code" in refused(enter(ladder, squatter, code=squatter.name), 403, "not_a_player")
    ladder.enter(ada, version="v1", code=f" {own.upper().replace('-', ' ')}")
    ladder.enter(ada, version="v1", code=own)
    ladder.enter(ada, version="v2")
    assert ada.name in refused(enter(ladder, squatter, code=own), 403, "not_a_player")
    assert "has the place" in refused(enter(ladder, ada, code=other), 403, "not_a_player")
    assert ladder.standings()[ada.name]["roster_name"] == squatter.name
    assert ladder.get("/roster")["places"] == [
        {"name": squatter.name, "code": own, "player": ada.name, "version": "v2"},
        {"name": "Zoë Two", "code": other, "player": None, "version": None},
    ]
    refused(ada.get(f"{ladder.path}/roster"), 403, "not_a_player")
    assert own not in ada.get(ladder.path).text


def test_of_a_crowd_with_one_code_only_one_gets_the_place(server, owner):
    ladder, crowd = Ladder.open(owner, roster=["one"]), [server.player() for _ in range(8)]
    code = codes(ladder)["one"]
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda each: act(ladder, "join", each, code=code), crowd)
    assert sorted(reply.status_code for reply in replies) == [200] + [403] * 7


def test_opening_again_or_adding_names_keeps_the_codes(owner):
    ladder = Ladder.open(owner, roster=["one"], closes_at=TOMORROW)
    first = codes(ladder)
    ok(act(ladder, "roster", names=["ONE", "two"]))
    Ladder.open(owner, name=ladder.name, roster=["one"], closes_at=TOMORROW)
    assert list(codes(ladder)) == ["one", "two"] and codes(ladder)["one"] == first["one"]
    other = {"name": ladder.name, "options": {"size": 3}, "roster": ["x"], "closes_at": TOMORROW}
    refused(owner.post(f"{NIM}/ladders", json=other), 409, "name_taken")
    assert ladder.get()["roster_size"] == 2


def test_one_code_admits_anyone_or_with_a_roster_those_on_it(owner, ada, bob):
    for_all = Ladder.open(owner, code="cs-101")
    refused(enter(for_all, ada), 403, "not_a_player")
    assert all(for_all.enter(each, code="CS101")["entered"] for each in (ada, bob))
    listed = Ladder.open(owner, code="cs-101", roster=[ada.name.upper(), "not-yet-here"])
    listed.enter(ada, code="cs-101")
    assert "not on the roster" in refused(enter(listed, bob, code="cs-101"), 403, "not_a_player")


@pytest.mark.parametrize(
    ("terms", "why"),
    [
        ({"hidden": True}, "Nobody could join"),
        ({"code": "a - b"}, "at least 4"),
        ({"roster": ["a", "A "]}, "on the roster twice"),
        ({"roster": [" "]}, "blank"),
        ({"roster": ["a b"], "code": "abcd"}, "cannot be one"),
        ({"closes_at": "2020-01-01T00:00:00+01:00"}, "2019-12-31 23:00:00 UTC, which has passed"),
        ({"starts_at": TOMORROW, "closes_at": TOMORROW}, "not after its start"),
        ({"starts_at": "0001-01-01T00:00:00+05:00"}, "beyond the calendar"),
    ],
)
def test_terms_that_cannot_work_are_refused(owner, terms, why):
    reply = owner.post(f"{NIM}/ladders", json={"name": unique("ladder"), **terms})
    assert why in refused(reply, 422, "invalid_setup")


def test_a_new_version_replaces_a_players_one_entry(owner, ada):
    ladder = Ladder.open(owner, one_entry=True)

    def entered():
        return [each["version"] for each in ladder.entries(ada) if each["entered"]]

    for version in ("v1", "v2", "v1"):
        ladder.enter(ada, version=version)
        assert (
            entered() == [row["version"] for row in ladder.get("/standings")["items"]] == [version]
        )
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: ladder.enter(ada, version=f"r{n}"), range(8)))
    assert len(entered()) == len(sheet(ladder, "standings")) == 1


def test_play_starts_at_its_time(owner, ada, bob):
    ladder = Ladder.open(owner, starts_at=soon(2), max_matches=2)
    assert ladder.play_out((ada, erratic), (bob, erratic))["ended"] == 2
    starts_at = datetime.fromisoformat(ladder.get()["starts_at"])
    assert all(datetime.fromisoformat(r["created_at"]) >= starts_at for r in ladder.records())


def test_times_are_kept_through_a_restart(start_server, outside_plugins):
    server = start_server(env=outside_plugins)
    owner = server.player("owner")
    starting, closing = (Ladder.open(owner, **{t: soon(5)}) for t in ("starts_at", "closes_at"))
    server.kill()
    server.start()
    eventually(lambda: starting.get()["begun"])
    assert closing.finished()["closes_at"] < soon(1)
    refused(enter(closing, owner), 409, "ladder_closed")


def test_nothing_is_played_until_the_owner_starts_it_early(owner, ada, bob):
    ladder = Ladder.open(owner, starts_at=TOMORROW, max_matches=2)
    for player in (ada, bob):
        ladder.enter(player)
    with ladder.playing((ada, erratic), (bob, erratic)):
        eventually(lambda: all(row["active"] for row in ladder.standings().values()))
        held = ladder.get(wait=0.3)
        assert (held["begun"], held["started"]) == (False, 0)
        assert held["waiting_for"].startswith("its start, at 20")
        refused(act(ladder, "start", ada), 403, "not_a_player")
        assert ok(act(ladder, "start"))["begun"]
        assert ladder.finished()["ended"] == 2


@pytest.mark.parametrize("kind", ["players", "roster"])
def test_the_owner_can_start_without_the_absent(server, owner, ada, bob, kind):
    away = server.player("away").name
    ladder = Ladder.open(owner, max_matches=2, **{kind: [ada.name, bob.name, away]})
    for player in (ada, bob):
        ladder.enter(player, code=codes(ladder).get(player.name))
    with ladder.playing((ada, erratic), (bob, erratic)):
        eventually(lambda: ladder.get()["waiting_for"].startswith(f"{away} to enter"))
        ok(act(ladder, "start"))
        assert ladder.finished()["ended"] == 2


def test_a_tournament_begins_with_its_last_entry_and_takes_no_more(owner, ada, bob):
    ladder = Ladder.open(owner, format="round-robin", roster=["one", "two"])
    ladder.enter(ada, version="old", code=codes(ladder)["one"])
    ladder.enter(ada, version="new")
    assert "needs 1 more player" in refused(act(ladder, "start"), 422, "invalid_setup")
    assert "no own cap" in refused(enter(ladder, ada, max_matches=2), 422, "invalid_setup")
    assert ladder.get()["waiting_for"] == "two to enter, or its owner to start it"
    ladder.enter(bob, code=codes(ladder)["two"])
    eventually(lambda: ladder.get()["begun"])
    assert "your version new" in refused(enter(ladder, ada, version="old"), 409, "ladder_closed")
    assert "without you" in refused(enter(ladder, owner), 409, "ladder_closed")
    ok(ada.delete(f"{ladder.path}/entry"))
    assert ladder.enter(ada, version="new")["entered"]
    ok(act(ladder, "abort"))


def test_a_crowd_cannot_overfill_a_tournament(server, owner):
    ladder = Ladder.open(owner, format="round-robin", groups=10_000)
    crowd = [server.player() for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda each: enter(ladder, each), crowd))
    assert sorted(reply.status_code for reply in replies) == [200] * 3 + [409] * 5


def test_a_disqualified_entrys_results_leave_the_standings_and_come_back(server, owner, ada, bob):
    cheat, ladder = server.player("cheat"), Ladder.open(owner, max_matches=30)
    for player in (ada, bob, cheat):
        ladder.enter(player, max_matches=20, concurrency=2)
    with ladder.playing((ada, erratic), (bob, hopeless), (cheat, perfect)):
        eventually(lambda: ladder.get()["ended"] >= 20)
        ok(act(ladder, "close"))
        ladder.finished()
    before, records = ladder.standings(), ladder.records()
    honest = [each for each in records if cheat.name not in each["players"]]
    assert len(honest) < len(records)

    refused(act(ladder, "disqualify", ada, player=cheat.name), 403, "not_a_player")
    refused(act(ladder, "disqualify", player=owner.name), 404, "not_found")
    ok(act(ladder, "disqualify", player=cheat.name.upper()))
    after = ladder.standings()
    assert [(row["matches"], row["disqualified"]) for row in after.values()] == [
        *[(len(honest), False)] * 2,
        (0, True),
    ]
    assert cheat.name not in str(ladder.get("/head-to-head"))
    assert ladder.records() == records
    results = sheet(ladder, "results")
    assert [row["counted"] == "true" for row in results] == [each in honest for each in records]

    ok(act(ladder, "reinstate", player=cheat.name))
    assert ladder.standings() == before


def test_a_disqualified_player_is_not_paired_and_cannot_enter_afresh(owner, ada, bob):
    ladder = Ladder.open(owner, max_matches=2)
    for player in (ada, bob):
        ladder.enter(player)
    ok(act(ladder, "disqualify", player=bob.name, version="1"))
    for version in ("1", "2"):
        assert "disqualified" in refused(enter(ladder, bob, version=version), 403, "not_a_player")
    with ladder.playing((ada, erratic), (bob, erratic)):
        eventually(lambda: "disqualified" in str(ladder.get()["waiting_for"]))
        assert ladder.get()["started"] == 0
        ok(act(ladder, "reinstate", player=bob.name))
        assert ladder.finished()["ended"] == 2


def test_the_sheets_keep_names_as_text_and_agree_with_the_records(server, owner):
    names = {"1e5": "=HYPERLINK(A1)", "-007": "Zoë, Two"}
    players = [server.client(**ok(owner.post("/v1/players", json={"name": n}), 201)) for n in names]
    ladder = Ladder.open(owner, roster=list(names.values()), max_matches=202)
    for player, code in zip(players, codes(ladder).values(), strict=True):
        ok(act(ladder, "join", player, code=code))
    ladder.play_out((players[0], perfect), (players[1], hopeless), version="1.10", concurrency=101)
    columns = ("rank", "player", "roster_name", "version", "wins", "mean_payoff")
    assert [[row[name] for name in columns] for row in sheet(ladder, "standings")] == [
        ["1", "'1e5", "'=HYPERLINK(A1)", "'1.10", "202", "1.0"],
        ["2", "'-007", "Zoë, Two", "'1.10", "0", "-1.0"],
    ]
    for row, record in zip(sheet(ladder, "results"), ladder.records(), strict=True):
        assert row["match"].lstrip("'") == record["id"]
        assert [row["player_0"], row["player_1"]] == [f"'{name}" for name in record["players"]]
        assert [float(row["payoff_0"]), float(row["payoff_1"])] == record["result"]["payoffs"]

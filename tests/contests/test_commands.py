"""`pencilpit ladder`, as an organiser and the players type it."""

import csv
from datetime import UTC, datetime, timedelta

import pytest

from tests.api.ladders.bots import Ladder, hopeless, perfect
from tests.cli.conftest import author as author
from tests.servers import unique


@pytest.fixture
def run(author, server):
    author.env |= {"PENCILPIT_URL": server.url, "LOGNAME": unique("teacher"), "TZ": "UTC"}
    return lambda command, status=0: author.run(f"pencilpit {command}", status)


def rows(file):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def test_a_hidden_ladder_goes_from_a_roster_to_a_sheet(author, run, server):
    ladder, one, two = unique("class"), unique("one"), unique("two")
    author.write("\ufeffId;Name\r\n1;Zoë One\r\n2;Pupil Two\r\n".encode(), "class.csv")
    flags = "--roster class.csv --hidden --one-entry -n 4 --codes codes.csv --closes 'in 2 hours'"
    opened = run(f"ladder open {ladder} -g nim {flags}").stdout
    assert f"{server.url}/games/nim/ladders/{ladder}" in opened and "It closes on" in opened
    first, second = (row["code"] for row in rows(author.folder / "codes.csv"))
    assert first in opened
    assert "Late Comer" in run(f"ladder roster {ladder} --add 'Late Comer'").stdout

    bot = f"bot {author.write()} -g nim --ladder {ladder}"
    assert "join with --code" in run(f"{bot} --name {one}", 1).stderr
    assert server.public.get(f"/v1/players/{one}").status_code == 404
    early = author.start(f"pencilpit {bot} --name {one} --code {first}")
    early.says("It has not begun")
    early.ctrl_c()
    early.finish()
    bots = [author.start(f"pencilpit {bot} --name {n}") for n in (one, f"{two} --code {second}")]
    for each in bots:
        each.says("It has not begun")
    following = author.start(f"pencilpit ladder follow {ladder} --csv end.csv --results all.csv")
    following.says("waits for Late Comer to enter")
    assert run(f"ladder start {ladder}").stdout == f"{ladder} has begun, without Late Comer.\n"
    assert f"Zoë One ({one})" in following.finish().stdout
    assert {row["player"] for row in rows(author.folder / "end.csv")} == {one, two}
    assert len(rows(author.folder / "all.csv")) == 4
    for each in bots:
        each.finish()

    assert "did you mean Zoë One?" in run(f"ladder disqualify {ladder} 'Zoe One'", 1).stderr
    assert "Only the player who" in run(f"ladder disqualify {ladder} {one} --name {two}", 1).stderr
    run(f"ladder disqualify {ladder} 'zoë one'")
    assert f"({one}) (disqualified)" in run(f"ladder standings {ladder} --name {two}").stdout
    run(f"ladder reinstate {ladder} {one}")
    run(f"admin disable {two} --data {server.data}")
    shown = run(f"ladder standings {ladder} --json").json["standings"]
    marks = {row["player"]: (row["disqualified"], row["disabled"]) for row in shown}
    assert marks == {one: (False, False), two: (False, True)}
    token = run(f"token {one}").stdout.strip()
    assert server.client(token=token).get("/v1/me").json()["name"] == one


@pytest.mark.parametrize(("command", "end"), [("close", "is finished"), ("abort", "was aborted")])
def test_its_owner_ends_it(author, run, server, command, end):
    ladder = unique("lab")
    opened = run(f"ladder open {ladder} -g nim --hidden --starts 'in 1 day' --json").json
    starts_in = datetime.fromisoformat(opened["ladder"]["starts_at"]) - datetime.now(UTC)
    assert timedelta(hours=23) < starts_in <= timedelta(days=1)
    server.player().put(
        f"/v1/games/nim/ladders/{ladder}/entry", json={"code": opened["roster"]["code"]}
    ).raise_for_status()
    assert f"{ladder} {end}" in run(f"ladder {command} {ladder} --csv out.csv").stdout
    assert len(rows(author.folder / "out.csv")) == 1


def test_ctrl_c_stops_following_and_leaves_it_open(author, run, server):
    ladder = unique("lab")
    run(f"ladder open {ladder} -g nim")
    playing = author.start(
        f"pencilpit bot {author.write(name=f'{ladder}.py')} -g nim --ladder {ladder}"
    )
    playing.says("is playing")
    following = author.start(f"pencilpit ladder follow {ladder} --csv so-far.csv")
    following.says("Ctrl-C shows")
    following.ctrl_c()
    following.finish(130)
    assert [row["player"] for row in rows(author.folder / "so-far.csv")] == [ladder]
    assert server.public.get(f"/v1/games/nim/ladders/{ladder}").json()["status"] == "open"
    run(f"ladder disqualify {ladder} {ladder}")
    assert "is disqualified" in playing.finish(1).stderr


@pytest.mark.parametrize(
    ("command", "status", "why"),
    [
        (
            "open x -g nim --starts '2020-01-02 9:00'",
            1,
            "Thu 2 Jan 2020, 09:00 UTC, which has passed",
        ),
        ("open x -g nim --roster x.csv --codes no/x.csv", 2, "there is no folder no"),
        ("follow never-opened", 1, "There is no ladder never-opened"),
        ("standings main", 1, "say which with --game"),
        ("close main -g nim", 1, "has no owner"),
    ],
)
def test_a_slip_is_named(run, command, status, why):
    assert why in run(f"ladder {command}", status).stderr


def test_a_final_is_for_the_best_and_the_whole_class_may_watch(author, run, server, ada, bob):
    practice, final, last = unique("class"), unique("final"), server.player("last")
    terms = "-o size=3 --move-ms 600000 --hidden --code cs-101 -n 36"
    run(f"ladder open {practice} -g nim {terms} --players {ada.name},{bob.name},{last.name}")
    played = Ladder(ada, practice)
    played.play_out((last, hopeless), (bob, perfect), (ada, perfect), concurrency=2)
    best = list(played.standings())[:2]
    watcher = server.player("watcher")
    watcher.post(f"{played.path}/join", json={"code": "cs-101"}).raise_for_status()
    run(f"ladder open {final} --from {practice} --top 2 --format knockout")
    for each in (last, watcher):
        seen = Ladder(each, final).get()
        assert (seen["players"], seen["options"], seen["hidden"]) == (best, {"size": 3}, True)
        assert seen["clock"] == played.get()["clock"]
    assert last.put(f"/v1/games/nim/ladders/{final}/entry", json={}).status_code == 403
    assert server.public.get(f"/v1/games/nim/ladders/{final}").status_code == 404

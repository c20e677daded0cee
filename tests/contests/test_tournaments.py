"""Tournaments on servers, and the same ones on this machine."""

import csv
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest

from pencilpit_client import ApiError, Client
from tests.cli.conftest import author as author
from tests.contests.cups import GAME, Cup
from tests.faults.tables import ok
from tests.redis_server import RedisServer
from tests.servers import PATIENCE, eventually


def test_the_absent_are_named_and_then_lose_by_walkover(server):
    cup = Cup(server, 3, format="round-robin", grace_seconds=3600)
    cup.play(lambda: cup.get()["ended"] == 2, cup.players[1:])
    assert cup.get()["waiting_for"].startswith(f"{cup.names[0]} to ask for turns")
    assert cup.play()["winner"] == cup.names[0]


def test_it_ends_though_nobody_ever_asks_for_turns(start_server):
    cup = Cup(start_server(), 3, format="knockout", grace_seconds=0)
    assert cup.get(f"?wait={PATIENCE}")["status"] == "finished"
    assert [each["absent"] for each in cup.get("/rounds")["items"][0]["pairings"]] == [
        cup.names[1:]
    ]


def test_a_large_swiss_is_drawn(server):
    cup = Cup(server, 130, format="swiss", grace_seconds=3600)
    (first,) = eventually(lambda: cup.get("/rounds")["items"])
    assert len(first["pairings"]) == 65
    ok(cup.owner.post(f"{cup.path}/abort"))


def test_a_disqualification_changes_the_table_and_can_be_undone(server):
    cup = Cup(server, 3, format="round-robin")
    before = cup.play()
    with Client(server.url, cup.owner.token) as owner:
        owner.disqualify(GAME, cup.name, cup.names[0])
        table = owner.table(GAME, cup.name)
        assert [(row.place, row.matches) for row in table.rows] == [(1, 2), (2, 2), (None, 0)]
        assert table.winner == cup.names[1]
        owner.reinstate(GAME, cup.name, cup.names[0])
    assert cup.get("/table") == before


@pytest.mark.parametrize("end", ["close", "abort"])
def test_its_owner_may_end_it_early(server, end):
    cup = Cup(server, 3, format="gauntlet", groups=50)
    cup.play(lambda: cup.get("/table")["rows"][0]["points"] > 0)
    ok(cup.owner.post(f"{cup.path}/{end}"))
    table = cup.play()
    assert table["winner"] == (cup.names[0] if end == "close" else None)
    played = {row["player"]: row["matches"] for row in cup.get("/standings")["items"]}
    assert {row["player"]: row["matches"] for row in table["rows"]} == played


def test_a_plain_ladder_has_no_table(server):
    with Client(server.url) as visitor, pytest.raises(ApiError, match="not a tournament"):
        visitor.table(GAME, "main")


def test_a_swiss_on_two_servers_that_are_killed_loses_no_round_and_plays_none_twice(
    tmp_path, start_server
):
    with RedisServer(tmp_path / "redis") as redis:
        with ThreadPoolExecutor() as pool:
            servers = list(pool.map(lambda _: start_server("--redis-url", redis.url), range(2)))
        cup = Cup(servers[0], 5, format="swiss", rounds=5)
        cup.players[::2] = [servers[1].client(each.name, each.token) for each in cup.players[::2]]
        for ended, victims in ((4, servers[:1]), (8, servers), (15, servers[1:])):
            cup.play(lambda ended=ended: cup.get()["ended"] >= ended)
            for each in victims:
                each.kill()
            for each in victims:
                each.start()
        table, rounds = cup.play(), cup.get("/rounds")["items"]
        records = cup.owner.get(f"{cup.path}/records").text.splitlines()
        for each in servers:
            each.stop()
    pairings = [pairing for each in rounds for pairing in each["pairings"]]
    met = Counter(frozenset(each["players"]) for each in pairings)
    assert met == dict.fromkeys(map(frozenset, combinations(cup.names, 2)), 1)
    assert len({match for each in pairings for match in each["matches"]}) == len(records) == 20
    assert [row["points"] for row in table["rows"]] == [10, 8, 6, 4, 2]


def class_of(author, size):
    """Bots that never vary, with names that are free on any server."""
    source = "def play(match):\n    return match.legal_moves[{} % len(match.legal_moves)]\n"
    return [author.write(source.format(n)) for n in range(size)]


def without_ids(rounds):
    return [[x | {"matches": len(x["matches"])} for x in each["pairings"]] for each in rounds]


@pytest.mark.parametrize("format", ["swiss", "knockout"])
def test_a_seeded_tournament_has_the_same_table_on_a_server_and_on_this_machine(
    server, author, format
):
    bots = " ".join(class_of(author, 5))
    command = f"pencilpit arena -g {GAME} {bots} --format {format} --seed 5 --openings 2 --json"
    here, there = author.run(command).json, author.run(f"{command} --url {server.url}").json
    assert here["table"] == there["table"]
    assert here["table"]["winner"] == here["items"][0]["player"]
    assert without_ids(here["rounds"]) == without_ids(there["rounds"])
    assert [row["source"] for row in here["items"]] == [row["source"] for row in there["items"]]


def test_a_class_with_a_crasher_and_one_that_does_not_load_ends_in_a_csv(author):
    bots = class_of(author, 3)
    bots += [author.write("def play(match):\n    raise ValueError\n"), author.write("def play(")]
    command = f"pencilpit arena -g {GAME} {' '.join(bots)} --format Round-Robin --groups 4"
    job = author.run(f"{command} --csv out.csv", status=1)
    with (author.folder / "out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["source"] for row in rows[3:]] == bots[3:]
    assert [(row["place"], row["points"]) for row in rows[3:]] == [("4", "0.0"), ("", "")]
    assert sum(float(row["points"]) for row in rows[:4]) == 48
    assert "Missed" in job.stdout


@pytest.mark.parametrize(
    "game, bots, format, matches, points",
    [
        ("celebrities --seats 4", 5, "swiss --rounds 2", 2 * 3 * 4, 2 * (12 * 2 + 6)),
        ("hangman", 3, "round-robin", 6, 6),
        ("moo", 2, "round-robin --groups 3", 6, None),
    ],
)
def test_games_of_teams_of_roles_and_of_one_seat_have_tournaments_too(
    author, game, bots, format, matches, points
):
    source = "def play(match):\n    return match.legal_moves[0]\n"
    house = ["house-consistent", "house-random"] if game == "moo" else []
    names = " ".join(house or [author.write(source) for _ in range(bots)])
    found = author.run(f"pencilpit arena {names} -g {game} --format {format} --json").json
    pairings = [pairing for each in found["rounds"] for pairing in each["pairings"]]
    assert sum(len(each["matches"]) for each in pairings) == matches
    if points is None:
        assert all(row["points"] == pytest.approx(row["mean_payoff"]) for row in found["items"])
    else:
        assert sum(row["points"] for row in found["items"]) == pytest.approx(points)


def test_a_killed_tournament_is_resumed_to_the_same_table(author):
    halting = """\
        import os, time

        def play(match):
            while os.path.exists("halt") and len(os.listdir("run")) > 7:
                open("halted", "w").close()
                time.sleep(0.01)
            return match.legal_moves[-1]
    """
    bots = " ".join([author.write(halting), *class_of(author, 5)])
    command = f"pencilpit arena -g {GAME} {bots} --format swiss --seed 2 --openings 2 --json"
    whole = author.run(command).json
    (halt := author.folder / "halt").touch()
    job = author.start(f"{command} --save run")
    eventually((author.folder / "halted").exists)
    job.process.kill()
    halt.unlink()
    with (author.folder / "run" / ".tournament").open("ab") as events:
        events.write(b"\0\0\1\0cut short")
    for _ in range(2):
        resumed = author.run(f"{command} --save run --resume")
        assert resumed.json["table"] == whole["table"]
        assert len(list((author.folder / "run").glob("*.json"))) == 18
    assert "Resuming after 18 matches" in resumed.stderr
    other = author.run(f"{command} --save run --resume --format knockout", status=1)
    assert 'its format was "swiss", not "knockout"' in other.stderr


@pytest.mark.parametrize(
    "flags, status, words",
    [
        ("--format swiss -n 10", 2, "for more matches, give --groups"),
        ("--format knockout --rounds 3", 2, "--rounds is for --format swiss"),
        ("--groups 3", 2, "give --format"),
        ("--format swiss --seats 3", 1, "needs 3 different players, not 2"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(author, flags, status, words):
    job = author.run(f"pencilpit arena -g ghost house-random house-search {flags}", status)
    assert words in job.stderr

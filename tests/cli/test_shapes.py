"""Arenas, duels and ladders for every shape of play, as a bot's author meets them."""

import json
import re
from collections import Counter

import pytest

GUESSER = """\
def play(match):
    assert match.role == "guesser"
    return {"type": "number", "value": (match.view["low"] + match.view["high"]) // 2}
"""
SETTER = """\
import random

def play(match):
    assert match.role == "setter"
    return random.choice(match.legal_moves)
"""
HALVER = """\
def play(match):
    return {"type": "try", "value": (match.view["low"] + match.view["high"]) // 2}
"""
HAULER = "def play(match):\n    return match.legal_moves[-1]\n"
IDLER = "def play(match):\n    return match.legal_moves[0]\n"


@pytest.fixture(params=["here", "on a server"])
def where(request):
    return "" if request.param == "here" else f"--url {request.getfixturevalue('server').url}"


def saved(author, folder):
    return [json.loads(file.read_text()) for file in sorted((author.folder / folder).iterdir())]


def games(author, folder):
    return [
        (each["players"], each["seed"], [(m["seat"], m["move"]) for m in each["moves"]])
        for each in saved(author, folder)
    ]


def test_a_released_bot_takes_every_seat_of_a_released_game_for_three(author, where):
    bot = author.write()
    flags = f"--game ghost -o lives=1 --seats 3 -n 5 --save run --json {where}"
    rows = author.run(f"pencilpit arena {bot} house-random {flags}").json["items"]
    name = bot.removesuffix(".py")
    assert {row["player"]: row["matches"] for row in rows}[name] == 6
    records = saved(author, "run")
    assert Counter(each["players"].index(name) for each in records) == {0: 2, 1: 2, 2: 2}
    assert {each["players"].count("house-random") for each in records} == {2}


def test_bots_play_only_their_roles_and_the_table_splits_by_role(author, where):
    guesser, setter = author.write(GUESSER), author.write(SETTER)
    roles = f"--roles {guesser}=Guesser --role {setter.removesuffix('.py')}=setter"
    job = author.run(f"pencilpit arena {guesser} {setter} -g hilo --seats 3 -n 12 {roles} {where}")
    assert "house-hunch takes the other seats." in job.stderr
    assert re.search(rf"{guesser[:-3]} .*\n +as guesser +\d.*\n(?! +as)", job.stdout), job.stdout
    assert re.search(rf"{setter[:-3]} .*\n +as setter +\d.*\n(?! +as)", job.stdout), job.stdout


def test_a_solo_table_goes_by_mean_payoff(author, where):
    bot = author.write(HALVER)
    job = author.run(f"pencilpit arena house-random {bot} -g safe -n 40 --save run {where}")
    paid = [r["result"]["payoffs"][0] for r in saved(author, "run") if r["players"] == [bot[:-3]]]
    assert "Mean payoff" in job.stdout
    assert re.search(rf"1 +{bot[:-3]} +{sum(paid) / len(paid):.3f} ", job.stdout), job.stdout


@pytest.mark.parametrize(
    ("game", "new", "old"),
    [("tug", HAULER, IDLER), ("safe", HALVER, "house-random"), ("auction", HAULER, IDLER)],
    ids=["teams", "solo", "four seats"],
)
def test_a_duel_of_any_shape_finds_the_stronger(author, where, game, new, old):
    new, old = (each if each.startswith("house-") else author.write(each) for each in (new, old))
    duel = author.run(f"pencilpit duel {new} {old} -g {game} --margin 200 --json {where}").json
    assert (duel["verdict"], duel["aborted"]) == ("stronger", 0)


def test_a_duel_compares_bots_in_the_one_role_that_both_play(author):
    new, old = author.write(GUESSER), author.write(IDLER)
    flags = f"-g hilo --roles {new}=guesser --margin 200 --json"
    duel = author.run(f"pencilpit duel {new} {old} {flags}").json
    assert (duel["verdict"], duel["roles"], duel["aborted"]) == ("stronger", ["guesser"], 0)


def test_a_duel_in_one_role_may_be_against_the_house_bot_that_takes_the_other(author):
    flags = "-g hilo --roles guesser -n 8 --json"
    duel = author.run(f"pencilpit duel {author.write(GUESSER)} house-hunch {flags}").json
    assert (duel["ended"], duel["pairs"]) == (8, 4)


def test_the_two_of_a_duel_meet_where_their_role_has_opposing_seats(author):
    new, old = author.write(GUESSER), author.write(GUESSER)
    author.run(f"pencilpit duel {new} {old} -g hilo --seats 3 --roles guesser -n 4 --save run")
    assert Counter(tuple(each["players"]) for each in saved(author, "run")) == {
        ("house-hunch", new[:-3], old[:-3]): 2,
        ("house-hunch", old[:-3], new[:-3]): 2,
    }


def test_bots_that_share_no_role_are_sent_to_an_arena(author):
    new, old = author.write(GUESSER), author.write(SETTER)
    roles = f"--roles {new}=guesser --roles {old}=setter"
    assert "share no role" in author.run(f"pencilpit duel {new} {old} -g hilo {roles}", 1).stderr


@pytest.mark.parametrize("command", ["arena", "duel --seats 3"])
def test_resuming_without_the_roles_of_the_run_is_refused_and_deletes_nothing(author, command):
    run = f"pencilpit {command} {author.write()} house-random -g hilo -n 8 --save run"
    author.run(f"{run} --roles guesser")
    assert "give the same --roles" in " ".join(author.run(f"{run} --resume", 1).stderr.split())
    assert len(saved(author, "run")) == 8
    assert "Resuming after 8" in author.run(f"{run} --resume --roles guesser").stderr


@pytest.mark.parametrize("shape", ["tug --seats 6", "safe", "hilo --seats 3"])
def test_a_seeded_duel_that_is_resumed_plays_the_same_games(author, shape):
    duel = f"pencilpit duel {author.write()} house-random -g {shape} --seed 3 --json"
    whole = author.run(f"{duel} -n 24 --save whole").json
    author.run(f"{duel} -n 12 --save parts")
    max((author.folder / "parts").iterdir()).unlink()
    resumed = author.run(f"{duel} -n 24 --save parts --resume").json
    assert games(author, "parts") == games(author, "whole")
    assert (resumed["ended"], resumed["llr"]) == (24, whole["llr"])


@pytest.mark.parametrize("shape", ["auction", "hilo --seats 3 --roles guesser"])
def test_a_seeded_arena_repeats_and_its_records_give_its_table_again(author, shape):
    bots = f"{author.write()} {author.write()} house-random"
    arena = f"pencilpit arena {bots} -g {shape} --seed 3 -n 48 --json"
    jobs = [
        author.run(f"{arena} --save {each}") for each in ("one", "two --jobs 2", "one --resume")
    ]
    assert games(author, "one") == games(author, "two")
    assert "Resuming after 48 matches" in jobs[2].stderr
    tables = [[(r["player"], r["wins"], r["rating"]) for r in job.json["items"]] for job in jobs]
    assert tables[0] == tables[1] == tables[2]


@pytest.mark.parametrize("game", ["auction", "tug", "safe"])
def test_the_others_play_on_when_a_failing_bot_is_withdrawn(author, game):
    bad = author.write("def play(match):\n    raise ValueError\n")
    job = author.run(f"pencilpit arena {bad} {author.write()} house-random -g {game} --json", 1)
    *others, last = job.json["items"]
    assert (last["player"], last["wins"], last["faults"]) == (bad[:-3], 0, last["matches"])
    assert "300 matches" in job.stderr
    assert all(row["rated"] and row["matches"] > 100 for row in others)


def test_a_solo_duel_stops_on_a_whole_pair_when_a_bot_is_withdrawn(author):
    bad = author.write("def play(match):\n    raise ValueError\n")
    duel = author.run(f"pencilpit duel {bad} house-random -g safe --json", 1).json
    assert (duel["losses"], duel["started"], duel["ended"]) == (5, 10, 10)


def test_a_bot_enters_a_ladder_for_one_role(author, server):
    bot = author.write(GUESSER)
    command = f"pencilpit bot {bot} -g hilo -n 3 --url {server.url} --roles"
    assert "setter" in author.run(f"{command} judge", 1).stderr
    author.run(f"{command} guesser")
    matches = server.public.get("/v1/games/hilo/matches", params={"player": bot[:-3]}).json()
    assert [each["players"].index(bot[:-3]) for each in matches["items"]] == [1] * 3


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-g tug --seats 3", "tug takes 4 or 6 players, not 3"),
        ("-g hilo --roles judge", "There is no role judge; the choices are setter, guesser"),
        ("-g tug --roles setter", "tug has no roles"),
    ],
)
def test_what_a_game_lacks_is_refused_with_what_it_has(author, where, flags, words):
    job = author.run(f"pencilpit arena {author.write()} house-random {flags} {where}", 1)
    assert words in " ".join(job.stderr.split())

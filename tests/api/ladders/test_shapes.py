"""Ladders and duels of one seat, of many, of teams and of roles."""

import random
from collections import Counter

import pytest

from tests.api.ladders.bots import Ladder, ok, refused
from tests.servers import eventually, unique

SHAPES = {"auction": 4, "tug": 4, "hilo": 2, "safe": 1}


def anything(match):
    return random.choice(match["legal_moves"])


def opened(owner, game, **terms):
    path = f"/v1/games/{game}"
    made = ok(owner.post(f"{path}/ladders", json={"name": unique("ladder"), **terms}), 201)
    return Ladder(owner, made["name"], path)


def seatings(ladder):
    return [tuple(match["players"]) for match in ladder.matches()]


@pytest.mark.parametrize(("game", "seats"), SHAPES.items())
def test_every_game_has_a_main_ladder_on_which_a_lone_visitor_is_rated(server, ada, game, seats):
    main = Ladder(ada, "main", f"/v1/games/{game}")
    assert main.get()["seats"] == seats
    main.enter(ada, max_matches=4)
    with main.playing((ada, anything)):
        eventually(lambda: main.standings(player=ada.name)[ada.name]["matches"] == 4)
    taken = Counter(each["players"].index(ada.name) for each in main.matches(player=ada.name))
    assert taken == dict.fromkeys(range(seats), 4 // seats)


def test_house_bots_play_alone_too_once_someone_has_entered(server, ada):
    ladder = opened(ada, "safe", players=[ada.name, "house-hunch"], max_matches=8)
    assert ladder.play_out((ada, anything))["ended"] == 8
    assert {name: row["matches"] for name, row in ladder.standings().items()} == {
        ada.name: 4,
        "house-hunch": 4,
    }


def test_an_entry_is_seated_only_in_its_roles(server, ada, bob):
    ladder = opened(ada, "hilo", seats=3, max_matches=6)
    assert ladder.get()["roles"] == ["setter", "guesser", "guesser"]
    cy = server.player()
    assert ladder.enter(ada, roles=["Setter "])["roles"] == ["setter"]
    assert ladder.enter(bob, roles=["guesser", "setter"])["roles"] is None
    with ladder.playing((ada, anything), (bob, anything), (cy, anything)):
        wanted = "1 more player to enter as guesser and ask for turns"
        ladder.enter(cy, roles=["setter"])
        eventually(lambda: ladder.get()["waiting_for"] == wanted)
        ladder.enter(cy, roles=["guesser"])
        ladder.finished()
    assert Counter(seatings(ladder)) == {
        (ada.name, bob.name, cy.name): 3,
        (ada.name, cy.name, bob.name): 3,
    }


@pytest.mark.parametrize(
    ("game", "seats", "size"), [("auction", 4, 4), ("tug", 6, 6), ("hilo", 2, 2), ("safe", 1, 2)]
)
def test_a_duel_gives_both_players_the_same_seats_and_the_house_the_rest(
    ada, bob, game, seats, size
):
    path, names = f"/v1/games/{game}", [ada.name, bob.name]
    terms = {"players": names, "seats": seats, "max_matches": 12 + 2 * (size > 2)}
    duel = ok(ada.post(f"{path}/duels", json=terms), 201)
    assert (duel["seats"], duel["group_size"], bool(duel["filler"])) == (seats, size, seats > 2)
    ladder = Ladder(ada, duel["ladder"], path)
    assert bob.name in ladder.get()["waiting_for"]
    ok(bob.post(f"{path}/duels/{duel['id']}/accept", json={}))
    with ladder.playing((ada, anything), (bob, anything)):
        ladder.finished()
    duel = ok(ada.get(f"{path}/duels/{duel['id']}"))
    assert (duel["verdict"], duel["ended"], duel["pairs"]) == ("undecided", 12, 12 // size)
    played = seatings(ladder)
    own, other = (Counter(each.index(n) for each in played if n in each) for n in names)
    assert own == other
    assert len(own) == seats
    assert {name for each in played for name in each} == {*names, duel["filler"]} - {None}


def test_a_duel_in_one_role_seats_both_players_only_there(ada, bob):
    path, terms = "/v1/games/hilo", {"players": [ada.name, bob.name], "max_matches": 4}
    reply = ada.post(f"{path}/duels", json=terms | {"roles": ["judge"]})
    assert "setter, guesser" in refused(reply, 422, "invalid_setup")
    duel = ok(ada.post(f"{path}/duels", json=terms | {"roles": ["Guesser"]}), 201)
    assert (duel["roles"], duel["group_size"], duel["filler"]) == (["guesser"], 2, "house-hunch")
    ladder = Ladder(ada, duel["ladder"], path)
    reply = bob.put(f"{ladder.path}/entry", json={"roles": ["setter"]})
    assert "guesser" in refused(reply, 422, "invalid_setup")
    assert ladder.enter(bob)["roles"] == ladder.entries(ada)[0]["roles"] == ["guesser"]
    with ladder.playing((ada, anything), (bob, anything)):
        ladder.finished()
    assert Counter(seatings(ladder)) == {("house-hunch", ada.name): 2, ("house-hunch", bob.name): 2}
    assert ok(ada.get(f"{path}/duels/{duel['id']}"))["pairs"] == 2


def test_what_the_game_lacks_is_refused_with_what_it_has_and_changes_nothing(ada, bob):
    path, name = "/v1/games/tug", unique("ladder")
    for route, body in (("ladders", {"name": name}), ("duels", {"players": [ada.name, bob.name]})):
        reply = ada.post(f"{path}/{route}", json=body | {"seats": 5})
        assert "4 or 6" in refused(reply, 422, "invalid_setup")
    reply = ada.post(f"{path}/ladders", json={"name": name, "players": [ada.name, bob.name]})
    assert "cannot fill 4 seats" in refused(reply, 422, "invalid_setup")
    reply = ada.post(f"{path}/duels", json={"players": [ada.name, bob.name], "max_matches": 2})
    assert "groups of 4" in refused(reply, 422, "invalid_setup")
    assert ada.get(f"{path}/ladders/{name}").status_code == 404
    assert ok(ada.get(f"{path}/duels", params={"player": ada.name}))["items"] == []
    for game, cure in (("hilo", "setter, guesser"), ("auction", "no roles")):
        ladder = opened(ada, game)
        reply = ada.put(f"{ladder.path}/entry", json={"roles": ["judge"]})
        assert cure in refused(reply, 422, "invalid_setup")
        assert ladder.entries(ada) == []


def test_a_ladder_that_nobody_is_playing_says_what_it_waits_for(ada, bob):
    ladder = opened(ada, "auction")
    assert ladder.get()["waiting_for"] == "4 players to enter and ask for turns"
    ladder.enter(ada)
    ladder.enter(bob, concurrency=0)
    wanted = "3 more players to enter and ask for turns (1 entry paused)"
    with ladder.playing((ada, anything), (bob, anything)):
        eventually(lambda: ladder.get()["waiting_for"] == wanted)
    assert ok(ada.post(f"{ladder.path}/close"))["waiting_for"] is None

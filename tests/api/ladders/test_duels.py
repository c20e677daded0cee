from tests.api.ladders.bots import NIM, Ladder, erratic, hopeless, ok, perfect, refused
from tests.servers import eventually

DUELS = f"{NIM}/duels"


def propose(caller, players, **terms):
    body = {"players": players, "options": {"size": 3}, "margin": 100, **terms}
    return ok(caller.post(DUELS, json=body), 201)


def finished(client, duel):
    def look():
        found = ok(client.get(f"{DUELS}/{duel['id']}", params={"wait": 5}))
        return found["status"] == "finished" and found

    return eventually(look)


def fight(new, old, **terms):
    (ada, _), (bob, _) = new, old
    duel = propose(ada, [ada.name, bob.name], **terms)
    ok(bob.post(f"{DUELS}/{duel['id']}/accept"))
    with Ladder(ada, duel["ladder"]).playing(new, old):
        return finished(ada, duel)


def test_a_bot_that_wins_every_game_is_stronger_by_a_finite_amount(ada, bob):
    duel = fight((ada, perfect), (bob, hopeless))
    assert (duel["verdict"], duel["progress"], duel["running"]) == ("stronger", 1, 0)
    assert 0 < duel["low"] < duel["elo"] < duel["high"] < 3000
    assert (duel["wins"], duel["losses"]) == (duel["ended"], 0)
    assert duel["llr"] >= duel["llr_bounds"][1]
    assert ok(bob.post(f"{DUELS}/{duel['id']}/call-off")) == duel


def test_the_verdict_is_about_the_first_player_whatever_the_names(ada, bob):
    duel = fight((bob, hopeless), (ada, perfect))
    assert (duel["verdict"], duel["wins"]) == ("not_stronger", 0)
    assert duel["high"] < 0


def test_a_duel_ends_when_the_first_seat_wins_every_game(ada, bob):
    duel = fight((ada, perfect), (bob, perfect), concurrency=1, options={"size": 5})
    assert (duel["verdict"], duel["elo"]) == ("not_stronger", 0)


def test_a_duel_that_reaches_its_cap_is_undecided(ada, bob):
    duel = fight((ada, erratic), (bob, erratic), margin=1, max_matches=12, concurrency=3)
    assert (duel["verdict"], duel["ended"], duel["pairs"]) == ("undecided", 12, 6)


def test_two_house_bots_duel_by_themselves(ada):
    duel = propose(ada, ["house-search", "house-random"], max_matches=4)
    assert duel["accepted"] == [True, True]
    assert finished(ada, duel)["ended"] == 4


def test_a_seed_gives_each_match_its_own_chance_and_the_same_again(ada, bob):
    def seeds(seed):
        duel = fight((ada, perfect), (bob, perfect), seed=seed, max_matches=4)
        records = Ladder(ada, duel["ladder"]).records()
        return {(each["pair"], each["players"][0]): each["seed"] for each in records}

    first = seeds(7)
    assert len(set(first.values())) == 4
    assert first == seeds(7) != seeds(8)


def test_a_duel_waits_for_both_players_to_accept(server, ada, bob):
    duel = propose(ada, [bob.name, ada.name], version="v2")
    assert (duel["status"], duel["versions"], duel["elo"]) == ("waiting", [None, "v2"], None)
    waiting = ok(bob.get(DUELS, params={"player": bob.name, "status": "waiting"}))
    assert waiting["items"] == [duel]
    accept = f"{DUELS}/{duel['id']}/accept"
    refused(server.player().post(accept), 403, "not_a_player")
    accepted = ok(bob.post(accept, json={"version": "v9"}))
    assert (accepted["status"], accepted["versions"]) == ("playing", ["v9", "v2"])
    assert ok(bob.post(accept, json={"version": "v9"})) == accepted
    refused(bob.post(accept, json={"version": "v10"}), 422, "invalid_setup")
    assert Ladder(bob, duel["ladder"]).enter(bob, version="v9", concurrency=2)["concurrency"] == 2


def test_a_duel_that_is_called_off_cannot_be_accepted(server, ada, bob):
    path = f"{DUELS}/{propose(ada, [ada.name, bob.name])['id']}"
    refused(server.player().post(f"{path}/call-off"), 403, "not_a_player")
    for player in (bob, ada):
        duel = ok(player.post(f"{path}/call-off"))
        assert (duel["status"], duel["verdict"]) == ("called_off", None)
    refused(bob.post(f"{path}/accept"), 409, "ladder_closed")


def test_proposing_again_under_one_key_makes_one_duel(ada, bob):
    body, key = {"players": [ada.name, bob.name]}, {"Idempotency-Key": "once"}
    duel = ok(ada.post(DUELS, json=body, headers=key), 201)
    assert ok(ada.post(DUELS, json=body, headers=key), 201) == duel
    refused(ada.post(DUELS, json=body | {"margin": 5}, headers=key), 400, "invalid_request")
    later = ok(ada.post(DUELS, json=body), 201)
    page = ok(ada.get(DUELS, params={"player": ada.name, "limit": 1}))
    rest = ok(ada.get(DUELS, params={"player": ada.name, "cursor": page["next"]}))
    assert (page["items"], rest["items"], rest["next"]) == ([later], [duel], None)


def test_a_bad_duel_is_refused_and_not_made(ada, bob):
    for players in ([ada.name] * 2, [bob.name, "house-random"], [ada.name, "nobody-at-all"]):
        refused(ada.post(DUELS, json={"players": players}), 422, "invalid_setup")
    odd = {"players": [ada.name, bob.name], "max_matches": 3}
    refused(ada.post(DUELS, json=odd), 400, "invalid_request")
    spaced = {"players": [ada.name, bob.name], "version": "v 2"}
    assert "ASCII letters" in refused(ada.post(DUELS, json=spaced), 400, "invalid_request")
    refused(ada.get(f"{DUELS}/none"), 404, "not_found")
    assert ok(ada.get(DUELS, params={"player": ada.name}))["items"] == []

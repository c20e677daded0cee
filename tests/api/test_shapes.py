"""Teams, roles and house bots in several seats, over HTTP."""

from pencilpit.cli.operating.admin_store import AdminStore
from pencilpit_client import Client
from tests.api.play import WAIT, ok, refused, send, url_of
from tests.servers import eventually, unique

AUCTION, HILO, TUG = (f"/v1/games/{name}" for name in ("auction", "hilo", "tug"))


def create(player, game, *players):
    return ok(player.post(f"{game}/matches", json={"players": players}, params=WAIT), 201)


def as_the_house(server, name):
    """A client in the place of a house bot, on a server that runs none."""
    cluster = server._on_cluster()
    url, prefix = cluster.get("PENCILPIT_REDIS_URL"), cluster.get("PENCILPIT_REDIS_PREFIX")
    store = AdminStore(server.data, url, prefix or "pencilpit")
    return server.client(name, store.on_players(lambda players: players.house_token(name)))


def listed(client, game, **filters):
    return [each["id"] for each in ok(client.get(f"{game}/matches", params=filters))["items"]]


def test_a_game_and_its_matches_show_teams_and_roles_only_if_it_has_them(ada):
    assert ok(ada.get(TUG))["layouts"][0] == {"seats": 4, "teams": [0, 1, 0, 1]}
    assert ok(ada.get(HILO))["layouts"][1] == {"seats": 3, "roles": ["setter", *["guesser"] * 2]}
    assert ok(ada.get(AUCTION))["layouts"] == [{"seats": 4}]
    match = create(ada, HILO, ada.name, "house-random")
    assert (match["roles"], "teams" in match) == (["setter", "guesser"], False)
    ok(ada.post(f"{url_of(match)}/resign"))
    assert ok(ada.get(f"{url_of(match)}/record"))["roles"] == ["setter", "guesser"]


def test_partners_share_their_outcome_in_lists_and_in_the_sdk(server, ada, bob):
    players = [ada.name, bob.name, "house-steady", "house-random"]
    match = ok(ada.post(f"{TUG}/matches", json={"players": players}), 201)
    ok(bob.post(f"{url_of(match)}/join"))
    assert ok(ada.post(f"{url_of(match)}/resign"))["result"]["payoffs"] == [-1, 1, -1, 1]
    for player, outcome in zip(players, ["loss", "win"] * 2, strict=True):
        assert match["id"] in listed(ada, TUG, player=player, outcome=outcome)
    with Client(server.url, bob.token) as client:
        assert client.match("tug", match["id"]).outcome == "win"


def test_a_house_bot_fills_several_seats_that_move_at_once(ada):
    match = create(ada, AUCTION, "house-thrifty", ada.name, "house-thrifty", "house-thrifty")
    while match["result"] is None:
        match = ok(send(ada, url_of(match), match["turn"], {"type": "bid", "coins": 1}, **WAIT))
    moves = ok(ada.get(f"{url_of(match)}/record"))["moves"]
    assert sorted(each["seat"] for each in moves) == sorted([0, 1, 2, 3] * 3)
    assert match["result"]["forfeits"] == []
    assert listed(ada, AUCTION, player="house-thrifty", opponent=ada.name) == [match["id"]]
    assert listed(ada, AUCTION, player=ada.name, opponent="house-thrifty") == [match["id"]]
    assert listed(ada, AUCTION, player="house-thrifty").count(match["id"]) == 1
    assert match["id"] not in listed(ada, AUCTION, player="house-thrifty", status="playing")
    assert ok(ada.get(url_of(match), params={"at": 4, "seat": 3}))["turn"] == 1


def test_each_of_a_house_bots_seats_sees_only_its_own_view(start_server, outside_plugins):
    server = start_server(env=outside_plugins)
    ada, house = server.player(), as_the_house(server, "house-random")
    cursor = ok(house.get(f"{HILO}/turns"))["cursor"]
    match = ok(ada.post(f"{HILO}/matches", json={"players": [house.name] * 2 + [ada.name]}), 201)
    seen = []
    for value in (7, 7):
        (turn,) = ok(house.get(f"{HILO}/turns"))["turns"]
        seen.append((turn["seat"], turn["view"]["secret"]))
        for _ in range(2):
            ok(send(house, url_of(match), turn["turn"], {"type": "number", "value": value}))
    assert seen == [(0, None), (1, None)]
    reply = ok(house.get(f"{HILO}/turns", params={"cursor": cursor}))
    assert (reply["turns"], [each["step"] for each in reply["news"]]) == ([], [2])


def test_a_ladders_match_of_four_outlives_the_seats_that_never_come(server):
    """One of them keeps asking, and so runs out of time. No bot has to be quick for this."""
    there, *absent = players = [server.player() for _ in range(4)]
    name, clock = unique("absent"), {"move_ms": 1500, "bank_ms": 0}
    terms = {"players": [each.name for each in players], "max_matches": 4, "clock": clock}
    ok(there.post(f"{AUCTION}/ladders", json={"name": name, **terms}), 201)
    for each in players:
        ok(each.put(f"{AUCTION}/ladders/{name}/entry", json={"concurrency": 4}))
    for each in (*absent, there):
        ok(each.get(f"{AUCTION}/turns"))

    def is_finished():
        ok(there.get(f"{AUCTION}/turns", params={"wait": 1}))
        return ok(there.get(f"{AUCTION}/ladders/{name}"))["status"] == "finished"

    eventually(is_finished)
    matches = ok(there.get(f"{AUCTION}/matches", params={"ladder": name}))["items"]
    assert [each["status"] for each in matches] == ["finished"] * 4
    for match in matches:
        reasons = {each["seat"]: each["reason"] for each in match["result"]["forfeits"]}
        assert (reasons.pop(match["seat"]), [*reasons.values()]) == ("timeout", ["no_show"] * 3)
        ok(there.get(url_of(match), params={"reveal": True}))


def test_any_other_player_takes_one_seat(ada, bob):
    body = {"players": [ada.name, bob.name, "house-random", bob.name]}
    assert "named twice" in refused(ada.post(f"{TUG}/matches", json=body), 422, "invalid_setup")

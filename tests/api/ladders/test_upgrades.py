"""A game's `version` rises, while a server with the old plugin goes on running."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.api.ladders.bots import NIM, Ladder, erratic, hopeless, ok, perfect, refused
from tests.conftest import OUTSIDE
from tests.servers import Server, eventually, install_plugins

OLD = (OUTSIDE / "nim.py").read_text()
NEW = OLD.replace("le=100", "le=50").replace('= "nim"', '= "nim"\n    version: ClassVar[int] = 2')


@pytest.fixture(scope="module")
def site(tmp_path_factory, redis_url):
    def server(source, house):
        folder = tmp_path_factory.mktemp("rules")
        flags = ["--redis-url", redis_url, "--redis-prefix", "upgrade"]
        env = install_plugins(folder / "plugins", nim=source)
        return stack.enter_context(Server(folder, *flags, env=env, house=house))

    with ExitStack() as stack:
        old = server(OLD, house=True)
        ada, bob = old.player(), old.player()
        main = Ladder(ada, "main")
        main.enter(ada, max_matches=4)
        with main.playing((ada, perfect)):
            eventually(lambda: main.get()["ended"] == 4)
        main.enter(ada)
        eventually(lambda: main.ask(ada, wait=1))
        before = main.standings()
        with_house = Ladder.open(ada, players=[ada.name, "house-random"], max_matches=2)
        too_big = Ladder.open(ada, size=80)
        duel = ok(ada.post(f"{NIM}/duels", json={"players": [ada.name, "house-random"]}), 201)
        new = server(NEW, house=True)
        on_new = [new.client(each.name, each.token) for each in (ada, bob)]
        yield SimpleNamespace(
            old=old,
            ada=on_new[0],
            bob=on_new[1],
            before=before,
            duel=duel,
            with_house=with_house.name,
            too_big=too_big.name,
        )


def test_main_starts_afresh_with_its_entries_and_the_old_standings_stay_readable(site):
    def figures(rows):
        return {name: (r["version"], r["rating"], r["matches"]) for name, r in rows.items()}

    ada = site.ada
    main, kept = Ladder(ada, "main"), Ladder(ada, "main-v1")
    assert figures(kept.standings()) == figures(site.before)
    assert kept.get()["status"] == "finished"
    (entry,) = kept.get("/entries")["items"]
    assert (entry["started"], entry["running"], entry["ended"]) == (4, 0, 4)
    rows = eventually(lambda: len(rows := main.get("/standings")["items"]) == 3 and rows)
    assert {(row["player"], row["version"], row["matches"]) for row in rows} == {
        (ada.name, "1", 0),
        ("house-random", "2", 0),
        ("house-search", "2", 0),
    }
    site.old.stop()
    try:
        with main.playing((ada, erratic)):
            eventually(lambda: main.standings()[ada.name]["matches"] >= 4)
    finally:
        site.old.start()
    assert main.get()["aborted"] == 0
    assert figures(kept.standings()) == figures(site.before)


def test_what_cannot_go_on_is_closed(site):
    assert Ladder(site.ada, site.too_big).get()["status"] == "finished"
    assert ok(site.ada.get(f"{NIM}/duels/{site.duel['id']}"))["status"] == "called_off"


def test_the_new_house_bots_take_their_places_on_other_ladders(site):
    ladder = Ladder(site.ada, site.with_house)
    site.old.stop()
    try:
        assert ladder.play_out((site.ada, hopeless))["aborted"] == 0
    finally:
        site.old.start()


def test_what_an_older_server_opens_for_its_house_bots_is_brought_up_to_date(site):
    on_old = site.old.client(site.ada.name, site.ada.token)
    players = [on_old.name, "house-random"]
    name = Ladder.open(on_old, players=players, max_matches=2).name
    duel = ok(on_old.post(f"{NIM}/duels", json={"players": players}), 201)
    site.old.stop()
    try:
        assert Ladder(site.ada, name).play_out((site.ada, hopeless))["aborted"] == 0
        eventually(lambda: ok(site.ada.get(f"{NIM}/duels/{duel['id']}"))["status"] == "called_off")
    finally:
        site.old.start()


def test_an_older_server_leaves_a_newer_match_alone(site):
    ada, bob = site.ada, site.bob
    made = ok(ada.post(f"{NIM}/matches", json={"players": [ada.name, bob.name]}), 201)
    path = f"{NIM}/matches/{made['id']}"
    for _ in ("while it waits", "while it is played"):
        assert "version 2" in refused(site.old.public.get(path), 503, "unavailable")
        assert ok(bob.post(f"{path}/join"))["status"] == "playing"
    assert ok(site.old.client(ada.name, ada.token).get(f"{NIM}/turns"))["turns"] == []
    assert ok(ada.get(path))["status"] == "playing"

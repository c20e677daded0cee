"""To an outsider, a hidden ladder is just as one that was never opened."""

import itertools
import json
import re
from types import SimpleNamespace

import pytest

from tests.api.ladders.bots import NIM, Ladder, erratic, ok, refused
from tests.servers import eventually, unique

CODE = "open-sesame"
NO_MATCH = "0" * 18


@pytest.fixture(scope="module")
def club(server):
    """A hidden ladder with ended matches and running ones, between two matches in view."""
    owner, ada, bob, outsider = map(server.player, ("owner", "ada", "bob", "outsider"))

    def casual():
        body = {"players": [ada.name, None]}
        match = ok(ada.post(f"{NIM}/matches", json=body), 201)["id"]
        return ok(ada.post(f"{NIM}/matches/{match}/resign"))["id"]

    older, version = casual(), unique("undisclosed")
    clock = {"move_ms": 3_600_000}
    ladder = Ladder.open(owner, name=unique("covert"), hidden=True, code=CODE, clock=clock)
    for player in (ada, bob):
        ladder.enter(player, version=version, code=CODE, max_matches=12)
    with ladder.playing((ada, erratic), (bob, erratic)):
        assert ladder.get(wait=60, after=11)["ended"] == 12
    for player in (ada, bob):
        ladder.enter(player, version=version, max_matches=14)
    ladder.ask(bob)
    running = ladder.ask(ada, wait=60)[0]["id"]
    ended = ladder.matches(status="finished")[0]["id"]
    eventually(lambda: ladder.get()["started"] == 14)
    ids = [match["id"] for match in ladder.matches()]
    yield SimpleNamespace(**locals(), newer=casual())
    owner.post(f"{ladder.path}/abort")


def operations(server):
    """Every one that is served for Nim, or for no game."""
    document = ok(server.public.get("/v1/openapi.json", params={"game": "nim"}))
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield method, path, operation


def requests(path, operation, values):
    """The operation with each value in its path, and with none, one or two of its filters."""
    parameters = [each for each in operation["parameters"] if each["in"] == "query"]
    needed = [each["name"] for each in parameters if each["required"]]
    filters = [each["name"] for each in parameters if each["name"] in values]
    in_path = re.findall(r"{(\w+)}", path)
    assert {*in_path, *needed} <= values.keys(), f"Give this test values for {path}"
    for count in range(3):
        for chosen in itertools.combinations(filters, count):
            names = list(dict.fromkeys([*in_path, *needed, *chosen]))
            for filled in itertools.product(*(values[name] for name in names)):
                given = dict(zip(names, filled, strict=True))
                yield path.format(**given), {name: given[name] for name in (*needed, *chosen)}


def disguised(text, stand_ins):
    for secret, stand_in in stand_ins.items():
        text = text.replace(secret, stand_in)
    return text


def test_no_read_tells_an_outsider_of_it(server, club):
    stand_ins = {club.ladder.name: "never-opened", club.version: "never-entered"}
    stand_ins |= {club.ended: NO_MATCH, club.running: NO_MATCH}
    values = {
        "ladder": [club.ladder.name],
        "id": [club.ended, club.running],
        "version": [club.version],
        "opponent_version": [club.version],
        "name": [club.ada.name],
        "player": [club.ada.name],
        "opponent": [club.bob.name],
        "file": ["words"],
        "status": ["playing", "finished"],
        "at": [0],
        "board": [True],
    }
    secrets, shown_to_a_member = [club.ladder.name, club.version, *club.ids], set()
    for method, path, operation in operations(server):
        for url, query in requests(path, operation, values) if method == "get" else ():
            asked = f"{url} {query}"
            for client in (server.public, club.outsider):
                reply = client.get(url, params=query)
                assert reply.status_code < 500, asked
                told = f"{reply.text} {reply.headers.get('pencilpit-warning')}"
                assert not [each for each in secrets if each in told and each not in asked], asked
                if disguised(asked, stand_ins) != asked:
                    other = {name: disguised(str(v), stand_ins) for name, v in query.items()}
                    twin = client.get(disguised(url, stand_ins), params=other)
                    assert reply.status_code == twin.status_code, asked
                    assert disguised(reply.text, stand_ins) == twin.text, asked
            if (name := operation["operationId"]) not in shown_to_a_member:
                seen = club.ada.get(url, params=query)
                if seen.is_success and any(each in seen.text for each in secrets):
                    shown_to_a_member.add(name)
    expected = {"list_ladders", "list_matches", "get_record", "list_standings", "export_results"}
    assert {f"Nim_{name}" for name in expected} <= shown_to_a_member


def test_no_write_tells_an_outsider_of_it(server, club):
    move = {"turn": 0, "move": {"type": "take", "count": 1}}
    bodies = {"/moves": move, "/join": {"code": "wrong"}, "/roster": {"names": ["x"]}}
    bodies |= {end: {"player": club.ada.name} for end in ("/disqualify", "/reinstate")}
    stand_ins = {club.ladder.name: "never-opened", club.ended: NO_MATCH, club.running: NO_MATCH}

    def compare(method, url, body):
        reply = club.outsider.request(method, url, json=body)
        other = body and json.loads(disguised(json.dumps(body), stand_ins))
        twin = club.outsider.request(method, disguised(url, stand_ins), json=other)
        assert disguised(reply.text, stand_ins) == twin.text, url
        return reply

    for method, path, _ in operations(server):
        for match in (club.ended, club.running) if method != "get" and "{" in path else ():
            body = next((body for end, body in bodies.items() if path.endswith(end)), {})
            url = path.format(ladder=club.ladder.name, id=match)
            assert compare(method, url, body).is_client_error
    assert ok(compare("post", f"{NIM}/turns", {"moves": [{"match": club.running, **move}]}))[
        "refused"
    ]
    copy = {"name": "copy", "players": [club.ada.name], "entries_from": club.ladder.name}
    refused(compare("post", f"{NIM}/ladders", copy), 404, "not_found")


@pytest.mark.parametrize("query", [{}, {"unchecked": "true"}])
def test_no_page_tells_of_it(server, club, query):
    def page(path):
        return server.public.get(
            f"/games/nim/{path}", params=query, headers={"accept": "text/html"}
        )

    pages = (("ladders", club.ladder.name, "never-opened"), ("matches", club.ended, NO_MATCH))
    for kind, name, stand_in in pages:
        reply, twin = page(f"{kind}/{name}"), page(f"{kind}/{stand_in}")
        assert reply.status_code == twin.status_code == (200 if query else 404)
        assert reply.text.replace(name, stand_in) == twin.text


def test_a_long_poll_by_an_outsider_is_refused_at_once(club):
    for path in (club.ladder.path, f"{NIM}/matches/{club.running}"):
        refused(club.outsider.get(path, params={"wait": 60}, timeout=30), 404, "not_found")


def test_lists_page_over_its_matches_as_if_they_were_not_there(club):
    def paged(client):
        query, found = {"player": club.ada.name, "limit": 1}, []
        while query.get("cursor", "") is not None:
            page = ok(client.get(f"{NIM}/matches", params=query))
            found.append([match["id"] for match in page["items"]])
            query["cursor"] = page["next"]
        return found

    assert paged(club.outsider) == [[club.newer], [club.older]]
    assert paged(club.owner) == [[each] for each in (club.newer, *club.ids, club.older)]


def test_it_is_there_from_the_moment_of_joining(server, club):
    late = server.player("late")
    view = Ladder(late, club.ladder.name)
    assert view.matches() == []
    assert ok(late.post(f"{view.path}/join", json={"code": " Open Sesame"}))["hidden"]
    assert [match["id"] for match in view.matches()] == club.ids
    assert view.standings().keys() == {club.ada.name, club.bob.name}
    assert ok(late.get(f"{NIM}/matches/{club.ended}/record"))["ladder"] == view.name
    # What one caller was shown is kept for no other.
    assert Ladder(club.outsider, view.name).matches() == []
    assert Ladder(server.public, view.name).matches() == []

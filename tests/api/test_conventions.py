import codecs
import json

import pytest

from tests.api.play import BULLS, NIM, begin, ok, refused, secret, send, take

MOVE = json.dumps({"turn": 0, "move": take(2)})


@pytest.mark.parametrize(
    "body",
    [
        MOVE.encode(),
        codecs.BOM_UTF8 + MOVE.encode(),
        MOVE.encode("utf-16"),
        MOVE.encode("utf-16-le"),
        f"\r\n {MOVE}\r\n".encode(),
        MOVE.replace("0", "0.0").replace("2", "2.0").encode(),
    ],
)
def test_ordinary_variations_of_a_request_are_the_same_request(ada, bob, body):
    url = begin(NIM, ada, bob)
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Authorization": f"bearer {ada.token}",
    }
    assert ok(ada.post(f"{url}/moves/", content=body, headers=headers))["view"]["left"] == 19
    assert ok(send(ada, url, 0, take(2)))["step"] == 1


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "missing required field `turn`"),
        (b"turn=0", "not JSON"),
        (b"{turn:0}", 'keys must be strings (byte 1), near "{turn:0}"'),
        (b'{"turn":0,"move":', "not JSON"),
        (b'{"turn":0,"move":"\xff"}', "UTF-8"),
        (b'{"turn":0,"move":"\\ud800"}', "not JSON"),
        (b'{"turn":1e999,"move":{}}', "out of range"),
        (b'{"turn":' + b"9" * 5000 + b',"move":{}}', "out of range"),
        (b"[" * 100_000, "nested"),
        (b"[]", "Expected `object`"),
        (b'{"turn":-1,"move":{}}', "$.turn"),
        (b'{"turn":0,"move":{},"trun":1}', 'Unknown field "trun"'),
        (b'{"turn":0,"move":{"count":1}}', "`type` - at `$.move`"),
        (b'{"turn":0,"move":{"type":"take","count":1,"x":1}}', 'Unknown field "x"'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_refused_with_its_cause_and_changes_nothing(ada, bob, body, cause):
    url = begin(NIM, ada, bob)
    assert cause in refused(ada.post(f"{url}/moves", content=body), 400, "invalid_request")
    assert ok(ada.get(url))["step"] == 0


def test_a_code_sent_as_a_number_is_told_to_use_quotes(ada, bob):
    reply = send(ada, begin(BULLS, ada, bob), 0, secret(8045))
    assert "put it in quotes" in refused(reply, 400, "invalid_request")


@pytest.mark.parametrize(
    "query",
    ["wait=61", "wait=-1", "wait=nan", "wait=soon", "legal=no", "limit=0", "limit=1&limit=2"]
    + [f"{name}={'9' * 300}" for name in ("wait", "limit")],
    ids=lambda query: query[:20],
)
def test_a_bad_parameter_is_refused_by_name(ada, query):
    detail = refused(ada.get(f"{NIM}/turns?{query}"), 400, "invalid_request")
    assert query.partition("=")[0] in detail


def test_a_mistyped_game_gets_the_nearest_name(server):
    reply = server.public.get("/v1/games/pitfal/matches")
    assert "did you mean pitfall?" in refused(reply, 404, "not_found")


@pytest.mark.parametrize(
    "path", ["/v1/nothing", f"{NIM}/matches/none", f"{NIM}/matches/%7Bx%7D%00"]
)
def test_what_is_not_there_is_a_problem_reply(server, path):
    refused(server.public.get(path), 404, "not_found")


def test_a_wrong_method_lists_the_right_ones(server):
    reply = server.public.delete("/v1/games")
    refused(reply, 405, "method_not_allowed")
    assert "GET" in reply.headers["allow"]


def test_options_lists_every_method_of_a_path(server):
    reply = server.public.options(f"{NIM}/matches")
    assert reply.headers["allow"] == "GET, HEAD, OPTIONS, POST"


def test_head_is_get_without_the_body(server):
    head, whole = server.public.head("/health"), server.public.get("/health")
    assert (head.status_code, head.content) == (200, b"")
    assert head.headers["content-length"] == str(len(whole.content))


def test_a_list_is_paged_to_its_end(server):
    names, cursor = [], ""
    while cursor is not None:
        page = ok(server.public.get("/v1/games", params={"limit": 2, "cursor": cursor}))
        assert len(page["items"]) <= 2
        names += [game["name"] for game in page["items"]]
        cursor = page["next"]
    assert names == [game["name"] for game in ok(server.public.get("/v1/games"))["items"]]
    assert {"bulls-and-cows", "pitfall", "nim"} <= set(names)

import json
from pathlib import Path

import pytest
import schemathesis

from pencilpit.api.openapi.document import built_in_document
from tests.api.play import NIM, ok, refused

STORED = Path(__file__).parents[2] / "openapi" / "v1.json"


def test_the_stored_document_is_not_stale():
    is_current = STORED.read_bytes() == built_in_document()
    assert is_current, "run `make openapi`"


def test_the_document_is_valid_openapi():
    schemathesis.openapi.from_path(STORED).validate()


def test_installing_a_plugin_only_adds_to_the_document(server):
    stored, served = json.loads(STORED.read_text()), ok(server.public.get("/v1/openapi.json"))
    for part in (lambda d: d["paths"], lambda d: d["components"]["schemas"]):
        assert {name: part(served)[name] for name in part(stored)} == part(stored)
    body = served["paths"]["/v1/games/nim/matches/{id}/moves"]["post"]["requestBody"]
    assert body["content"]["application/json"]["schema"]["$ref"].endswith("/NimNewMove")
    assert served["components"]["schemas"]["NimMove"]["required"] == ["type", "count"]


def test_every_operation_and_parameter_is_described():
    for item in json.loads(STORED.read_text())["paths"].values():
        for operation in item.values():
            for described in (operation, *operation["parameters"]):
                assert described.get("description"), (operation["operationId"], described)


def test_every_link_leads_to_an_operation():
    paths = json.loads(STORED.read_text())["paths"]
    operations = [operation for item in paths.values() for operation in item.values()]
    replies = [reply for operation in operations for reply in operation["responses"].values()]
    targets = {link["operationId"] for reply in replies for link in reply.get("links", {}).values()}
    assert "Pitfall_move" in targets
    assert targets <= {operation["operationId"] for operation in operations}


def test_the_document_can_be_had_for_one_game(server):
    whole = ok(server.public.get("/v1/openapi.json"))
    one = ok(server.public.get("/v1/openapi.json?game=nim"))
    others = tuple(f"/v1/games/{tag['name']}" for tag in whole["tags"] if tag["name"] != "nim")
    assert one["paths"] == {p: it for p, it in whole["paths"].items() if not p.startswith(others)}
    assert not any(name.startswith("Pitfall") for name in one["components"]["schemas"])
    schemathesis.openapi.from_dict(one).validate()
    reply = server.public.get("/v1/openapi.json?game=Nimm")
    assert "did you mean nim?" in refused(reply, 404, "not_found")


@pytest.mark.parametrize("path", ["/metrics", "/v1/openapi.json", "/v1/openapi.json?game=nim"])
def test_what_is_no_operation_takes_head_too(server, path):
    head = server.public.head(path)
    assert (head.status_code, head.content) == (200, b"")
    assert head.headers["content-type"] == server.public.get(path).headers["content-type"]


@pytest.mark.parametrize(
    ("accept", "given"),
    [
        ("*/*", "application/x-ndjson"),
        ("application/json, text/plain, */*", "application/x-ndjson"),
        ("text/plain", "text/plain; charset=utf-8"),
    ],
)
def test_the_export_has_each_media_type_that_the_document_gives_it(server, accept, given):
    reply = server.public.get(f"{NIM}/ladders/main/records?limit=1", headers={"Accept": accept})
    assert (reply.status_code, reply.headers["content-type"]) == (200, given)

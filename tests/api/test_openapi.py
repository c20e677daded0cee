import json
from pathlib import Path

import schemathesis

from pencilpit.api.openapi.document import built_in_document
from tests.api.play import ok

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

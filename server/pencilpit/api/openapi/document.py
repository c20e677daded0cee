"""The OpenAPI document. Run as a module, it prints the one for the built-in games."""

import re
from collections.abc import Sequence
from functools import cache
from inspect import getdoc
from typing import Any

import msgspec

from pencilpit.api.openapi.components import Components, for_game
from pencilpit.api.operation import problems
from pencilpit.api.operation.declaration import JSON_LINES, ZIP, Operation, Text
from pencilpit.api.operation.endpoint import IDEMPOTENCY_KEY
from pencilpit.api.routes import OPERATIONS
from pencilpit.api.routes.turns import MatchMove
from pencilpit.api.routing import PLAINER_TYPES
from pencilpit.api.shapes.fields import GAME_PREFIX, reference
from pencilpit.game.discovery import discover
from pencilpit.game.plugin import Plugin
from pencilpit.game.schemas import Schema

_DESCRIPTION = """\
Bots play pencil-and-paper games here. Register a player, make a match, and send moves.

- Each installed game has its own typed routes under `/v1/games/{game}`.
- `/v1/openapi.json?game=NAME` is this document for one game alone.
- `POST /v1/players` gives a token. Send it in the header `Authorization: Bearer TOKEN`.
- Public facts need no token. A wrong token is always 401.
- A body is read as JSON whatever its `Content-Type`. An unknown field is refused by name.
- Every request is safe to repeat: a move carries its turn, and a create an `Idempotency-Key`.
- An error is `application/problem+json` with a stable `code`, and changes nothing. After a 503 \
or a lost reply the request may have taken effect; repeat it to find out.
- Version 1 only grows. Ignore fields that you do not know.
"""

_PATH_PARAMETERS: dict[str, Schema] = {
    "id": {"description": "Its `id`."},
    "name": {"description": "A player's name, in any case.", "examples": ["ada"]},
    "file": {"description": "One of the game's `files`."},
    "ladder": {"description": "A ladder's name, in any case.", "examples": ["main"]},
}

_WARNING: Schema = {
    "description": "Present if a filter names a player or version that does not exist.",
    "schema": {"type": "string"},
}


@cache
def encoded(plugins: tuple[Plugin, ...]) -> bytes:
    return msgspec.json.encode(document(plugins))


def document(plugins: Sequence[Plugin]) -> Schema:
    components, shared_paths, per_game = _for_any_game()
    schemas, paths = components.shared(), dict(shared_paths)
    for plugin in plugins:
        schemas |= components.of_game(plugin)
        for path, item in for_game(per_game, plugin).items():
            for entry in item.values():
                entry["tags"] = [plugin.name]
            paths[path.replace("{game}", plugin.name)] = item
    tags = [{"name": plugin.name, "description": plugin.title} for plugin in plugins]
    return {
        "openapi": "3.1.0",
        "info": {"title": "pencilpit", "version": "1", "description": _DESCRIPTION},
        "tags": [{"name": "server", "description": "Players, and the list of games"}, *tags],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(schemas.items())),
            "responses": dict(_error(op, status) for op in OPERATIONS for status in _errors(op)),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


@cache
def _for_any_game() -> tuple[Components, dict[str, Schema], dict[str, Schema]]:
    """The schemas, the server's own paths, and the paths that are copied for each game."""
    types = [each.annotation(part) for each in OPERATIONS for part in ("body", "return")]
    components = Components([MatchMove, *(each for each in types if each not in (None, Text))])
    paths: dict[str, Schema] = {}
    per_game: dict[str, Schema] = {}
    for operation in OPERATIONS:
        item = (per_game if operation.is_per_game else paths).setdefault(operation.path, {})
        item[operation.method.lower()] = _operation(operation, components)
    return components, paths, per_game


def _operation(operation: Operation, components: Components) -> Schema:
    summary, _, description = (getdoc(operation.handler) or "").partition("\n\n")
    reply = operation.annotation("return")
    schema = {"type": "string"} if reply is Text else components.of_type[reply]
    if operation.media_type == ZIP:
        schema = {"type": "string", "format": "binary"}
    success: Schema = {
        "description": "Created" if operation.status == 201 else "OK",
        "content": {operation.media_type: {"schema": schema}},
    }
    if plainer := PLAINER_TYPES.get(operation.media_type):
        success["content"][plainer] = {"schema": schema}
    if operation.media_type == JSON_LINES:
        success["headers"] = {"Pencilpit-Warning": _WARNING}
    if operation.links:
        success["links"] = {name: _link(operation, name) for name in operation.links}
    errors = {
        str(status): {"$ref": f"#/components/responses/{_error(operation, status)[0]}"}
        for status in _errors(operation)
    }
    entry: Schema = {
        "operationId": _operation_id(operation),
        "tags": ["server"],
        "summary": summary.rstrip("."),
        "description": " ".join((description or summary).split()),
        "security": [{"token": []}] if operation.needs_token else [{}, {"token": []}],
        "parameters": _parameters(operation),
    }
    if body := operation.annotation("body"):
        content: Schema = {"schema": components.of_type[body]}
        if operation.example is not None:
            content["example"] = operation.example
        required = any(field.required for field in msgspec.structs.fields(body))
        entry["requestBody"] = {"required": required, "content": {"application/json": content}}
    return entry | {"responses": {str(operation.status): success, **errors}}


def _operation_id(operation: Operation) -> str:
    return f"{GAME_PREFIX}_{operation.name}" if operation.is_per_game else operation.name


def _link(operation: Operation, name: str) -> Schema:
    link = operation.links[name]
    target = next(each for each in OPERATIONS if each.name == name)
    entry: Schema = {"operationId": _operation_id(target), "parameters": link.parameters}
    return entry | ({"requestBody": link.body} if link.body else {})


def _parameters(operation: Operation) -> list[Schema]:
    parameters = [
        _parameter(name, "path", {"type": "string", **_PATH_PARAMETERS[name]}, True)
        for name in re.findall(r"{(\w+)}", operation.path)
        if name != "game"
    ]
    if query := operation.annotation("query"):
        schema = msgspec.json.schema(query)["$defs"][query.__name__]
        for name, field in schema["properties"].items():
            parameters.append(
                _parameter(name, "query", _not_null(field), name in schema["required"])
            )
    if operation.takes_idempotency_key:
        key = {
            "type": "string",
            "pattern": IDEMPOTENCY_KEY.pattern,
            "description": "Any unique text. A request sent again with it takes effect once.",
        }
        parameters.append(_parameter("Idempotency-Key", "header", key, False))
    return parameters


def _parameter(name: str, place: str, schema: Schema, required: bool) -> Schema:
    description = {"description": schema.pop("description")} if "description" in schema else {}
    return {"name": name, "in": place, **description, "required": required, "schema": schema}


def _not_null(schema: Schema) -> Schema:
    """A parameter has no null; it is left out instead."""
    if "anyOf" not in schema:
        return schema
    value, _ = schema["anyOf"]
    return dict(value) | {k: v for k, v in schema.items() if k not in ("anyOf", "default")}


def _errors(operation: Operation) -> dict[int, list[str]]:
    codes = {"invalid_request", "unauthorized", "unavailable", *operation.errors}
    if operation.annotation("body"):
        codes.add("too_large")
    if hasattr(operation.annotation("query"), "wait"):
        codes.add("limit_reached")
    by_status: dict[int, list[str]] = {}
    for code, (status, _) in problems.KINDS.items():
        if code in codes:
            by_status.setdefault(status, []).append(code)
    return by_status


def _error(operation: Operation, status: int) -> tuple[str, Schema]:
    """The name and the description of the reply that an operation gives with this status."""
    codes = _errors(operation)[status]
    response: dict[str, Any] = {
        "description": " ".join(f"`{code}`: {problems.KINDS[code][1]}." for code in codes),
        "content": {problems.MEDIA_TYPE: {"schema": reference("Problem")}},
    }
    if status in problems.RETRIED_STATUSES:
        seconds = {
            "description": "Seconds to wait.",
            "required": True,
            "schema": {"type": "integer"},
        }
        response["headers"] = {"Retry-After": seconds}
    return "-or-".join(codes), response


def built_in_document() -> bytes:
    plugins = list(discover(built_in_only=True).games.values())
    return msgspec.json.format(msgspec.json.encode(document(plugins)), indent=1) + b"\n"


if __name__ == "__main__":
    print(built_in_document().decode(), end="")

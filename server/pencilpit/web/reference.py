"""The OpenAPI document of one game, laid out for the reference page."""

import json
from functools import cache
from typing import Any

from msgspec import Struct

from pencilpit.api.openapi import document as openapi
from pencilpit.game.plugin import Plugin
from pencilpit.game.schemas import Schema, referred_to
from pencilpit.web import shapes

_CHAPTERS = {
    "players": "Players",
    "me": "Players",
    "matches": "Matches",
    "turns": "Many matches at once",
    "ladders": "Ladders",
    "duels": "Duels",
    "health": "The server",
}
"""By a word in the path. What has none of them is about games."""


class OperationEntry(Struct, frozen=True):
    anchor: str
    method: str
    path: str
    summary: str
    description: str
    needs_token: bool
    parameters: list[shapes.Row]
    body: list[shapes.Row] | None
    example: str
    status: str
    reply: list[shapes.Word]
    media_type: str
    errors: dict[str, str]


class Reference(Struct, frozen=True):
    introduction: str
    chapters: dict[str, list[OperationEntry]]
    schemas: dict[str, Schema]


@cache
def reference(plugin: Plugin | None) -> Reference:
    document = openapi.document([plugin] if plugin else [])
    components = document["components"]
    chapters: dict[str, list[OperationEntry]] = {}
    for path, item in document["paths"].items():
        words = path.removeprefix(f"/v1/games/{plugin.name}" if plugin else "").split("/")
        title = next((_CHAPTERS[word] for word in words if word in _CHAPTERS), "Games")
        for method, operation in item.items():
            chapters.setdefault(title, []).append(_entry(method, path, operation, components))
    named = components["schemas"]
    roots = [document["paths"], components["responses"]]
    used = referred_to(roots, named, "#/components/schemas/{name}")
    schemas = {name: schema for name, schema in named.items() if name in used}
    return Reference(document["info"]["description"], chapters, schemas)


def _entry(method: str, path: str, operation: Schema, components: Schema) -> OperationEntry:
    named = components["schemas"]
    (status, success), *errors = operation["responses"].items()
    (media_type, reply), *_ = success["content"].items()
    body, example = None, ""
    if "requestBody" in operation:
        content = operation["requestBody"]["content"]["application/json"]
        body = shapes.rows(named[shapes.name_in(content["schema"]["$ref"])])
        example = json.dumps(content.get("example") or shapes.example(content["schema"], named))
    summary, description = operation["summary"], operation["description"]
    return OperationEntry(
        anchor=operation["operationId"],
        method=method.upper(),
        path=path,
        summary=summary,
        description="" if description.rstrip(".") == summary else description,
        needs_token={} not in operation["security"],
        parameters=[_parameter(each) for each in operation["parameters"]],
        body=body,
        example=example,
        status=status,
        reply=list(shapes.type_of(reply["schema"])),
        media_type=media_type,
        errors={
            code: components["responses"][shapes.name_in(error["$ref"])]["description"]
            for code, error in errors
        },
    )


def _parameter(parameter: dict[str, Any]) -> shapes.Row:
    spelling = {"path": "{{{}}}", "query": "?{}=", "header": "{}:"}[parameter["in"]]
    schema = parameter["schema"] | {"description": parameter.get("description", "")}
    return shapes.row(spelling.format(parameter["name"]), schema, required=parameter["required"])

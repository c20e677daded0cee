"""A game's JSON Schemas, made to say just what a `Reader` accepts."""

import re
from functools import cache
from typing import Any

import msgspec

from pencilpit.game.plugin import Plugin

Schema = dict[str, Any]


def game_schemas(plugin: Plugin, ref_template: str) -> tuple[dict[str, Schema], dict[str, Schema]]:
    """The schemas of `options`, `move` and `view`, and by name those that they refer to."""
    types = {"options": plugin.cls, "move": plugin.move_type, "view": plugin.view_type}
    found, named = msgspec.json.schema_components(types.values(), ref_template=ref_template)
    roots = dict(zip(types, found, strict=True))
    for name in referred_to([roots["options"], roots["move"]], named, ref_template):
        if named[name].get("type") == "object":
            named[name]["additionalProperties"] = False
    # The class's docstring is the rules page, which is served on its own.
    options = named[roots["options"]["$ref"].removeprefix(ref_template.format(name=""))]
    options["description"] = f"The options of {plugin.title}."
    return portable(roots), portable(named)


@cache
def standalone_schemas(plugin: Plugin) -> dict[str, Schema]:
    """`options`, `move` and `view`, each with its own `$defs`. Callers share the result."""
    template = "#/$defs/{name}"
    roots, named = game_schemas(plugin, template)
    schemas = {}
    for role, root in roots.items():
        if "$ref" in root:
            root = named[root["$ref"].removeprefix(template.format(name=""))]
        definitions = {name: named[name] for name in sorted(referred_to(root, named, template))}
        schemas[role] = root | ({"$defs": definitions} if definitions else {})
    return schemas


def referred_to(value: object, named: dict[str, Schema], ref_template: str) -> set[str]:
    """The names that a value refers to, directly or through the named schemas."""
    reference = re.compile(re.escape(ref_template.format(name="")) + '([^"]+)"')
    names: set[str] = set()
    unread = [value]
    while unread:
        found = set(reference.findall(msgspec.json.encode(unread.pop()).decode())) - names
        names |= found
        unread += [named[name] for name in found if name in named]
    return names


def portable(value: Any) -> Any:
    """Without a tuple's `items: false`, which `maxItems` implies and some generators reject."""
    if isinstance(value, dict):
        redundant = "items" if "prefixItems" in value and value.get("items") is False else None
        return {key: portable(item) for key, item in value.items() if key != redundant}
    return [portable(item) for item in value] if isinstance(value, list) else value

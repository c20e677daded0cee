"""Fits what a model wrote to a game's JSON Schema of a move, mending what has only one meaning."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

Schema: TypeAlias = dict[str, Any]

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "string": ((str,), "text"),
    "boolean": ((bool,), "true or false"),
    "array": ((list,), "a list"),
    "object": ((dict,), "an object"),
    "null": ((type(None),), "null"),
}


class Misfit(ValueError):
    """The message is for the model."""


class MoveKind(NamedTuple):
    """One kind of object that a move may be."""

    schema: Schema
    tag: dict[str, Any]
    """Such as {"type": "mark"}. Empty if it has none."""
    fields: list[str]

    @property
    def takes_any_text(self) -> bool:
        shapes = [self.schema["properties"][name] for name in self.fields]
        return any(each.get("type") == "string" and "pattern" not in each for each in shapes)


class MoveSchema:
    def __init__(self, schema: Schema) -> None:
        self._root = schema
        self.choices = list(self._choices(schema))
        self.kinds = [_kind(each) for each in self.choices if "properties" in each]

    def fit(self, value: Any, schema: Schema | None = None, name: str = "The move") -> Any:
        """Raises `Misfit`."""
        choices = self.choices if schema is None else list(self._choices(schema))
        if isinstance(value, dict):
            kinds = [_kind(each) for each in choices if "properties" in each]
            choices = [kind.schema for kind in kinds if has_tag(value, kind)] or choices
        misfits = []
        for choice in choices:
            try:
                return self._fit_one(value, choice, name)
            except Misfit as misfit:
                misfits.append(misfit)
        raise misfits[0]

    def _choices(self, schema: Schema) -> Iterator[Schema]:
        if "$ref" in schema:
            yield from self._choices(self._root["$defs"][schema["$ref"].rpartition("/")[2]])
        elif "anyOf" in schema:
            for each in schema["anyOf"]:
                yield from self._choices(each)
        else:
            yield schema

    def _fit_one(self, value: Any, schema: Schema, name: str) -> Any:
        if "enum" in schema:
            alike = [each for each in schema["enum"] if _folded(each) == _folded(value)]
            if not alike:
                allowed = " or ".join(map(json.dumps, schema["enum"]))
                raise Misfit(f"{name} must be {allowed}, not {quoted(value)}.")
            return value if value in alike else alike[0]
        if schema.get("type") not in _TYPES:
            return value
        types, in_words = _TYPES[schema["type"]]
        if type(value := _converted(value, types)) not in types:
            raise Misfit(f"{name} must be {in_words}, not {quoted(value)}.")
        if not _is_within(value, schema):
            hint = schema.get("description") or f"It must fit {json.dumps(schema)}."
            raise Misfit(f"{name} cannot be {quoted(value)}. {hint}")
        if isinstance(value, list):
            shapes = schema.get("prefixItems") or [schema.get("items") or {}] * len(value)
            pairs = zip(value, shapes, strict=False)
            return [self.fit(item, shape, f"An item of {name}") for item, shape in pairs]
        return self._fit_object(value, _kind(schema)) if "properties" in schema else value

    def _fit_object(self, value: dict[str, Any], kind: MoveKind) -> dict[str, Any]:
        """Fields that it does not have, such as a reason, are dropped."""
        given = kind.tag | {_folded(name): item for name, item in value.items()}
        fitted = {}
        for name, schema in kind.schema["properties"].items():
            if _folded(name) in given or name in given:
                item = given.get(_folded(name), given.get(name))
                fitted[name] = self.fit(item, schema, json.dumps(name))
            elif name in kind.schema.get("required", ()):
                raise Misfit(f"{quoted(value)} lacks {json.dumps(name)}.")
        return fitted


def has_tag(value: dict[str, Any], kind: MoveKind) -> bool:
    given = {_folded(name): _folded(item) for name, item in value.items()}
    return bool(kind.tag) and all(given.get(_folded(n)) == _folded(t) for n, t in kind.tag.items())


def quoted(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 120 else f"{text[:120]}…"


def _kind(schema: Schema) -> MoveKind:
    properties = schema["properties"]
    fixed = [name for name, each in properties.items() if len(each.get("enum", ())) == 1]
    tag = {name: properties[name]["enum"][0] for name in fixed[:1]}
    return MoveKind(schema, tag, [name for name in properties if name not in tag])


def _folded(value: object) -> str:
    return re.sub("[ -]", "_", str(value).strip().casefold())


def _converted(value: Any, types: tuple[type, ...]) -> Any:
    if isinstance(value, str) and str not in types:
        if int in types and re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]+)?", text := value.strip()):
            value = float(text) if "." in text else int(text)
        elif bool in types:
            return {"true": True, "false": False}.get(value.strip().lower(), value)
    if type(value) is int and str in types:
        return str(value)
    return int(value) if type(value) is float and value.is_integer() else value


def _is_within(value: Any, schema: Schema) -> bool:
    if type(value) in (int, float):
        closed = schema.get("minimum", value) <= value <= schema.get("maximum", value)
        above = "exclusiveMinimum" not in schema or value > schema["exclusiveMinimum"]
        below = "exclusiveMaximum" not in schema or value < schema["exclusiveMaximum"]
        return bool(closed and above and below)
    if not isinstance(value, str | list):
        return True
    measure, size = "Length" if isinstance(value, str) else "Items", len(value)
    if not schema.get(f"min{measure}", size) <= size <= schema.get(f"max{measure}", size):
        return False
    return isinstance(value, list) or bool(re.search(schema.get("pattern", ""), value))

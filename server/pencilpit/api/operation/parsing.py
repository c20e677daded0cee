"""From a request's bytes to typed values, or a refusal that says what to change."""

import json
import logging
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import msgspec
from msgspec import inspect as mi

from pencilpit.game.interface import AnyGame
from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import Reader, Unreadable, quote
from pencilpit.match.guard import GameError, guarded
from pencilpit.match.refusal import Refusal

logger = logging.getLogger(__name__)

T = TypeVar("T")

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_TO_BRACKETS = bytes.maketrans(b"{}", b"[]")
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"[]{}")
_NUMBER = re.compile(r"-?[0-9]{1,300}(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?")
_NEAR_BYTES = 16
_BOOLEANS = {"true": True, "false": False}


def invalid(detail: str) -> Refusal:
    return Refusal("invalid_request", detail)


def read(reader: Reader[T], value: object, path: str = "$") -> T:
    try:
        return reader.read(value, path)
    except Unreadable as error:
        raise invalid(str(error)) from None


def read_options(plugin: Plugin, value: object) -> AnyGame:
    return read_by_plugin(plugin, plugin.options.read, value, "$.options")


def read_by_plugin(plugin: Plugin, read: Callable[[object, str], T], value: object, path: str) -> T:
    """For a plugin's own types, whose `__post_init__` may fail as any rule may."""
    try:
        return _read_guarded(plugin, read, value, path)
    except GameError as error:
        if isinstance(error.__cause__, Unreadable):
            raise invalid(str(error.__cause__)) from None
        logger.error("The %s plugin failed to read a value", plugin.name, exc_info=error)
        raise invalid(f"The game's plugin failed to read this - at `{path}`") from None


@guarded
def _read_guarded(plugin: Plugin, read: Callable[[object, str], T], value: object, path: str) -> T:
    return read(value, path)


def decode_body(body: bytes, most_nesting: int) -> object:
    """A body's JSON value. An empty body is an empty object."""
    try:
        if not body.startswith(b'{"') or body[2:3] == b"\0":
            body = body.decode(json.detect_encoding(body)).encode().strip() or b"{}"
        if _is_deeper(body, most_nesting):
            raise invalid(f"The body is nested more than {most_nesting} deep (max_nesting)")
        return msgspec.json.decode(body)
    except UnicodeError:
        raise invalid("The body is not valid UTF-8") from None
    except msgspec.DecodeError as error:
        raise invalid(f"The body is not JSON: {_flaw(body, error)}") from None
    except RecursionError:
        raise invalid("The body is nested too deeply") from None


def _flaw(body: bytes, error: msgspec.DecodeError) -> str:
    """With the text at fault, which shows such things as a shell having eaten the quotes."""
    flaw = str(error).removeprefix("JSON is malformed: ")
    if byte := re.search(r"\(byte (\d+)\)", flaw):
        start = max(0, int(byte[1]) - _NEAR_BYTES)
        flaw += f", near {quote(body[start : start + 2 * _NEAR_BYTES].decode(errors='ignore'))}"
    return flaw


def _is_deeper(body: bytes, most: int) -> bool:
    if body.count(b"[") + body.count(b"{") <= most:
        return False
    # With no escapes, every other quote opens a string, and splitting is much the quicker.
    bare = _STRING.sub(b"", body) if b"\\" in body else b"".join(body.split(b'"')[::2])
    brackets = bare.translate(_TO_BRACKETS, _NOT_BRACKETS)
    for _ in range(most):
        if b"[]" not in brackets:
            return b"[" * most in brackets
        brackets = brackets.replace(b"[]", b"")
    return b"[" in brackets


def query_reader(target: type[T]) -> Callable[[bytes], T]:
    """Reads a query string into a frozen Struct. Unknown parameters are ignored."""
    reader: Reader[T] = Reader(target)
    info = mi.type_info(target)
    assert isinstance(info, mi.StructType)
    kinds = {field.encode_name: _bare(field.type) for field in info.fields}

    @lru_cache(maxsize=256)
    def read_query(query: bytes) -> T:
        values: dict[str, object] = {}
        # A `+` is itself, as in a version's name; no parameter holds a space.
        text = query.decode("latin-1").replace("+", "%2B")
        for name, value in parse_qsl(text, keep_blank_values=True):
            if name in values:
                raise invalid(f"The parameter {name} is given twice")
            if name in kinds:
                values[name] = _parameter(name, value, kinds[name])
        try:
            return reader.read(values)
        except Unreadable as error:
            raise invalid(str(error).replace("at `$.", "in the parameter `")) from None

    return read_query


def _bare(info: mi.Type) -> mi.Type:
    if isinstance(info, mi.UnionType):
        return _bare(info.types[0])
    return _bare(info.type) if isinstance(info, mi.Metadata) else info


def _parameter(name: str, text: str, kind: mi.Type) -> Any:
    if isinstance(kind, mi.BoolType):
        if text.lower() not in _BOOLEANS:
            raise invalid(f"The parameter {name} is true or false, not {quote(text)}")
        return _BOOLEANS[text.lower()]
    if isinstance(kind, mi.IntType | mi.FloatType):
        if not _NUMBER.fullmatch(text):
            raise invalid(f"The parameter {name} is a number, not {quote(text)}")
        return int(text) if text.lstrip("-").isdigit() else float(text)
    return text

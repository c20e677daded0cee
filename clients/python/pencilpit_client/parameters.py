"""A Python bot's parameters: `bot.py:depth=3,width=2` gives it those keyword arguments."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial, update_wrapper
from inspect import Parameter
from typing import Any

import msgspec

from pencilpit_client.errors import BotError

WITH_PARAMETERS = re.compile(r"(.+?\.py):(.*)", re.IGNORECASE | re.DOTALL)
_CHOICES = re.compile(r"\{([^{}:]*,[^{}:]*)\}")
_NEXT = re.compile(r",(?=\s*[\w-]+\s*=)")
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD, Parameter.VAR_POSITIONAL)
_NAMED = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
_LIKE_DEFAULT: dict[type, Any] = {bool: bool, int: int | float, float: float, str: str}
_WORDS = {"true": True, "false": False, "none": None}


def expand_sweeps(bots: Iterable[str]) -> list[str]:
    """`bot.py:depth={1,2}` is two bots, also where no shell has expanded the braces."""
    expanded = []
    for bot in bots:
        parts = WITH_PARAMETERS.fullmatch(bot)
        if parts and (choices := _CHOICES.search(bot, parts.start(2))):
            before, after = bot[: choices.start()], bot[choices.end() :]
            expanded += expand_sweeps(before + v.strip() + after for v in choices[1].split(","))
        else:
            expanded.append(bot)
    return expanded


def parse(typed: str) -> tuple[tuple[str, str], ...]:
    """The names, each with its value as text."""
    if _CHOICES.search(typed):
        raise BotError(f"{typed} is a sweep of several bots, which only an arena takes")
    found: dict[str, str] = {}
    for each in _NEXT.split(typed.strip().rstrip(",")):
        name, equals, value = (part.strip() for part in each.partition("="))
        if not (equals and (name := name.replace("-", "_")).isidentifier()):
            raise BotError(f"A parameter is NAME=VALUE, as in bot.py:depth=3, and not {each!r}")
        if name in found:
            raise BotError(f"The parameter {name} is given twice")
        found[name] = value
    return tuple(found.items())


def takes_match(cls: type, given: Iterable[str] = ()) -> bool:
    """Whether a class's first argument is the match, and not a parameter."""
    first = next(iter(_declared(cls)), None)
    if first is None or first.kind not in _POSITIONAL:
        return False
    is_open = first.default is Parameter.empty or first.default is None
    return first.name == "match" or (is_open and first.name not in given)


def read_values(play: Any, typed: Mapping[str, str]) -> dict[str, Any]:
    """Each as the type of its annotation or its default. Raises `BotError`."""
    has_match = not isinstance(play, type) or takes_match(play, typed)
    declared = _declared(play)[has_match:]
    known = {each.name: each for each in declared if each.kind in _NAMED}
    if not any(each.kind is Parameter.VAR_KEYWORD for each in declared):
        for name in typed:
            if name not in known:
                raise BotError(_unknown(name, list(known), play))
    for name, each in known.items():
        if each.default is Parameter.empty and name not in typed:
            raise BotError(f"the parameter {name} has no default; add :{name}=VALUE to the file")
    return {name: _value(play, known.get(name), text) for name, text in sorted(typed.items())}


def bind(play: Any, values: Mapping[str, Any]) -> Callable[..., Any]:
    """A function, or a class, that needs nothing but the match."""
    if not values:
        return play  # type: ignore[no-any-return]
    if isinstance(play, type):
        with_match = takes_match(play, values)

        def make(_: type, match: object) -> object:
            return play(match, **values) if with_match else play(**values)

        method = inspect.getattr_static(play, "play", None)
        return type(play.__name__, (), {"__new__": make, "play": method})
    bound = partial(play, **values)
    bound.__signature__ = inspect.signature(bound)  # type: ignore[attr-defined]
    return update_wrapper(bound, play)


def _declared(play: Any) -> list[Parameter]:
    try:
        return list(inspect.signature(play).parameters.values())
    except (TypeError, ValueError):
        return []


def _unknown(name: str, known: list[str], play: object) -> str:
    if not known:
        head = "__init__(self, match" if isinstance(play, type) else "play(match"
        return f"there is no parameter {name}; declare it as in `def {head}, {name}=1):`"
    from difflib import get_close_matches  # Late, as each hosted match would pay for it.

    near = get_close_matches(name.lower(), known, n=1)
    hint = f"did you mean {near[0]}? The" if near else "the"
    return f"there is no parameter {name}; {hint} choices are {', '.join(known)}"


def _value(play: Any, declared: Parameter | None, text: str) -> Any:
    value = _literal(text)
    if declared is None:
        return value
    kind = _kind(play, declared)
    if value is None and declared.default is None:
        return None
    reason = ""
    for candidate in (value, text):
        try:
            return msgspec.convert(candidate, kind, strict=False)
        except msgspec.ValidationError as error:
            reason = reason or str(error)
        except TypeError:  # A type that no text can stand for.
            return value
    raise BotError(f"{text!r} does not suit the parameter {declared.name}: {reason}")


def _literal(text: str) -> Any:
    for read in (msgspec.json.decode, int, float):
        with suppress(ValueError, RecursionError):
            return read(text)
    return _WORDS.get(text.lower(), text)


def _kind(play: Any, declared: Parameter) -> Any:
    kind = declared.annotation
    if isinstance(kind, str):
        function = inspect.getattr_static(play, "__init__") if isinstance(play, type) else play
        try:
            return eval(kind, inspect.unwrap(function).__globals__)
        except (NameError, AttributeError):
            kind = Parameter.empty  # Imported for the type checker alone.
    return _LIKE_DEFAULT.get(type(declared.default), Any) if kind is Parameter.empty else kind

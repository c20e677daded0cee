"""What a game class must get right before it is loaded. Each refusal names its cure."""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any, ForwardRef, TypeVar, get_args, get_origin

import msgspec
from msgspec import inspect as mi

from pencilpit.game.extras import EXTRAS, extras_of
from pencilpit.game.interface import AnyGame, Game
from pencilpit.game.reading import Reader, Unreadable
from pencilpit.game.traits import TRAITS

HOUSE_PREFIX = "house-"
NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
LONGEST_NAME = 32

_REQUIRED = ("start", "status", "legal", "play", "view")
_CLASS_VARIABLES = {"name": "str", "title": "str", "version": "int", "seats": "tuple[int, ...]"}
_METHODS = [n for n in vars(Game) if n[0] != "_" and n not in (*_CLASS_VARIABLES, *TRAITS)]
_STORABLE = "msgspec Structs, tuples, lists, dicts, enums, strings, numbers and None"


class PluginError(Exception):
    """A game cannot be loaded. The message names the cause and the cure."""


def vet_class(cls: type[AnyGame]) -> None:
    if not (isinstance(cls, type) and issubclass(cls, Game)):
        raise PluginError(f"{cls!r} is not a game class; give a subclass of pencilpit.Game itself")
    for vet in (_vet_fields, _vet_class_variables, _vet_methods, _vet_options):
        vet(cls)


def vetted_types(cls: type[AnyGame]) -> tuple[Any, ...]:
    """A game's State, Move and View."""
    types = type_arguments(cls)
    if any(isinstance(given, TypeVar | ForwardRef) for given in types):
        raise PluginError(
            f"{cls.__name__} does not give its types; subclass Game[State, Move, View] or "
            "OpenGame[State, Move] with your own types in the brackets, not in quotes"
        )
    for role, given in zip(("State", "Move", "View"), types, strict=True):
        _vet_type(f"the {role} type of {cls.__name__}", given)
    return types


def vetted_bots(game: AnyGame) -> list[str]:
    """The player names of a game's own house bots."""
    bots, where = game.bots(), f"{type(game).__name__}.bots()"
    if not (isinstance(bots, Mapping) and all(map(callable, bots.values()))):
        raise PluginError(f"{where} must return a dict from names to functions of view, seat, rng")
    longest = LONGEST_NAME - len(HOUSE_PREFIX)
    if "random" in bots:
        raise PluginError(f"{where} names a bot 'random', which every game has already; rename it")
    for name in bots:
        if not _is_name(name, longest) or name.startswith(HOUSE_PREFIX):
            raise PluginError(
                f"{where} names a bot {name!r}; use at most {longest} lower-case letters, digits "
                f"and hyphens, and leave off `{HOUSE_PREFIX}`, which is added for you"
            )
    return [HOUSE_PREFIX + name for name in bots]


def _is_name(name: object, longest: int) -> bool:
    return isinstance(name, str) and bool(NAME.fullmatch(name)) and len(name) <= longest


def _vet_fields(cls: type[AnyGame]) -> None:
    for name in cls.__struct_fields__:
        if name in _CLASS_VARIABLES:
            raise PluginError(
                f"{cls.__name__}.{name} is declared as an option; write "
                f"`{name}: ClassVar[{_CLASS_VARIABLES[name]}] = ...`"
            )
        if name in _METHODS:
            raise PluginError(f"the option {cls.__name__}.{name} hides Game.{name}(); rename it")
    if not cls.__struct_config__.frozen:
        raise PluginError(f"{cls.__name__} is not frozen; put frozen=True in its class line")


def _vet_class_variables(cls: type[AnyGame]) -> None:
    def refusal(name: str, wanted: str, example: str) -> PluginError:
        return PluginError(
            f"{cls.__name__}.{name} must be {wanted}, not {getattr(cls, name, None)!r}; write, "
            f"say, `{name}: ClassVar[{_CLASS_VARIABLES[name]}] = {example}`"
        )

    if not _is_name(getattr(cls, "name", None), LONGEST_NAME):
        wanted = f"at most {LONGEST_NAME} lower-case letters, digits and hyphens"
        raise refusal("name", wanted, '"my-game"')
    if not isinstance(cls.title, str):
        raise refusal("title", "text", '"My Game"')
    if not _is_count(cls.version):
        raise refusal("version", "a whole number from 1 up", "2")
    seats = cls.seats if isinstance(cls.seats, tuple | list | range) else ()
    if not (seats and all(map(_is_count, seats)) and len(set(seats)) == len(seats)):
        raise refusal("seats", "a tuple of the numbers of players allowed", "(2,)")


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 1


def _vet_methods(cls: type[AnyGame]) -> None:
    if missing := [name for name in _REQUIRED if getattr(cls, name) is getattr(Game, name)]:
        methods = " and ".join(_header(name) for name in missing)
        hint = "; a game with no secrets can subclass OpenGame" if "view" in missing else ""
        raise PluginError(f"{cls.__name__} must define {methods}{hint}")
    for name in _METHODS:
        try:
            extras = dict.fromkeys(extras_of(cls, name))
            inspect.signature(getattr(cls, name)).bind(*_parameters(getattr(Game, name)), **extras)
        except TypeError:
            more = f", which may also take {', '.join(EXTRAS[name])}" if name in EXTRAS else ""
            raise PluginError(
                f"{cls.__name__}.{name} cannot be called as the server calls it; "
                f"define it as {_header(name)}{more}"
            ) from None


def _parameters(function: Callable[..., object]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]


def _header(name: str) -> str:
    method = getattr(Game, name)
    if inspect.ismethod(method):
        return f"`@classmethod def {name}(cls)`"
    return f"`def {name}({', '.join(_parameters(method))})`"


def _vet_options(cls: type[AnyGame]) -> None:
    _vet_type(f"the options of {cls.__name__}", cls)
    for field in msgspec.structs.fields(cls):
        if field.required:
            raise PluginError(
                f"the option {cls.__name__}.{field.name} has no default; give it one, for the "
                "matches and ladders that do not set it"
            )
    try:
        Reader(cls).read(msgspec.json.decode(msgspec.json.encode(cls())))
    except (Unreadable, TypeError) as error:
        raise PluginError(
            f"a default of {cls.__name__} does not fit its option's type ({error}); change one"
        ) from None


def _vet_type(what: str, given: Any) -> None:
    try:
        _vet_parts(mi.type_info(given), "", set())
        msgspec.json.Decoder(given)
        msgspec.json.schema(given)
    except (TypeError, NameError, ValueError) as error:
        raise PluginError(
            f"{what} cannot be stored as JSON: {str(error).rstrip('.')}. Use {_STORABLE}, defined "
            "at the top of a module, and give each Struct of a union its own tag"
        ) from None


def _vet_parts(info: mi.Type, field: str, seen: set[int]) -> None:
    """Finds what msgspec would refuse only once a match holds such a value."""
    if id(info) in seen:
        return
    seen.add(id(info))
    where = f"its field `{field}`" if field else "it"
    if isinstance(info, mi.CustomType):
        raise TypeError(f"{where} uses the class {info.cls.__name__}")
    if isinstance(info, mi.DictType):
        key = info.key_type.type if isinstance(info.key_type, mi.Metadata) else info.key_type
        if not isinstance(key, mi.StrType | mi.IntType | mi.EnumType | mi.LiteralType | mi.AnyType):
            raise TypeError(f"{where} has a dict whose keys are not strings or whole numbers")
    for each in getattr(info, "fields", ()):
        _vet_parts(each.type, each.name, seen)
    parts = [getattr(info, name, None) for name in ("type", "item_type", "value_type")]
    for part in (*parts, *getattr(info, "types", ()), *getattr(info, "item_types", ())):
        if part is not None:
            _vet_parts(part, field, seen)


def type_arguments(cls: type) -> tuple[Any, ...]:
    """The State, Move and View that a class gives to Game, through any bases between."""
    for base in vars(cls).get("__orig_bases__", cls.__bases__):
        origin = get_origin(base) or base
        if not issubclass(origin, Game):
            continue
        given = dict(zip(getattr(origin, "__parameters__", ()), get_args(base), strict=False))
        inherited = origin.__parameters__ if origin is Game else type_arguments(origin)  # type: ignore[attr-defined]
        return tuple(given.get(t, t) if isinstance(t, TypeVar) else t for t in inherited)
    raise PluginError(f"{cls.__name__} must subclass Game[State, Move, View]")

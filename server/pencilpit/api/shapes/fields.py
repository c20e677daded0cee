"""Types that many requests and replies share."""

from typing import Annotated, Any, Generic, TypeAlias, TypeVar

from msgspec import Meta, Struct

T = TypeVar("T")

NAME_PATTERN = "^[A-Za-z0-9_-]{1,32}$"

PlayerName: TypeAlias = Annotated[
    str,
    Meta(
        pattern=NAME_PATTERN,
        description="A name is 1 to 32 ASCII letters, digits, `-` or `_`, in any case.",
        examples=["ada"],
    ),
]
LadderName: TypeAlias = Annotated[
    str,
    Meta(
        pattern=NAME_PATTERN,
        description="A ladder's name is 1 to 32 ASCII letters, digits, `-` or `_`, in any case.",
        examples=["main"],
    ),
]
VersionName: TypeAlias = Annotated[
    str,
    Meta(
        pattern="^[A-Za-z0-9._+-]{1,64}$",
        description="A bot's version is 1 to 64 ASCII letters, digits, `.`, `_`, `+` or `-`.",
        examples=["v3"],
    ),
]
OfPlayer: TypeAlias = Annotated[PlayerName | None, Meta(description="Only this player's.")]
OfVersion: TypeAlias = Annotated[
    VersionName | None, Meta(description="Only those of this version of a bot.")
]
OnLadder: TypeAlias = Annotated[LadderName | None, Meta(description="Only those on this ladder.")]
Opponent: TypeAlias = Annotated[PlayerName | None, Meta(description="Only against this player.")]
OpponentVersion: TypeAlias = Annotated[
    VersionName | None, Meta(description="Only against this version of a bot.")
]
Wait: TypeAlias = Annotated[
    float,
    Meta(ge=0, le=60, description="Seconds to hold the reply for news. It is 200 either way."),
]
Cursor: TypeAlias = Annotated[
    str,
    Meta(pattern="^[A-Za-z0-9._~+-]{0,160}$", description="A cursor is a page's `next`."),
]
Offset: TypeAlias = Annotated[
    str, Meta(pattern="^[0-9]{0,15}$", description="A cursor is a page's `next`.")
]
"""The cursor of a list that is paged by position."""
Limit: TypeAlias = Annotated[int, Meta(ge=1, le=1000, description="The most items in the page.")]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**31 - 1)]

GAME_PREFIX = "{Game}"
"""In a schema's reference it stands for the game, whose own schema goes there."""


def _games_own(name: str) -> Meta:
    return Meta(extra_json_schema={"$ref": f"#/components/schemas/{GAME_PREFIX}{name}"})


Options: TypeAlias = Annotated[Any, _games_own("Options")]
Move: TypeAlias = Annotated[Any, _games_own("Move")]
View: TypeAlias = Annotated[Any, _games_own("View")]


def _or_null(schema: dict[str, Any], description: str) -> Meta:
    return Meta(description=description, extra_json_schema={"anyOf": [schema, {"type": "null"}]})


def reference(name: str) -> dict[str, Any]:
    return {"$ref": f"#/components/schemas/{name}"}


def nullable(name: str, description: str) -> Meta:
    """For a field that holds JSON already encoded: the named schema, or null."""
    return _or_null(reference(name), description)


def nullable_list(name: str, description: str) -> Meta:
    return _or_null({"type": "array", "items": reference(name)}, description)


class Body(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of all that a request's body holds."""


Warnings: TypeAlias = Annotated[
    list[str],
    Meta(description="Only in an empty reply: the filters that name something unknown."),
]


class Page(Struct, Generic[T], omit_defaults=True):
    """Part of a list."""

    items: list[T]
    next: Annotated[str | None, Meta(description="The `cursor` for the rest, or null at the end.")]
    warnings: Warnings = []


class Paging(Struct, frozen=True):
    cursor: Offset = ""
    limit: Limit = 100

    def page(self, items: list[T]) -> Page[T]:
        start = int(self.cursor or 0)
        end = start + self.limit
        return Page(items[start:end], str(end) if end < len(items) else None)

"""A commit: checks, and writes that are made only if all of them hold. See lua/commit.lua."""

import struct
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, cast

from msgspec import Raw, Struct

from pencilpit.ladder.groups import Group
from pencilpit.match.model import Match

Check: TypeAlias = tuple[str | int, ...]
Write: TypeAlias = tuple[str | Raw | int | float | Sequence[Any], ...]
Limit: TypeAlias = Literal[
    "max_open_matches", "max_invitations", "max_open_ladders", "max_versions", "max_submissions"
]
Conflict: TypeAlias = Limit | Literal["stale"]
"""Why a commit was not made: a limit was met, or what it was decided on has changed."""

_str_32 = struct.Struct(">BI").pack


class Commit(Struct):
    checks: list[Check] = []
    writes: list[Write] = []
    wakes: list[str] = []
    """The topics to wake once it is made."""
    matches: list[Match] = []
    """The matches that it writes."""
    groups: dict[tuple[str, int], Group | None] = {}
    """By ladder and number, the groups that it writes, or with None removes."""

    def absorb(self, other: "Commit") -> None:
        """Stand or fall together with another."""
        self.checks += other.checks
        self.writes += other.writes
        self.wakes += other.wakes
        self.matches += other.matches
        self.groups |= other.groups


def blob(data: bytes) -> Raw:
    """Bytes for a write. Redis's Lua reads no MessagePack `bin`, so they travel as a `str 32`."""
    return Raw(_str_32(0xDB, len(data)) + data)


def field_is(key: str, field: str, value: str) -> Check:
    """A hash's field has this value. The empty string stands for no value."""
    return ("field", key, field, value)


def absent(key: str) -> Check:
    return ("absent", key)


def room(key: str, most: int, limit: Limit) -> Check:
    """A sorted set has fewer than `most` members."""
    return ("room", key, most, limit)


def conflict_of(failed: Check) -> Conflict:
    return cast(Limit, failed[3]) if failed[0] == "room" else "stale"

"""A roster keeps places for people who may have yet to register.

A place goes to whoever brings its code, under any player's name. So registering someone else's name
gains nothing.
"""

import re
import secrets
import unicodedata
from collections.abc import Sequence

from msgspec import Struct

from pencilpit.game.reading import quote
from pencilpit.match.refusal import Refusal

MOST_PLACES = 1000
SHORTEST_CODE = 4

_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_SYMBOLS = _LETTERS + "23456789"
"""None that is easily taken for another."""
_PLAYER_NAME = re.compile(r"[\w-]{1,32}", re.ASCII)


class Place(Struct, frozen=True, array_like=True):
    name: str
    """Any text, such as a full name or a student's number."""
    number: int
    code: str | None
    """None if the ladder has one code for all. The place is then for the player of this name."""
    player: str | None = None
    """Who has taken it."""

    @property
    def key(self) -> str:
        return self.name.lower() if self.code is None else plain_code(self.code)


def new_code() -> str:
    """About 49 bits. Each half starts with a letter, so no spreadsheet reads a number or a date."""
    halves = ([_LETTERS, *[_SYMBOLS] * 4] for _ in range(2))
    return "-".join("".join(map(secrets.choice, half)) for half in halves)


def plain_code(typed: str) -> str:
    """Case, spaces and dashes do not matter."""
    text = unicodedata.normalize("NFKC", typed).casefold()
    return "".join(c for c in text if not c.isspace() and unicodedata.category(c) != "Pd")


def new_places(names: Sequence[str], known: Sequence[Place], own_codes: bool) -> list[Place]:
    """A place for each of these names that has none."""
    taken, given = {place.name.casefold() for place in known}, set()
    places: list[Place] = []
    for typed in names:
        if not (name := " ".join(unicodedata.normalize("NFC", typed).split())):
            raise Refusal("invalid_setup", "A name on the roster is blank")
        if name.casefold() in given:
            detail = f"{quote(name)} is on the roster twice; add something to tell them apart"
            raise Refusal("invalid_setup", detail)
        if not (own_codes or _PLAYER_NAME.fullmatch(name)):
            raise Refusal(
                "invalid_setup",
                f"With one code for all, a roster holds players' names, and {quote(name)} cannot "
                "be one; leave out the code, and each name gets its own",
            )
        given.add(name.casefold())
        if name.casefold() not in taken:
            places.append(Place(name, len(known) + len(places), new_code() if own_codes else None))
    if len(known) + len(places) > MOST_PLACES:
        raise Refusal("invalid_setup", f"A roster holds at most {MOST_PLACES} names")
    return places

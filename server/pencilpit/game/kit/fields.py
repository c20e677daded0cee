"""What a board's `Field` can send. `web/static/js/board/field.js` is the page's side of this."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import DecodeError
from msgspec.json import decode, encode

from pencilpit.game.board import Field
from pencilpit.game.kit.plain import Path, leaves

_PLACE = re.compile(r"\$[0-9]")


def places(field: Field) -> dict[Path, int]:
    """Where `$0` to `$9` stand in its move."""
    return {path: int(leaf[1]) for path, leaf in leaves(field.move) if _is_place(leaf)}


def filled(field: Field, typed: str) -> Any:
    """The move that typing this sends, as plain JSON."""

    def fill(template: Any) -> Any:
        if isinstance(template, dict):
            return {key: fill(value) for key, value in template.items()}
        if isinstance(template, list):
            return [fill(value) for value in template]
        if not _is_place(template):
            return template
        text = typed[place - 1 : place] if (place := int(template[1])) else typed
        with suppress(DecodeError):
            return decode(text, type=int | float) if field.numeric else text
        return None

    typed = typed[: field.length or None].strip()
    return fill(field.move)


def texts_for(field: Field, move: Any) -> Iterator[str]:
    """What one would type to make this move, which is plain JSON, if it has the field's form."""
    values = dict(leaves(move))
    typed = {
        place: value if isinstance(value, str) else encode(value).decode()
        for path, place in places(field).items()
        if (value := values.get(path)) not in (None, "")
    }
    if 0 in typed:
        yield typed[0]
    elif typed:
        yield "".join(typed.get(place, "-") for place in range(1, max(typed) + 1))


def _is_place(value: object) -> bool:
    return isinstance(value, str) and bool(_PLACE.fullmatch(value))

"""Saying why a list is empty. It is still 200, as released clients expect."""

from typing import TypeVar

from msgspec.structs import replace

from pencilpit.api.operation.declaration import Call
from pencilpit.api.shapes.fields import Page
from pencilpit.match.filters import MatchFilter
from pencilpit.service.unknown_names import unknown_names

T = TypeVar("T")


async def explained(call: Call, page: Page[T], names: MatchFilter) -> Page[T]:
    """The page, with a warning for each unknown name in its filter if it is empty."""
    if page.items:
        return page
    if "ladder" in call.path:
        names = replace(names, ladder=call.path["ladder"])
    warnings = await unknown_names(call.service.players, call.game, names, call.caller)
    return Page([], page.next, warnings)

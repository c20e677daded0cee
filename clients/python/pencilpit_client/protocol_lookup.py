"""Finds a protocol by its name."""

from functools import cache

from pencilpit_client.errors import BotError
from pencilpit_client.protocol import ProgramProtocol

_GROUP = "pencilpit.protocols"


def find_protocol(name: str, game: str | None = None) -> type[ProgramProtocol]:
    """The protocol of `NAME:COMMAND`, or lines of JSON for no name. Raises `BotError`."""
    protocol = _load(name)
    if game is not None and protocol.game not in (None, game):
        raise BotError(f"A {name} engine plays {protocol.game}, not {game}")
    return protocol


@cache
def _load(name: str) -> type[ProgramProtocol]:
    if not name:
        from pencilpit_client.json_lines import JsonLines

        return JsonLines
    from difflib import get_close_matches
    from importlib.metadata import entry_points

    points = {point.name: point for point in entry_points(group=_GROUP)}
    if name not in points:
        near = get_close_matches(name, points, n=1)
        hint = f"did you mean {near[0]}?" if near else f"there is {', '.join(points) or 'none'}"
        raise BotError(f"There is no protocol {name}; {hint}")
    protocol: type[ProgramProtocol] = points[name].load().PROTOCOL
    return protocol

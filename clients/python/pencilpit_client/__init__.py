"""The Python SDK of pencilpit. What is named here is public, and every other module is private."""

from importlib import import_module
from typing import TYPE_CHECKING

from pencilpit_client import shapes
from pencilpit_client.errors import ApiError, BotError, ParseError, PencilpitError, Unreachable
from pencilpit_client.match import Match
from pencilpit_client.tally import Tally

if TYPE_CHECKING:
    from pencilpit_client.blocking import Client
    from pencilpit_client.client import AsyncClient
else:
    _CLIENTS = {"AsyncClient": "client", "Client": "blocking"}

    def __getattr__(name: str) -> object:
        """The clients load when first named: asyncio is slow to import, and few bots need it."""
        if name not in _CLIENTS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_CLIENTS[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_CLIENTS]


__all__ = [
    "ApiError",
    "AsyncClient",
    "BotError",
    "Client",
    "Match",
    "ParseError",
    "PencilpitError",
    "Tally",
    "Unreachable",
    "shapes",
]

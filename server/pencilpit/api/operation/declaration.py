"""An operation is declared once. Its route and its OpenAPI entry both come from that."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_type_hints

from msgspec import Struct

from pencilpit.service.long_poll import Gone, LongPoll
from pencilpit.service.service import GameService, Service

GAME = "/v1/games/{game}"
JSON_LINES = "application/x-ndjson"
ZIP = "application/zip"
"""An operation whose path starts so is made once for each game."""


class Call(Struct):
    """What a handler knows of a request, besides its query and body."""

    service: Service
    game: GameService
    """Only under `GAME`."""
    caller: str | None
    path: Mapping[str, str]
    idempotency_key: str | None
    address: str
    long_poll: LongPoll
    gone: Gone

    @property
    def player(self) -> str:
        assert self.caller is not None, "the operation must set needs_token"
        return self.caller


class Text(Struct):
    """A reply that is not JSON, whole or streamed. The operation gives the media type."""

    content: bytes | AsyncIterator[bytes]
    headers: Mapping[str, str] = {}


@dataclass(frozen=True)
class Link:
    """How to get from an operation's reply to another operation."""

    parameters: Mapping[str, str] = field(default_factory=dict)
    body: Mapping[str, str] | None = None


@dataclass(frozen=True, eq=False)
class Operation:
    method: Literal["GET", "POST", "PUT", "DELETE"]
    path: str
    handler: Callable[..., Awaitable[Any]]
    """Takes a `Call`, and by those names a `query` and a `body`, whose annotations give their
    schemas. Its name is the operation's id, and its docstring the summary and description."""
    status: int
    errors: tuple[str, ...]
    """The codes besides those that any request of its kind may get."""
    needs_token: bool
    takes_idempotency_key: bool
    links: Mapping[str, Link]
    """By the name of the operation that each leads to."""
    media_type: str
    example: object
    """Of the body."""
    same_origin_only: bool = False
    """Whether pages of other sites are kept from calling it, whatever `cors_origins` says."""
    count_writes: Callable[[Any], int] | None = None
    """From the body, for fair sharing. Without it, a GET makes no change and any other one."""
    body_limit: str = "max_body_bytes"
    """The setting that limits its body."""

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def is_per_game(self) -> bool:
        return self.path.startswith(GAME)

    def annotation(self, name: Literal["query", "body", "return"]) -> Any:
        return get_type_hints(self.handler).get(name)


class Operations(list[Operation]):
    def add(
        self,
        method: Literal["GET", "POST", "PUT", "DELETE"],
        path: str,
        *,
        status: int = 200,
        errors: tuple[str, ...] = (),
        needs_token: bool = False,
        takes_idempotency_key: bool = False,
        links: Mapping[str, Link] | None = None,
        media_type: str = "application/json",
        example: object = None,
        same_origin_only: bool = False,
        count_writes: Callable[[Any], int] | None = None,
        body_limit: str = "max_body_bytes",
    ) -> Callable[[Callable[..., Awaitable[Any]]], Callable[..., Awaitable[Any]]]:
        def declare(handler: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
            self.append(
                Operation(
                    method,
                    path,
                    handler,
                    status,
                    errors,
                    needs_token,
                    takes_idempotency_key,
                    links or {},
                    media_type,
                    example,
                    same_origin_only,
                    count_writes,
                    body_limit,
                )
            )
            return handler

        return declare

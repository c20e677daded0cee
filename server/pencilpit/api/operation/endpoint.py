"""Serves one operation.

An endpoint is a plain ASGI app under Litestar's router: its request and response objects would
cost more than a move does.
"""

import logging
import re
from collections.abc import Callable, Mapping
from contextlib import aclosing
from functools import cache
from typing import Any

import msgspec
from litestar.types import Receive, Scope, Send

from pencilpit.api.http import addresses
from pencilpit.api.http.leaving import gone_of
from pencilpit.api.http.whole_replies import WHOLE_REPLY
from pencilpit.api.operation import parsing, problems
from pencilpit.api.operation.declaration import Call, Operation, Text
from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.game.reading import Reader
from pencilpit.match.refusal import Refusal
from pencilpit.service import request_context
from pencilpit.service.fairness import Kind
from pencilpit.service.long_poll import NO_WAIT
from pencilpit.service.service import GameService, Service
from pencilpit.store.errors import Unavailable

logger = logging.getLogger(__name__)

IDEMPOTENCY_KEY = re.compile("^[ -~]{1,255}$")

_encode = msgspec.json.Encoder().encode


class Endpoint:
    def __init__(self, operation: Operation, service: Service, game: GameService | None) -> None:
        self._operation = operation
        self._service = service
        self._game: Any = game
        self._names = operation.name, game.plugin.name if game else ""
        self._is_of_a_match = "/matches/{id}" in operation.path
        self._read_query, self._body_reader = _readers(operation)
        self._most_bytes: int = getattr(service.settings, operation.body_limit)
        self._size_advice = service.settings.advice_on(operation.body_limit)
        self._content_type = (b"content-type", operation.media_type.encode())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            reply = await self._answer(scope, receive)
        except Refusal as refusal:
            return await _refuse(send, refusal)
        except Unavailable as error:
            return await _refuse(send, unavailable(error))
        except Exception as error:
            return await _refuse(send, our_fault(scope["path"], error))
        headers, body, status = [self._content_type], reply.content, self._operation.status
        if reply.headers:
            headers += _encoded(reply.headers)
        elif isinstance(body, bytes):
            whole: Any = {"type": WHOLE_REPLY, "status": status, "headers": headers, "body": body}
            return await send(whole)
        if isinstance(body, bytes):
            return await _send(send, status, headers, body)
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        return await self._stream(scope, send, body)

    async def _answer(self, scope: Scope, receive: Receive) -> Text:
        service, operation = self._service, self._operation
        this = request_context.current.get()
        this.operation, this.game = self._names
        if self._is_of_a_match:
            this.match = scope["path_params"]["id"]
        headers = dict(scope["headers"])
        caller = None
        if (authorization := headers.get(b"authorization")) is not None:
            caller = this.player = await service.players.authenticate(bearer_token(authorization))
        elif operation.needs_token:
            detail = "Send the header Authorization: Bearer TOKEN; POST /v1/players gives a token"
            raise Refusal("unauthorized", detail)

        arguments = {}
        if self._read_query:
            arguments["query"] = self._read_query(scope["query_string"])
        if self._body_reader:
            body = await receive_body(
                receive, headers, self._most_bytes, operation.body_limit, self._size_advice
            )
            value = parsing.decode_body(body, service.settings.max_nesting)
            arguments["body"] = parsing.read(self._body_reader, value)
        key = _idempotency_key(headers) if operation.takes_idempotency_key else None

        address, gone = addresses.origin(this.address), gone_of(scope)
        who, kind = _client(caller, address)
        ticket, size = service.fairness.ticket(who, kind, self._writes(arguments)), 0
        try:
            if ticket.admitted is not None and not await ticket.wait(gone):
                raise parsing.invalid("The connection closed before the request's turn had come")
            long_poll = NO_WAIT
            if wait := getattr(arguments.get("query"), "wait", 0):
                long_poll = service.long_polls.admit(who, wait, gone, ticket.step_aside)
            with long_poll:
                path = scope["path_params"]
                call = Call(service, self._game, caller, path, key, address, long_poll, gone)
                answer = await operation.handler(call, **arguments)
            this.waited = long_poll.waited
            reply = answer if isinstance(answer, Text) else Text(_encode(answer))
            size = len(reply.content) if isinstance(reply.content, bytes) else 0
            return reply
        finally:
            ticket.give_back(size)

    def _writes(self, arguments: Mapping[str, Any]) -> int:
        if (count := self._operation.count_writes) is not None:
            return count(arguments["body"])
        return self._operation.method != "GET"

    async def _stream(self, scope: Any, send: Send, chunks: Any) -> None:
        """Each chunk takes its turn as a request does."""
        this = request_context.current.get()
        who, kind = _client(this.player, addresses.origin(this.address))
        # Sending to a client that has gone raises nothing.
        gone = gone_of(scope)
        try:
            async with aclosing(chunks):
                while scope["method"] != "HEAD" and not gone().done():
                    ticket, chunk = self._service.fairness.ticket(who, kind, 0), None
                    try:
                        if ticket.admitted is None or await ticket.wait(gone):
                            chunk = await anext(chunks, None)
                    finally:
                        ticket.give_back(len(chunk or b""))
                    if chunk is None:
                        break
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
        except Unavailable as error:
            # With no last chunk, the client knows that what it has is not all.
            logger.warning("A stream was cut short: %s", error)
            return
        await send({"type": "http.response.body", "body": b"", "more_body": False})


def _client(caller: str | None, address: str) -> tuple[str, Kind]:
    if caller is None:
        return f"at {address}", "address"
    return caller, "house" if caller.startswith(HOUSE_PREFIX) else "player"


@cache
def _readers(operation: Operation) -> tuple[Callable[[bytes], Any] | None, Reader[Any] | None]:
    query, body = operation.annotation("query"), operation.annotation("body")
    return query and parsing.query_reader(query), body and Reader(body)


def unavailable(error: Unavailable) -> Refusal:
    # The cause may name a host or a path, so it goes to the log and not to the caller.
    logger.debug("Redis is unavailable: %s", error)
    detail = "The store cannot be used just now; send the same request again, which is safe"
    return Refusal("unavailable", detail)


def our_fault(path: str, error: Exception) -> Refusal:
    logger.error("Failed to answer %r", path, exc_info=error)
    return Refusal("internal_error", "This is a fault of the server; see its log")


def bearer_token(authorization: bytes) -> str:
    words = authorization.split()
    if len(words) != 2 or words[0].lower() != b"bearer":
        raise Refusal("unauthorized", "The Authorization header must be: Bearer TOKEN")
    return words[1].decode("latin-1")


def _idempotency_key(headers: Mapping[bytes, bytes]) -> str | None:
    if (given := headers.get(b"idempotency-key")) is None:
        return None
    if not IDEMPOTENCY_KEY.fullmatch(key := given.decode("latin-1")):
        raise parsing.invalid("An Idempotency-Key is 1 to 255 printable ASCII characters")
    return key


async def receive_body(
    receive: Receive, headers: Mapping[bytes, bytes], most: int, limit: str, advice: str = ""
) -> bytes:
    chunks, size = [], 0
    declared = int(headers.get(b"content-length", 0))
    while max(size, declared) <= most:
        message = await receive()
        if message["type"] != "http.request":
            raise parsing.invalid("The connection closed before the whole body had come")
        chunks.append(message["body"])
        size += len(message["body"])
        if not message.get("more_body") and size <= most:
            return b"".join(chunks)
    raise Refusal("too_large", f"The body is over the limit of {most} bytes ({limit}){advice}")


async def _refuse(send: Send, refusal: Refusal) -> None:
    problem = problems.problem(refusal)
    headers = {"content-type": problems.MEDIA_TYPE, **problems.headers(refusal)}
    await _send(send, problem.status, _encoded(headers), _encode(problem))


def _encoded(headers: Mapping[str, str]) -> list[tuple[bytes, bytes]]:
    return [(name.lower().encode(), value.encode()) for name, value in headers.items()]


async def _send(send: Send, status: int, headers: list[tuple[bytes, bytes]], body: bytes) -> None:
    headers.append((b"content-length", b"%d" % len(body)))
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body, "more_body": False})

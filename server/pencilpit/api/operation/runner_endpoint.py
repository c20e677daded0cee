"""Serves one of the runners' operations."""

from functools import cached_property
from typing import Any

import msgspec
from litestar.types import Receive, Scope

from pencilpit.api.http.leaving import gone_of
from pencilpit.api.operation import parsing
from pencilpit.api.operation.declaration import Call, Text
from pencilpit.api.operation.endpoint import Endpoint, bearer_token, receive_body
from pencilpit.service import request_context

_LARGEST_BODY = 1 << 24


class RunnerEndpoint(Endpoint):
    """A runner has a key and is no player. It is the operator's own, so nothing rations it."""

    @cached_property
    def _body_type(self) -> Any:
        return self._operation.annotation("body")

    async def _answer(self, scope: Scope, receive: Receive) -> Text:
        service, this, headers = (
            self._service,
            request_context.current.get(),
            dict(scope["headers"]),
        )
        this.operation, this.game = self._names
        service.runners.authenticate(bearer_token(headers.get(b"authorization", b"")))
        arguments = {}
        if self._body_type is not None:
            sent = await receive_body(receive, headers, _LARGEST_BODY, "for runners")
            try:
                arguments["body"] = msgspec.json.decode(sent, type=self._body_type)
            except ValueError as error:
                raise parsing.invalid(f"This is not what a runner sends: {error}") from None
        gone, wait = gone_of(scope), getattr(arguments.get("body"), "wait", 0)
        with service.long_polls.admit(f"runner {scope['client']}", wait, gone, _no_ticket) as poll:
            call = Call(service, self._game, None, scope["path_params"], None, "", poll, gone)
            answer = await self._operation.handler(call, **arguments)
        this.waited = poll.waited
        return answer if isinstance(answer, Text) else Text(msgspec.json.encode(answer))


def _no_ticket() -> None:
    pass

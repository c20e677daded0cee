"""What every request passes through first: it gets an id and CORS, and is counted and logged."""

import logging
import re
import secrets
from collections.abc import Awaitable
from itertools import count
from time import perf_counter
from typing import Any

from litestar.types import ASGIApp, Receive, Scope, Send

from pencilpit.api.http.addresses import Proxies
from pencilpit.api.http.cors import Cors
from pencilpit.api.http.whole_replies import WHOLE_REPLY
from pencilpit.service import metrics, request_context
from pencilpit.service.settings import Settings

access_log = logging.getLogger("pencilpit.access")

_REQUEST_ID = re.compile(rb"[\w.:=+/-]{1,128}")


class RequestMiddleware:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._proxies = Proxies(settings.trusted_proxies)
        self._cors = Cors(settings.cors_origins)
        self._ids = map(f"{secrets.token_hex(5)}-{{:x}}".format, count(1))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, status = perf_counter(), 500
        this = request_context.RequestContext(
            next(self._ids), client[0] if (client := scope["client"]) else ""
        )
        headers = dict(scope["headers"])
        if self._proxies.include(this.address):
            this.address = self._proxies.client(this.address, scope["headers"])
            if _REQUEST_ID.fullmatch(given := headers.get(b"x-request-id", b"")):
                this.request_id = given.decode()
        request_context.current.set(this)
        is_from_a_page = b"origin" in headers
        del headers  # A request may wait for a minute, among thousands.

        def send_with_id(message: Any) -> Awaitable[None]:
            nonlocal status
            if "status" in message:
                status = message["status"]
                header = (b"x-request-id", this.request_id.encode())
                message["headers"] = [*message.get("headers", ()), header]
                if is_from_a_page:
                    message["headers"] += self._cors.headers(scope)
                if message["type"] is WHOLE_REPLY:
                    send_whole: Send = scope["state"][WHOLE_REPLY]
                    return send_whole(message)
            return send(message)

        try:
            await self._app(scope, receive, send_with_id)
        finally:
            seconds = perf_counter() - began
            metrics.answered(this, status, seconds)
            if access_log.isEnabledFor(logging.INFO):
                # Not the query or any header, where a careless client may have put a secret.
                facts = {"status": status, "ms": round(seconds * 1000, 1)}
                access_log.info(
                    "%s %s", scope.get("method"), scope["raw_path"].decode("latin-1"), extra=facts
                )

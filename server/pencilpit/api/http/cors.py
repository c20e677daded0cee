"""Letting the pages of other sites call /v1.

A token travels in a header that the page itself must set, and there are no cookies, so a page can
do nothing in a visitor's name. Litestar's own CORS covers a whole application, metrics included,
and costs every request; this costs only those that carry `Origin`.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

SAME_ORIGIN_METHODS = "same_origin_methods"
"""The key, in a route's `opt`, of the methods that no other site may call."""

_ASKED_METHOD = b"access-control-request-method"
_EXPOSED = (b"access-control-expose-headers", b"Retry-After, X-Request-Id, Pencilpit-Warning")
_LONGEST_KEPT = (b"access-control-max-age", b"7200")  # Chromium's limit.
_VARY = (b"vary", b"Origin")
_NAMES = re.compile(rb"[\w!#$%&'*+.^`|~, -]+")


def is_preflight(scope: Mapping[str, Any]) -> bool:
    return (
        scope["method"] == "OPTIONS"
        and scope["path"].startswith("/v1/")
        and any(name == _ASKED_METHOD for name, _ in scope["headers"])
    )


class Cors:
    def __init__(self, origins: Sequence[str] | None) -> None:
        """None allows any."""
        self._origins = None if origins is None else {each.lower().encode() for each in origins}

    def headers(self, scope: Mapping[str, Any]) -> list[tuple[bytes, bytes]]:
        """For the reply to a request that has an `Origin`, and that has been through the router."""
        if not scope["path"].startswith("/v1/"):
            return []
        sent, preflight = dict(scope["headers"]), is_preflight(scope)
        method = sent[_ASKED_METHOD] if preflight else scope["method"].encode()
        route = scope.get("route_handler")
        if route and method.decode("latin-1") in route.opt.get(SAME_ORIGIN_METHODS, ()):
            return []
        if self._origins is not None and sent[b"origin"].lower() not in self._origins:
            return [_VARY]
        origin = b"*" if self._origins is None else sent[b"origin"]
        headers = [(b"access-control-allow-origin", origin), _VARY]
        if not preflight:
            return [*headers, _EXPOSED]
        # Whatever is asked for, so that a page gets to read why a wrong request is refused.
        asked = {b"methods": method, b"headers": sent.get(b"access-control-request-headers", b"")}
        for kind, names in asked.items():
            if _NAMES.fullmatch(names):
                headers.append((b"access-control-allow-" + kind, names))
        return [*headers, _LONGEST_KEPT]

"""The Litestar application."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Any

import msgspec
from litestar import Litestar, Request, Response, get, route
from litestar.exceptions import HTTPException
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp, ControllerRouterHandler, Receive, Send

from pencilpit.api.http.middleware import RequestMiddleware
from pencilpit.api.openapi import document as openapi
from pencilpit.api.operation import problems
from pencilpit.api.operation.endpoint import Endpoint, our_fault, unavailable
from pencilpit.api.routes import OPERATIONS
from pencilpit.game.reading import quote
from pencilpit.match.refusal import Refusal
from pencilpit.service.service import Service
from pencilpit.store.errors import Unavailable


def create_app(
    service: Service,
    pages: Sequence[ControllerRouterHandler] = (),
    missing_page: Callable[[str], Response[str]] | None = None,
) -> ASGIApp:
    """`missing_page` tells a browser, given the reason, that it asked for what is not there."""
    endpoints: dict[str, dict[Any, Endpoint]] = {}
    for operation in OPERATIONS:
        for game in service.games.values() if operation.is_per_game else [None]:
            path = operation.path.replace("{game}", game.plugin.name if game else "")
            endpoints.setdefault(path, {})[operation.method] = Endpoint(operation, service, game)
    routes = [_route(*each) for each in endpoints.items()]

    @cache
    def document() -> bytes:
        return msgspec.json.encode(openapi.document([g.plugin for g in service.games.values()]))

    @get("/v1/openapi.json", media_type="application/json")
    async def get_document() -> bytes:
        return document()

    @get("/metrics", media_type="text/plain; version=0.0.4")
    async def get_metrics() -> bytes:
        return await service.metrics()

    def fail(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
        reply, path = _problem_reply(service, request, error), request.scope["path"]
        wants_page = "text/html" in request.headers.get("accept", "") and not path.startswith("/v1")
        if missing_page and wants_page and reply.status_code == 404:
            is_refusal = isinstance(error, Refusal)
            return missing_page(reply.content.detail if is_refusal else "Nothing is here")
        return reply

    app = Litestar(
        [*routes, get_document, get_metrics, *pages],
        exception_handlers={Exception: fail},
        openapi_config=None,
        logging_config=None,
    )
    return RequestMiddleware(app, service.settings)


def _route(path: str, by_method: dict[Any, Endpoint]) -> HTTPRouteHandler:
    """One handler a path: given several, Litestar's reply to OPTIONS names only the first."""
    if "GET" in by_method:
        by_method = by_method | {"HEAD": by_method["GET"]}

    async def dispatch(scope: Any, receive: Receive, send: Send) -> None:
        await by_method[scope["method"]](scope, receive, send)

    async def handle() -> ASGIApp:
        return dispatch

    # Litestar would take a DELETE for a 204, which may have no body.
    return route(path.replace("}", ":str}"), http_method=list(by_method), status_code=200)(handle)


def _problem_reply(
    service: Service, request: Request[Any, Any, Any], error: Exception
) -> Response[problems.Problem]:
    """For whatever no operation answered."""
    headers: dict[str, str] = {}
    match error:
        case Refusal():
            refusal = error
        case Unavailable():
            refusal = unavailable(error)
        case HTTPException(status_code=404):
            refusal = Refusal("not_found", _no_route(service, request.scope["path"]))
        case HTTPException(status_code=405):
            refusal = Refusal("method_not_allowed", f"This path does not take {request.method}")
            headers = error.headers or {}
        case HTTPException() if error.status_code < 500:
            refusal = Refusal("invalid_request", error.detail)
        case _:
            refusal = our_fault(request.scope["path"], error)
    problem = problems.problem(refusal)
    return Response(
        problem,
        status_code=problem.status,
        media_type=problems.MEDIA_TYPE,
        headers=problems.headers(refusal) | headers,
    )


def _no_route(service: Service, path: str) -> str:
    match path.strip("/").split("/"):
        case ["v1", "games", game, *_] if game not in service.games:
            if close := get_close_matches(game.lower(), service.games, n=1):
                return f"No game is named {quote(game)}; did you mean {close[0]}?"
            return f"No game is named {quote(game)}; the games are {', '.join(service.games)}"
    return f"Nothing is at {quote(path)}; /v1/openapi.json lists the routes"

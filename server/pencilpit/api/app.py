"""The Litestar application."""

import asyncio
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any

import msgspec
from litestar import HttpMethod, Litestar, Request, Response, route
from litestar.exceptions import HTTPException
from litestar.types import ASGIApp, ControllerRouterHandler

from pencilpit.api.http import cors
from pencilpit.api.http.middleware import RequestMiddleware
from pencilpit.api.openapi import document as openapi
from pencilpit.api.operation import parsing, problems
from pencilpit.api.operation.endpoint import our_fault, unavailable
from pencilpit.api.routes import OPERATIONS, runners
from pencilpit.api.routing import routes, runner_routes
from pencilpit.game.reading import quote
from pencilpit.match.refusal import Refusal
from pencilpit.service.service import Service
from pencilpit.store.errors import Unavailable

_READS = [HttpMethod.GET, HttpMethod.HEAD]


class DocumentQuery(msgspec.Struct, frozen=True):
    game: str | None = None


_read_document_query = parsing.query_reader(DocumentQuery)


def create_app(
    service: Service,
    pages: Sequence[ControllerRouterHandler] = (),
    missing_page: Callable[[str], Response[str]] | None = None,
) -> ASGIApp:
    """`missing_page` tells a browser, given the reason, that it asked for what is not there."""

    @route("/v1/openapi.json", http_method=_READS, media_type="application/json")
    async def get_document(request: Request[Any, Any, Any]) -> bytes:
        game = _read_document_query(request.scope["query_string"]).game
        if game is not None and game not in service.games:
            raise Refusal("not_found", _no_game(service, game))
        chosen = (each.plugin for name, each in service.games.items() if game in (None, name))
        return await asyncio.to_thread(openapi.encoded, tuple(chosen))

    @route("/metrics", http_method=_READS, media_type="text/plain; version=0.0.4")
    async def get_metrics() -> bytes:
        return await service.metrics()

    def fail(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
        if cors.is_preflight(request.scope):
            # To a path that is not there. A page can read why only if this succeeds.
            return Response(None, status_code=204)
        reply, path = _problem_reply(service, request, error), request.scope["path"]
        wants_page = "text/html" in request.headers.get("accept", "") and not path.startswith("/v1")
        if missing_page and wants_page and reply.status_code == 404:
            is_refusal = isinstance(error, Refusal)
            return missing_page(reply.content.detail if is_refusal else "Nothing is here")
        return reply

    app = Litestar(
        [
            *routes(OPERATIONS, service),
            *runner_routes(runners.operations, service),
            get_document,
            get_metrics,
            *pages,
        ],
        exception_handlers={Exception: fail},
        openapi_config=None,
        logging_config=None,
    )
    return RequestMiddleware(app, service.settings)


def _problem_reply(
    service: Service, request: Request[Any, Any, Any], error: Exception
) -> Response[problems.Problem]:
    """For whatever no operation answered."""
    headers: dict[str, str] = {}
    path = request.scope["path"]
    match error:
        case Refusal():
            refusal = error
        case Unavailable():
            refusal = unavailable(error)
        case HTTPException(status_code=404 | 405) if game := _unknown_game(service, path):
            refusal = Refusal("not_found", _no_game(service, game))
        case HTTPException(status_code=404):
            detail = f"Nothing is at {quote(path)}; /v1/openapi.json lists the routes"
            refusal = Refusal("not_found", detail)
        case HTTPException(status_code=405):
            refusal = Refusal("method_not_allowed", f"This path does not take {request.method}")
            headers = error.headers or {}
        case HTTPException() if error.status_code < 500:
            refusal = Refusal("invalid_request", error.detail)
        case _:
            refusal = our_fault(path, error)
    problem = problems.problem(refusal)
    return Response(
        problem,
        status_code=problem.status,
        media_type=problems.MEDIA_TYPE,
        headers=problems.headers(refusal) | headers,
    )


def _unknown_game(service: Service, path: str) -> str | None:
    match path.strip("/").split("/"):
        case ["v1", "games", game, *_] if game not in service.games:
            return game
    return None


def _no_game(service: Service, game: str) -> str:
    if close := get_close_matches(game.lower(), service.games, n=1):
        return f"No game is named {quote(game)}; did you mean {close[0]}?"
    return f"No game is named {quote(game)}; the games are {', '.join(service.games)}"

"""Operations as Litestar's routes."""

from collections.abc import Awaitable, Iterable
from dataclasses import replace
from typing import Any

from litestar import Response, route
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp, Receive, Scope, Send

from pencilpit.api.http.cors import SAME_ORIGIN_METHODS
from pencilpit.api.operation.declaration import JSON_LINES, ZIP, Operation
from pencilpit.api.operation.endpoint import Endpoint
from pencilpit.api.operation.runner_endpoint import RunnerEndpoint
from pencilpit.service.service import GameService, Service

PLAINER_TYPES = {JSON_LINES: "text/plain", ZIP: "application/octet-stream"}
"""What else each can be had as, since client generators do not know it."""


def routes(operations: Iterable[Operation], service: Service) -> list[HTTPRouteHandler]:
    by_path: dict[str, list[tuple[Operation, ASGIApp]]] = {}
    for operation in operations:
        by_path.setdefault(operation.path, []).append((operation, _app(operation, service)))
    return [_route(*each) for each in by_path.items()]


def runner_routes(operations: Iterable[Operation], service: Service) -> list[HTTPRouteHandler]:
    return [_route(each.path, [(each, RunnerEndpoint(each, service, None))]) for each in operations]


def _endpoint(operation: Operation, service: Service, game: GameService | None) -> ASGIApp:
    endpoint = Endpoint(operation, service, game)
    usual = operation.media_type
    if (plainer := PLAINER_TYPES.get(usual)) is None:
        return endpoint
    header = f"{plainer}; charset=utf-8" if usual == JSON_LINES else plainer
    as_plainer = Endpoint(replace(operation, media_type=header), service, game)

    async def negotiate(scope: Scope, receive: Receive, send: Send) -> None:
        accepted = dict(scope["headers"]).get(b"accept", b"").decode("latin-1").lower()
        wants_plainer = plainer in accepted and usual not in accepted and "*/*" not in accepted
        await (as_plainer if wants_plainer else endpoint)(scope, receive, send)

    return negotiate


def _app(operation: Operation, service: Service) -> ASGIApp:
    """All games share a route, since Litestar takes a millisecond to set up each."""
    if not operation.is_per_game:
        return _endpoint(operation, service, None)
    by_game = {name: _endpoint(operation, service, game) for name, game in service.games.items()}

    def dispatch(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        if (endpoint := by_game.get(scope["path_params"]["game"])) is None:
            raise NotFoundException
        return endpoint(scope, receive, send)

    return dispatch


def _route(path: str, served: list[tuple[Operation, ASGIApp]]) -> HTTPRouteHandler:
    """Litestar finds the path and the method, and the route's middleware then answers.

    So no request, arguments or response are built, and routing takes 9 µs a request in a bare loop,
    against 22 through a handler; `python -m benchmarks.http_tricks` compares whole servers. An
    `asgi` route would do as well, but in Litestar 2.25 it cannot have path parameters.
    """
    by_method: dict[Any, ASGIApp] = {}
    same_origin: list[str] = []
    for operation, endpoint in served:
        methods = ["GET", "HEAD"] if operation.method == "GET" else [operation.method]
        by_method |= dict.fromkeys(methods, endpoint)
        same_origin += methods if operation.same_origin_only else []
    allow = ", ".join(sorted([*by_method, "OPTIONS"]))

    async def list_methods() -> Response[None]:
        return Response(None, status_code=204, headers={"allow": allow})

    def answer_operations(app: ASGIApp) -> ASGIApp:
        def dispatch(scope: Any, receive: Receive, send: Send) -> Awaitable[None]:
            return by_method.get(scope["method"], app)(scope, receive, send)

        return dispatch

    return route(
        path.replace("}", ":str}"),
        http_method=[*by_method, "OPTIONS"],
        status_code=204,
        middleware=[answer_operations],
        opt={SAME_ORIGIN_METHODS: same_origin},
    )(list_methods)

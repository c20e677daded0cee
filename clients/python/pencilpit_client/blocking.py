"""The same client, for code with no event loop."""

from collections.abc import Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from pencilpit_client.background import Background
from pencilpit_client.client import AsyncClient
from pencilpit_client.shapes import Record

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["Client", P], T]:
    @wraps(method)
    def call(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._background.wait(method(self._client, *args, **kwargs))

    return call


class Client:
    """`AsyncClient` with methods that block. It may be shared between threads."""

    def __init__(
        self, url: str | None = None, token: str | None = None, *, patience: float = 30
    ) -> None:
        self._client = AsyncClient(url, token, patience=patience)
        self._background = Background(self, self._client.close)

    @property
    def url(self) -> str:
        return self._client.url

    @property
    def token(self) -> str | None:
        return self._client.token

    def close(self) -> None:
        self._background.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def records(
        self,
        game: str,
        ladder: str = "main",
        *,
        player: str | None = None,
        version: str | None = None,
        limit: int | None = None,
    ) -> Iterator[Record]:
        """Stream a ladder's records, newest first."""
        stream = self._client.records(game, ladder, player=player, version=version, limit=limit)

        async def following() -> Record | None:
            return await anext(stream, None)

        while (record := self._background.wait(following())) is not None:
            yield record

    health = _blocking(AsyncClient.health)
    register = _blocking(AsyncClient.register)
    new_token = _blocking(AsyncClient.new_token)
    me = _blocking(AsyncClient.me)
    player = _blocking(AsyncClient.player)
    games = _blocking(AsyncClient.games)
    game = _blocking(AsyncClient.game)
    file = _blocking(AsyncClient.file)
    create_match = _blocking(AsyncClient.create_match)
    join = _blocking(AsyncClient.join)
    match = _blocking(AsyncClient.match)
    move = _blocking(AsyncClient.move)
    resign = _blocking(AsyncClient.resign)
    sample_moves = _blocking(AsyncClient.sample_moves)
    moves = _blocking(AsyncClient.moves)
    record = _blocking(AsyncClient.record)
    matches = _blocking(AsyncClient.matches)
    turns = _blocking(AsyncClient.turns)
    run = _blocking(AsyncClient.run)
    ladders = _blocking(AsyncClient.ladders)
    create_ladder = _blocking(AsyncClient.create_ladder)
    ladder = _blocking(AsyncClient.ladder)
    join_ladder = _blocking(AsyncClient.join_ladder)
    roster = _blocking(AsyncClient.roster)
    extend_roster = _blocking(AsyncClient.extend_roster)
    start_ladder = _blocking(AsyncClient.start_ladder)
    disqualify = _blocking(AsyncClient.disqualify)
    reinstate = _blocking(AsyncClient.reinstate)
    close_ladder = _blocking(AsyncClient.close_ladder)
    abort_ladder = _blocking(AsyncClient.abort_ladder)
    enter = _blocking(AsyncClient.enter)
    entries = _blocking(AsyncClient.entries)
    leave = _blocking(AsyncClient.leave)
    standings = _blocking(AsyncClient.standings)
    versions = _blocking(AsyncClient.versions)
    table = _blocking(AsyncClient.table)
    rounds = _blocking(AsyncClient.rounds)
    head_to_head = _blocking(AsyncClient.head_to_head)
    export_standings = _blocking(AsyncClient.export_standings)
    export_results = _blocking(AsyncClient.export_results)
    submit = _blocking(AsyncClient.submit)
    submissions = _blocking(AsyncClient.submissions)
    submission = _blocking(AsyncClient.submission)
    submission_source = _blocking(AsyncClient.submission_source)
    submission_logs = _blocking(AsyncClient.submission_logs)
    create_duel = _blocking(AsyncClient.create_duel)
    accept_duel = _blocking(AsyncClient.accept_duel)
    duel = _blocking(AsyncClient.duel)
    call_off_duel = _blocking(AsyncClient.call_off_duel)
    abort_duel = _blocking(AsyncClient.abort_duel)
    duels = _blocking(AsyncClient.duels)

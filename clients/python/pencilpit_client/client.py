"""The whole API, one method an operation."""

import os
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any, Self, TypeVar
from urllib.parse import quote

import msgspec

from pencilpit_client import shapes
from pencilpit_client.bot import Bot
from pencilpit_client.fetching import ServerFetch
from pencilpit_client.legal import legal_moves
from pencilpit_client.match import Match
from pencilpit_client.reads import ServerReads
from pencilpit_client.runner import Runner
from pencilpit_client.tally import Tally
from pencilpit_client.thinkers import LoopThinker, ThreadThinker
from pencilpit_client.transport import DEFAULT_URL, Transport, game_path

T = TypeVar("T")
Json = Mapping[str, Any]

_PAGE = 100


class AsyncClient:
    """One player's connection to a server, or with no token a spectator's.

    A request is repeated through lost replies, restarts and proxies' errors for `patience` seconds.
    `url` defaults to `PENCILPIT_URL`, and then to the address of a plain `pencilpit serve`.
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, *, patience: float = 30
    ) -> None:
        url = url or os.environ.get("PENCILPIT_URL") or DEFAULT_URL
        self._transport = Transport(url, token, patience)
        self._fetch = ServerFetch(self._transport.address, token, patience)
        self._reads = ServerReads(self._fetch.get)
        self._call = self._transport.call

    @property
    def url(self) -> str:
        return self._transport.url

    @property
    def token(self) -> str | None:
        return self._transport.token

    async def close(self) -> None:
        await self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def health(self) -> None:
        """Return if the server can take moves, and raise if not."""
        await self._call("GET", "/health", bytes)

    # Players and games

    async def register(
        self, name: str, *, registration_key: str | None = None
    ) -> shapes.Credentials:
        """Make a player, and act as that player from now on. Keep the token: it is shown once."""
        body = _given(name=name, registration_key=registration_key)
        return self._adopt(
            await self._call("POST", "/v1/players", shapes.Credentials, body=body, once=True)
        )

    async def new_token(self) -> shapes.Credentials:
        """Replace the token. The old one works until the new one is first used."""
        return self._adopt(await self._call("POST", "/v1/me/token", shapes.Credentials))

    async def me(self) -> shapes.Player:
        return await self._call("GET", "/v1/me", shapes.Player)

    async def player(self, name: str) -> shapes.Player:
        return await self._call("GET", f"/v1/players/{quote(name, safe='')}", shapes.Player)

    async def games(self) -> list[shapes.GameSummary]:
        return await self._list("/v1/games", shapes.GameSummary)

    async def game(self, game: str) -> shapes.Game:
        return await self._call("GET", game_path(game), shapes.Game)

    async def file(self, game: str, name: str) -> str:
        """One of a game's public texts, such as a word list."""
        return (await self._call("GET", game_path(game, "files", name), bytes)).decode()

    # Matches

    async def create_match(
        self,
        game: str,
        players: Sequence[str | None],
        *,
        options: Json | None = None,
        clock: Json | None = None,
        wait: float | None = None,
    ) -> Match:
        """`players` is in seat order, with None for an open seat."""
        body = _given(players=players, options=options, clock=clock)
        path = game_path(game, "matches")
        return self._live(await self._call("POST", path, Match, {"wait": wait}, body, once=True))

    async def join(self, game: str, match: str, *, wait: float | None = None) -> Match:
        path = game_path(game, "matches", match, "join")
        return self._live(await self._call("POST", path, Match, {"wait": wait}))

    async def match(
        self,
        game: str,
        match: str,
        *,
        wait: float | None = None,
        after: int | None = None,
        at: int | None = None,
        seat: int | None = None,
        reveal: bool | None = None,
        board: bool | None = None,
        before_forfeit: bool | None = None,
        picks: str | None = None,
    ) -> Match:
        """The match now or, once it is over, as `seat` saw it `at` a step."""
        query = _given(wait=wait, after=after, at=at, seat=seat, reveal=reveal, board=board)
        query |= _given(before_forfeit=before_forfeit, picks=picks)
        return self._live(await self._call("GET", game_path(game, "matches", match), Match, query))

    async def move(
        self,
        match: Match,
        move: Any,
        *,
        wait: float | None = None,
        step: int | None = None,
        note: str | None = None,
        retries: int | None = None,
    ) -> Match:
        """Play the turn that `match` shows. With `wait`, return at the next turn or the end.

        With `step`, the move is refused if the match has gone beyond that step. A `note` is
        shown to others once the match is over. `retries` counts the refused answers before it.
        """
        path = game_path(match.game, "matches", match.id, "moves")
        if match.turn is None:
            raise ValueError(f"It is not your turn in match {match.id}; wait with match(wait=60)")
        body = {"turn": match.turn, "move": move, **_given(step=step, note=note, retries=retries)}
        return self._live(await self._call("POST", path, Match, {"wait": wait}, body))

    async def resign(
        self, game: str, match: str, *, fault: bool = False, retries: int | None = None
    ) -> Match:
        """`fault` says that the bot failed, which standings count apart from giving up."""
        path = game_path(game, "matches", match, "resign")
        return await self._call("POST", path, Match, {"fault": fault or None, "retries": retries})

    async def sample_moves(self, game: str, match: str, count: int = 1) -> list[Any]:
        """Legal moves drawn at random, also in a game that cannot list them."""
        path = game_path(game, "matches", match, "legal-moves")
        return (await self._call("GET", path, shapes.Page[Any], {"sample": count})).items

    async def moves(
        self, game: str, match: str, *, names: bool | None = None, seat: int | None = None
    ) -> list[shapes.PlayedMove]:
        """The moves so far. One that is still secret is None."""
        path = game_path(game, "matches", match, "moves")
        return await self._list(path, shapes.PlayedMove, _given(names=names, seat=seat))

    async def record(self, game: str, match: str) -> shapes.Record:
        return await self._call("GET", game_path(game, "matches", match, "record"), shapes.Record)

    async def matches(
        self,
        game: str,
        *,
        player: str | None = None,
        status: str | None = None,
        ladder: str | None = None,
        version: str | None = None,
        opponent: str | None = None,
        opponent_version: str | None = None,
        outcome: str | None = None,
        limit: int | None = _PAGE,
    ) -> list[Match]:
        """Newest first."""
        query = _given(player=player, status=status, ladder=ladder, version=version)
        query |= _given(opponent=opponent, opponent_version=opponent_version, outcome=outcome)
        found = await self._list(game_path(game, "matches"), Match, query, limit)
        return [self._live(match) for match in found]

    async def turns(
        self,
        game: str,
        *,
        moves: Sequence[Json] = (),
        skip: Sequence[Json] = (),
        cursor: str | None = None,
        wait: float | None = None,
        legal: bool | None = None,
        limit: int | None = None,
        ladder: str | None = None,
        version: str | None = None,
    ) -> shapes.Turns[Match]:
        """Send moves and fetch turns. `run` is the loop around this."""
        query = _given(wait=wait, legal=legal, limit=limit, ladder=ladder, version=version)
        body = {"moves": moves, "skip": skip, "cursor": cursor}
        reply = await self._call("POST", game_path(game, "turns"), shapes.Turns[Match], query, body)
        for match in reply.turns:
            self._live(match)
        return reply

    async def run(
        self,
        game: str,
        bot: Callable[..., Any],
        *,
        matches: int | None = None,
        ladder: str | None = None,
        version: str | None = None,
        accept: Callable[[Match], bool] | None = None,
        on_end: Callable[[Match], object] | None = None,
    ) -> Tally:
        """Play all of this player's turns until `matches` matches have ended, through any outage.

        `bot` is a `play` function or a class with a `play` method. `accept` chooses among
        invitations. A match in which the bot fails is logged and resigned, and `BotError` is
        raised if that keeps happening.
        """
        fetch = ServerFetch(self._transport.address, self.token, float("inf"))
        mind = Bot(bot, fetch, reads=ServerReads(fetch.get))
        thinker = LoopThinker(mind) if mind.is_async else ThreadThinker(mind)
        runner = Runner(self._transport, game, thinker, ladder, version, accept, on_end)
        return await runner.run(matches)

    # Ladders

    async def ladders(self, game: str) -> list[shapes.Ladder]:
        return await self._list(game_path(game, "ladders"), shapes.Ladder)

    async def create_ladder(
        self,
        game: str,
        name: str,
        *,
        options: Json | None = None,
        clock: Json | None = None,
        players: Sequence[str] | None = None,
        max_matches: int | None = None,
        openings: int | Sequence[Sequence[Any]] | None = None,
        seats: int | None = None,
        starts_at: datetime | None = None,
        closes_at: datetime | None = None,
        one_entry: bool | None = None,
        hidden: bool | None = None,
        roster: Sequence[str] | None = None,
        code: str | None = None,
        entries_from: str | None = None,
        format: str | None = None,
        rounds: int | None = None,
        groups: int | None = None,
        grace_seconds: int | None = None,
        seed: int | None = None,
    ) -> shapes.Ladder:
        """A time with no zone is in this machine's."""
        body = _given(name=name, options=options, clock=clock, players=players)
        body |= _given(max_matches=max_matches, openings=openings, seats=seats)
        body |= _given(one_entry=one_entry, hidden=hidden, roster=roster, code=code)
        body |= _given(entries_from=entries_from, format=format, rounds=rounds, groups=groups)
        body |= _given(grace_seconds=grace_seconds, seed=seed)
        times = _given(starts_at=starts_at, closes_at=closes_at)
        body |= {name: each.astimezone(UTC) for name, each in times.items()}
        return await self._call("POST", game_path(game, "ladders"), shapes.Ladder, body=body)

    async def ladder(
        self,
        game: str,
        ladder: str = "main",
        *,
        wait: float | None = None,
        after: int | None = None,
    ) -> shapes.Ladder:
        path = game_path(game, "ladders", ladder)
        return await self._call("GET", path, shapes.Ladder, {"wait": wait, "after": after})

    async def join_ladder(self, game: str, ladder: str, code: str) -> shapes.Ladder:
        """Become a member for good, with the code that its owner gave out."""
        path = game_path(game, "ladders", ladder, "join")
        return await self._call("POST", path, shapes.Ladder, body={"code": code})

    async def roster(self, game: str, ladder: str) -> shapes.Roster:
        """The codes of a ladder that this player opened, and who has used them."""
        return await self._call("GET", game_path(game, "ladders", ladder, "roster"), shapes.Roster)

    async def extend_roster(self, game: str, ladder: str, names: Sequence[str]) -> shapes.Roster:
        path = game_path(game, "ladders", ladder, "roster")
        return await self._call("POST", path, shapes.Roster, body={"names": names})

    async def start_ladder(self, game: str, ladder: str) -> shapes.Ladder:
        """Start it now, without the absent."""
        return await self._call("POST", game_path(game, "ladders", ladder, "start"), shapes.Ladder)

    async def disqualify(
        self, game: str, ladder: str, player: str, *, version: str | None = None
    ) -> list[shapes.Entry]:
        """Take one of a player's entries, or all of them, out of everyone's standings."""
        path = game_path(game, "ladders", ladder, "disqualify")
        body = _given(player=player, version=version)
        return (await self._call("POST", path, shapes.Page[shapes.Entry], body=body)).items

    async def reinstate(
        self, game: str, ladder: str, player: str, *, version: str | None = None
    ) -> list[shapes.Entry]:
        path = game_path(game, "ladders", ladder, "reinstate")
        body = _given(player=player, version=version)
        return (await self._call("POST", path, shapes.Page[shapes.Entry], body=body)).items

    async def close_ladder(self, game: str, ladder: str) -> shapes.Ladder:
        return await self._call("POST", game_path(game, "ladders", ladder, "close"), shapes.Ladder)

    async def abort_ladder(self, game: str, ladder: str) -> shapes.Ladder:
        """End it now. Unfinished groups of matches are aborted whole."""
        return await self._call("POST", game_path(game, "ladders", ladder, "abort"), shapes.Ladder)

    async def enter(
        self,
        game: str,
        ladder: str = "main",
        *,
        version: str | None = None,
        concurrency: int | None = None,
        max_matches: int | None = None,
        roles: Sequence[str] | None = None,
        code: str | None = None,
    ) -> shapes.Entry:
        """Enter a version. It is paired while `run`, or `turns`, keeps asking."""
        body = _given(version=version, concurrency=concurrency, max_matches=max_matches)
        body |= _given(roles=roles, code=code)
        path = game_path(game, "ladders", ladder, "entry")
        return await self._call("PUT", path, shapes.Entry, body=body)

    async def entries(
        self, game: str, ladder: str = "main", *, version: str | None = None
    ) -> list[shapes.Entry]:
        """This player's, the withdrawn ones too. The one entered last comes last."""
        path = game_path(game, "ladders", ladder, "entries")
        return await self._list(path, shapes.Entry, {"version": version})

    async def leave(
        self, game: str, ladder: str = "main", *, version: str | None = None
    ) -> list[shapes.Entry]:
        """Get no new matches. Running ones go on."""
        path = game_path(game, "ladders", ladder, "entry")
        page = await self._call("DELETE", path, shapes.Page[shapes.Entry], {"version": version})
        return page.items

    async def standings(
        self,
        game: str,
        ladder: str = "main",
        *,
        player: str | None = None,
        active: bool | None = None,
        limit: int | None = None,
        per_player: str | None = None,
        role: str | None = None,
    ) -> list[shapes.Standing]:
        """`per_player` is "newest" or "best", and keeps one version of each player."""
        path = game_path(game, "ladders", ladder, "standings")
        query = {"player": player, "active": active, "per_player": per_player, "role": role}
        return await self._list(path, shapes.Standing, query, limit)

    async def versions(
        self, game: str, ladder: str = "main", *, player: str
    ) -> list[shapes.Standing]:
        """A player's standings, oldest version first."""
        path = game_path(game, "ladders", ladder, "versions")
        return await self._list(path, shapes.Standing, {"player": player})

    async def table(self, game: str, ladder: str) -> shapes.TournamentTable:
        """A tournament's points, places and winner."""
        return await self._call(
            "GET", game_path(game, "ladders", ladder, "table"), shapes.TournamentTable
        )

    async def rounds(self, game: str, ladder: str) -> list[shapes.Round]:
        return await self._list(game_path(game, "ladders", ladder, "rounds"), shapes.Round, {})

    async def head_to_head(
        self,
        game: str,
        ladder: str = "main",
        *,
        player: str | None = None,
        version: str | None = None,
        opponent: str | None = None,
        opponent_version: str | None = None,
        top: int | None = None,
    ) -> list[shapes.HeadToHead]:
        query = _given(player=player, version=version, top=top)
        query |= _given(opponent=opponent, opponent_version=opponent_version)
        path = game_path(game, "ladders", ladder, "head-to-head")
        return await self._list(path, shapes.HeadToHead, query)

    async def records(
        self,
        game: str,
        ladder: str = "main",
        *,
        player: str | None = None,
        version: str | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[shapes.Record]:
        """Stream a ladder's records, newest first."""
        query = _given(player=player, version=version, limit=limit)
        decode = msgspec.json.Decoder(shapes.Record).decode
        path = game_path(game, "ladders", ladder, "records")
        async for line in self._transport.lines(path, query):
            yield decode(line)

    async def export_standings(self, game: str, ladder: str = "main") -> bytes:
        """A CSV file."""
        return await self._call("GET", game_path(game, "ladders", ladder, "standings.csv"), bytes)

    async def export_results(self, game: str, ladder: str = "main") -> bytes:
        """A CSV file, with a row for each ended match."""
        return await self._call("GET", game_path(game, "ladders", ladder, "results.csv"), bytes)

    # Hosted bots

    async def submit(
        self,
        game: str,
        ladder: str = "main",
        *,
        files: Mapping[str, bytes | str],
        version: str | None = None,
        roles: Sequence[str] | None = None,
        code: str | None = None,
        wait: float | None = None,
    ) -> shapes.Submission:
        """Hand in a bot for the server to play. `files` has each one's content by its name."""
        sent = [
            {"name": name, "text" if isinstance(content, str) else "base64": content}
            for name, content in files.items()
        ]
        body = _given(files=sent, version=version, roles=roles, code=code)
        path = game_path(game, "ladders", ladder, "submissions")
        return await self._call("POST", path, shapes.Submission, {"wait": wait}, body)

    async def submissions(
        self, game: str, ladder: str = "main", *, player: str | None = None
    ) -> list[shapes.Submission]:
        """Newest first: this player's, or everyone's if it owns the ladder."""
        path = game_path(game, "ladders", ladder, "submissions")
        return await self._list(path, shapes.Submission, {"player": player})

    async def submission(
        self, game: str, ladder: str, submission: str, *, wait: float | None = None
    ) -> shapes.Submission:
        path = game_path(game, "ladders", ladder, "submissions", submission)
        return await self._call("GET", path, shapes.Submission, {"wait": wait})

    async def submission_source(self, game: str, ladder: str, submission: str) -> bytes:
        """Its files, as a zip."""
        path = game_path(game, "ladders", ladder, "submissions", submission, "source")
        return await self._call("GET", path, bytes)

    async def submission_logs(self, game: str, ladder: str, submission: str) -> list[shapes.BotLog]:
        """What its bot printed in matches that are over, newest first."""
        path = game_path(game, "ladders", ladder, "submissions", submission, "logs")
        return await self._list(path, shapes.BotLog)

    # Duels

    async def create_duel(
        self,
        game: str,
        new: str,
        old: str,
        *,
        version: str | None = None,
        options: Json | None = None,
        clock: Json | None = None,
        margin: float | None = None,
        max_matches: int | None = None,
        concurrency: int | None = None,
        seed: int | None = None,
        openings: int | Sequence[Sequence[Any]] | None = None,
        seats: int | None = None,
        roles: Sequence[str] | None = None,
    ) -> shapes.Duel:
        """Ask whether `new` is stronger than `old`. Each then runs on `duel.ladder`."""
        body = _given(players=[new, old], version=version, options=options, clock=clock, seed=seed)
        body |= _given(margin=margin, max_matches=max_matches, concurrency=concurrency)
        body |= _given(openings=openings, seats=seats, roles=roles)
        return await self._call("POST", game_path(game, "duels"), shapes.Duel, body=body, once=True)

    async def accept_duel(self, game: str, duel: str, *, version: str | None = None) -> shapes.Duel:
        path = game_path(game, "duels", duel, "accept")
        return await self._call("POST", path, shapes.Duel, body=_given(version=version))

    async def duel(
        self, game: str, duel: str, *, wait: float | None = None, after: int | None = None
    ) -> shapes.Duel:
        path = game_path(game, "duels", duel)
        return await self._call("GET", path, shapes.Duel, {"wait": wait, "after": after})

    async def call_off_duel(self, game: str, duel: str) -> shapes.Duel:
        return await self._call("POST", game_path(game, "duels", duel, "call-off"), shapes.Duel)

    async def abort_duel(self, game: str, duel: str) -> shapes.Duel:
        """End it now. Unfinished pairs of matches are aborted whole."""
        return await self._call("POST", game_path(game, "duels", duel, "abort"), shapes.Duel)

    async def duels(
        self,
        game: str,
        *,
        player: str | None = None,
        status: str | None = None,
        limit: int | None = _PAGE,
    ) -> list[shapes.Duel]:
        """Newest first."""
        query = {"player": player, "status": status}
        return await self._list(game_path(game, "duels"), shapes.Duel, query, limit)

    def _adopt(self, credentials: shapes.Credentials) -> shapes.Credentials:
        self._transport.token = self._fetch.token = credentials.token
        return credentials

    def _live(self, match: Match) -> Match:
        return match._attach(partial(legal_moves, self._fetch, Any), time.monotonic(), self._reads)

    async def _list(
        self, path: str, item: type[T], query: Json | None = None, limit: int | None = None
    ) -> list[T]:
        """Follow the pages to the end, or to `limit` items."""
        items: list[T] = []
        cursor = None
        while limit is None or len(items) < limit:
            size = None if limit is None else min(limit - len(items), _PAGE)
            paged = {**(query or {}), "cursor": cursor, "limit": size}
            page = await self._call("GET", path, shapes.Page[item], paged)  # type: ignore[valid-type]
            items += page.items
            if (cursor := page.next) is None:
                break
        return items


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}

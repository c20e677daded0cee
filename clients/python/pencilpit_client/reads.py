"""What a bot may read beyond its turn: the game's description, the board and the history."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from time import monotonic
from typing import Any

import msgspec

from pencilpit_client.errors import ApiError
from pencilpit_client.match import Match
from pencilpit_client.shapes import Game, Page, PlayedMove

_FRESH_SECONDS = 60
"""How long a game's description is kept. A bot plays on through an upgrade of its server."""


class Reads(ABC):
    @abstractmethod
    def game(self, name: str) -> Game: ...

    @abstractmethod
    def board(self, match: Match) -> list[Any] | None: ...

    @abstractmethod
    def moves(self, match: Match) -> list[PlayedMove]:
        """Those before this step. One that is secret from its seat is None."""

    def prompt(self, match: Match) -> str:
        from pencilpit_client.prompting import prompt  # Late, as few bots need it.

        moves = self.moves(match) if match.step else []
        return prompt(match, self.game(match.game), self.board(match) or [], moves)

    def parse(self, match: Match, text: str) -> Any:
        from pencilpit_client.parsing import parse

        schema = self.game(match.game).schemas["move"]
        return parse(match, text, schema, lambda: self.board(match) or [])


class ServerReads(Reads):
    """`get` takes a path and a query string. A referee with no server answers it too."""

    def __init__(self, get: Callable[[str, str], bytes]) -> None:
        self._get = get
        self._games: dict[str, tuple[float, Game]] = {}

    def game(self, name: str) -> Game:
        known = self._games.get(name)
        if known is None or monotonic() > known[0]:
            game = msgspec.json.decode(self._get(f"/v1/games/{name}", ""), type=Game)
            known = self._games[name] = monotonic() + _FRESH_SECONDS, game
        return known[1]

    def board(self, match: Match) -> list[Any] | None:
        shown = self._get(_path(match), "board=true&legal=false")
        return msgspec.json.decode(shown, type=Match).board

    def moves(self, match: Match) -> list[PlayedMove]:
        try:
            return self._moves(match, "names=true&")
        except ApiError as error:
            if error.status != 400:
                raise
            return self._moves(match, "")  # The first release has no names for moves.

    def _moves(self, match: Match, query: str) -> list[PlayedMove]:
        moves: list[PlayedMove] = []
        cursor: str | None = ""
        while cursor is not None and len(moves) < match.step:
            content = self._get(f"{_path(match)}/moves", f"{query}cursor={cursor}")
            page = msgspec.json.decode(content, type=Page[PlayedMove])
            moves += page.items
            cursor = page.next
        return moves[: match.step]


def _path(match: Match) -> str:
    return f"/v1/games/{match.game}/matches/{match.id}"

"""Finds what a user meant by a game's or a bot's name, and names players."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING

from pencilpit_client import PencilpitError
from pencilpit_client.shapes import GameSummary

if TYPE_CHECKING:
    from pencilpit_client import AsyncClient


async def find_game(client: "AsyncClient", typed: str) -> GameSummary:
    games = {game.name: game for game in await client.games()}
    return games[choose(typed, list(games), "game")]


def choose(typed: str, names: Sequence[str], kind: str) -> str:
    """Case and punctuation do not matter: `Bulls & Cows` is `bulls-and-cows`."""
    if typed in names:
        return typed
    by_letters = {_letters(name): name for name in names}
    if (letters := _letters(typed)) in by_letters:
        return by_letters[letters]
    near = [key for key in by_letters if letters and key.startswith(letters)]
    near += get_close_matches(letters, by_letters, n=1)
    hint = f"did you mean {by_letters[near[0]]}? The" if near else "the"
    raise PencilpitError(f"There is no {kind} {typed}; {hint} choices are {', '.join(names)}")


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower().replace("&", "and"))

"""Finds the ladder that a command names, and who on this machine may speak for it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from difflib import get_close_matches

from pencilpit.cli.names import find_game
from pencilpit.cli.playing.tokens import kept_names, kept_token
from pencilpit_client import ApiError, AsyncClient, PencilpitError
from pencilpit_client.shapes import Ladder, Standing


@dataclass(frozen=True)
class Target:
    """What every `pencilpit ladder` command is told."""

    ladder: str
    game: str | None
    url: str
    name: str | None
    token: str | None


@asynccontextmanager
async def reaching(target: Target, *, as_owner: bool) -> AsyncIterator[tuple[AsyncClient, Ladder]]:
    """Unless a player is named, any whose token is kept here will do. Nobody is registered."""
    async with AsyncClient(target.url) as visitor:
        if target.game is None:
            games = [each.name for each in await visitor.games()]
        else:
            games = [(await find_game(visitor, target.game)).name]
    token, ladder = await _find(target, games)
    if as_owner and not (target.name or target.token):
        if ladder.owner is None:
            raise PencilpitError(f"{ladder.name} is the server's own, and has no owner")
        if (token := await kept_token(target.url, ladder.owner)) is None:
            raise PencilpitError(
                f"Only {ladder.owner}, who opened {ladder.name}, may do that, and this machine "
                "keeps no token of theirs; give it as --token"
            )
    async with AsyncClient(target.url, token) as client:
        yield client, ladder


def player_meant(typed: str, rows: Sequence[Standing], ladder: Ladder) -> str:
    """By its own name, or by its name on the roster."""
    wanted = " ".join(typed.split()).casefold()
    meant = {
        row.player: row.roster_name
        for row in rows
        if wanted in (row.player.lower(), (row.roster_name or row.player).casefold())
    }
    if len(meant) > 1:
        both = ", and ".join(f"{player}, listed as {name}" for player, name in meant.items())
        raise PencilpitError(f"{typed} could be {both}; give the other name of the one you mean")
    if not meant:
        names = [name for row in rows for name in (row.player, row.roster_name) if name]
        near = get_close_matches(typed, names, n=1)
        hint = f"; did you mean {near[0]}?" if near else ""
        raise PencilpitError(f"Nobody named {typed} has entered {ladder.name}{hint}")
    return next(iter(meant))


async def _find(target: Target, games: list[str]) -> tuple[str | None, Ladder]:
    """Every token is tried, since each may see a hidden ladder of this name in another game."""
    found: dict[str, tuple[str | None, Ladder]] = {}
    async for token in _tokens(target):
        async with AsyncClient(target.url, token) as client:
            for game in games:
                if game not in found and (ladder := await _if_there(client, game, target.ladder)):
                    found[game] = token, ladder
        if len(found) == len(games):
            break
    if len(found) > 1:
        raise PencilpitError(
            f"{', '.join(found)} each have a ladder {target.ladder}; say which with --game"
        )
    if not found:
        raise PencilpitError(
            f"There is no ladder {target.ladder}{f' of {games[0]}' if target.game else ''} at "
            f"{target.url}. If it is hidden, give a member's --token"
        )
    return next(iter(found.values()))


async def _tokens(target: Target) -> AsyncIterator[str | None]:
    if target.token:
        yield target.token.strip()
    elif target.name:
        if (token := await kept_token(target.url, target.name)) is None:
            detail = f"This machine keeps no working token of {target.name} for {target.url}"
            raise PencilpitError(f"{detail}; give it as --token")
        yield token
    else:
        yield None
        for name in await kept_names(target.url):
            if token := await kept_token(target.url, name):
                yield token


async def _if_there(client: AsyncClient, game: str, name: str) -> Ladder | None:
    try:
        return await client.ladder(game, name)
    except ApiError as error:
        if error.status != 404:
            raise
        return None

"""Finding a ladder as a player, and joining it."""

import click

from pencilpit.cli.names import choose
from pencilpit_client import ApiError, AsyncClient, PencilpitError
from pencilpit_client.shapes import Ladder

code_option = click.option(
    "--code", envvar="PENCILPIT_CODE", help="From the ladder's owner. It is needed only once."
)


async def find_ladder(client: AsyncClient, game: str, name: str, code: str | None = None) -> Ladder:
    """A hidden one is found only by a client that is signed in."""
    try:
        if code is not None:
            return await client.join_ladder(game, name, code)
        return await client.ladder(game, name)
    except ApiError as error:
        if error.status != 404 or code is not None or not (ladders := await client.ladders(game)):
            raise
    by_name = {ladder.name: ladder for ladder in ladders}
    try:
        return by_name[choose(name, list(by_name), "ladder")]
    except PencilpitError as error:
        hint = "A hidden ladder is there only for its members: check --name, or join with --code"
        raise PencilpitError(f"{error}. {hint}") from None

"""`pencilpit bot`: put a bot on a server's ladder."""

import sys
from functools import partial

import click

from pencilpit.cli.names import find_game
from pencilpit.cli.output.terminal import run
from pencilpit.cli.playing.entrant import Entrant
from pencilpit.cli.playing.joining import code_option, find_ladder
from pencilpit.cli.playing.ladder_session import LadderSession
from pencilpit.cli.playing.options import (
    concurrency_option,
    game_option,
    jobs_option,
    registration_key_option,
    split_roles,
)
from pencilpit.cli.playing.tokens import kept_token, sign_in
from pencilpit_client import AsyncClient
from pencilpit_client.player_names import player_name
from pencilpit_client.protocol_lookup import find_protocol
from pencilpit_client.source import find
from pencilpit_client.transport import DEFAULT_URL


@click.command()
@click.argument("file")
@game_option
@click.option(
    "--url", envvar="PENCILPIT_URL", default=DEFAULT_URL, show_default=True, help="The server."
)
@click.option("--name", help="The player's name.  [default: the file's stem]")
@click.option("--token", envvar="PENCILPIT_TOKEN", help="Play as the player who has this token.")
@registration_key_option
@click.option("--version", help="What the rating is kept under.  [default: a hash of the code]")
@click.option("--ladder", default="main", show_default=True, help="The ladder to enter.")
@code_option
@click.option(
    "--matches", "-n", type=click.IntRange(min=1), metavar="N", help="Stop after N matches."
)
@click.option(
    "--roles", "--role", "roles", multiple=True, metavar="ROLE,...", help="Play only these roles."
)
@jobs_option
@concurrency_option
def bot(
    file: str,
    game: str,
    url: str,
    name: str | None,
    token: str | None,
    registration_key: str | None,
    version: str | None,
    ladder: str,
    code: str | None,
    matches: int | None,
    roles: tuple[str, ...],
    jobs: int,
    concurrency: int | None,
) -> None:
    """Play a bot on a ladder, until Ctrl-C.

    FILE defines `def play(match)`, which returns a move; FILE:depth=3 gives it a parameter. It
    may also be a program, or a command in quotes, that reads matches and writes moves as lines
    of JSON.
    """

    async def play() -> int:
        source = find(file)
        async with AsyncClient(url) as visitor:
            chosen = (await find_game(visitor, game)).name
        find_protocol(source.protocol, chosen)
        player = name or player_name(source.file_stem)
        # A new name is taken only once the bot has loaded, unless there is a code to join with.
        if code is None:
            known = token.strip() if token else await kept_token(url, player)
        else:
            _, known = await _identify(url, player, token, registration_key)
        async with AsyncClient(url, known) as client:
            found = await find_ladder(client, chosen, ladder, code)
        entrant = Entrant(source, visitor.url, jobs, concurrency)
        entrant.roles = split_roles(",".join(roles)) if roles else None
        try:
            identify = partial(_identify, visitor.url, player, token, registration_key)
            await entrant.start(identify, found.options)
            entrant.version = version or entrant.version
            return await LadderSession(entrant, found, matches).play()
        finally:
            await entrant.close()

    sys.exit(run(play()))


async def _identify(url: str, name: str, token: str | None, key: str | None) -> tuple[str, str]:
    token = token.strip() if token else await sign_in(url, name, key)
    async with AsyncClient(url, token) as client:
        return (await client.me()).name, token

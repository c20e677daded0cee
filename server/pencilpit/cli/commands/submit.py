"""`pencilpit submit`: hand a bot in, for a server to play."""

import sys

import click

from pencilpit.cli.names import find_game
from pencilpit.cli.output.terminal import note, run, tell
from pencilpit.cli.playing.joining import code_option, find_ladder
from pencilpit.cli.playing.options import game_option, registration_key_option, split_roles
from pencilpit.cli.playing.tokens import sign_in
from pencilpit.hosting.bundles import pack
from pencilpit_client import ApiError, AsyncClient, PencilpitError
from pencilpit_client.shapes import Submission
from pencilpit_client.transport import DEFAULT_URL

_WAIT_SECONDS = 5
_LARGEST_BYTES = 1 << 28
"""A server has its own limit, which is far lower unless its operator has raised it."""


@click.command()
@click.argument("bot")
@game_option
@click.option("--ladder", default="main", show_default=True, help="The ladder to enter.")
@click.option(
    "--url", envvar="PENCILPIT_URL", default=DEFAULT_URL, show_default=True, help="The server."
)
@code_option
@click.option("--name", help="The player's name.  [default: as for `pencilpit bot`]")
@click.option("--token", envvar="PENCILPIT_TOKEN", help="Submit as the player who has this token.")
@registration_key_option
@click.option("--version", help="What the rating is kept under.  [default: a hash of the files]")
@click.option(
    "--roles", "--role", "roles", multiple=True, metavar="ROLE,...", help="Play only these roles."
)
def submit(
    bot: str,
    game: str,
    ladder: str,
    url: str,
    code: str | None,
    name: str | None,
    token: str | None,
    registration_key: str | None,
    version: str | None,
    roles: tuple[str, ...],
) -> None:
    """Hand a bot in. The server builds it, tries it, and plays it from then on.

    BOT is a file, a folder or a zip, in Python, JavaScript, C, C++, Java or Rust.
    """

    async def hand_in() -> int:
        bundle = pack(bot, _LARGEST_BYTES)
        async with AsyncClient(url) as visitor:
            game_name = (await find_game(visitor, game)).name
        secret = token or await sign_in(visitor.url, name or bundle.name, registration_key)
        async with AsyncClient(visitor.url, secret.strip()) as client:
            found = await find_ladder(client, game_name, ladder, code)
            try:
                made = await client.submit(
                    game_name,
                    found.name,
                    files={f"{bundle.name}.zip": bundle.data},
                    version=version,
                    roles=split_roles(",".join(roles)) if roles else None,
                )
            except ApiError as error:
                if error.code != "too_large":
                    raise
                raise PencilpitError(f"{bot} is {bundle.describe_size()}. {error}") from None
            made = await _follow(client, game_name, made)
        if made.status != "entered":
            raise PencilpitError(f"{bot} was not entered. {made.failure}")
        tell(f"{made.player} {made.version} is entered on {made.ladder}, and plays by itself.")
        tell(f"{client.url}/games/{game_name}/ladders/{made.ladder}")
        return 0

    sys.exit(run(hand_in()))


async def _follow(client: AsyncClient, game: str, made: Submission) -> Submission:
    if made.status == "pending":
        note(f"Handed in as {made.player}. It is built and tried now, even if you leave.")
    told = None
    while made.status == "pending":
        made = await client.submission(game, made.ladder, made.id, wait=_WAIT_SECONDS)
        if made.waiting_for not in (None, told):
            note(f"Waiting for {(told := made.waiting_for)}.")
    return made

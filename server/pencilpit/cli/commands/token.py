"""`pencilpit token`: for signing in on the site, or on another machine."""

import click

from pencilpit.cli.output.terminal import note, run
from pencilpit.cli.playing.tokens import kept_names, kept_token
from pencilpit_client import PencilpitError
from pencilpit_client.transport import DEFAULT_URL


@click.command()
@click.argument("name", required=False)
@click.option(
    "--url", envvar="PENCILPIT_URL", default=DEFAULT_URL, show_default=True, help="The server."
)
def token(name: str | None, url: str) -> None:
    """Print the token that this machine keeps for a player. Keep it secret.

    To see a hidden ladder in a browser, paste it under "I already have a token".
    """

    async def find() -> str:
        names = await kept_names(url)
        if name is None and len(names) > 1:
            raise PencilpitError(f"Say whose: {', '.join(names)}")
        player = name or next(iter(names), None)
        if player is None or (found := await kept_token(url, player.strip())) is None:
            whose = f" of {player}" if player else ""
            raise PencilpitError(f"This machine keeps no working token{whose} for {url}")
        note(f"The token of {player} on {url}:")
        return found

    click.echo(run(find()))

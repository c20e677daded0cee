"""`pencilpit runner`."""

import logging
import threading
from functools import partial

import click

from pencilpit.cli.operating.hosting_options import bot_limit_options, runner_key, take_bot_limits
from pencilpit.cli.operating.store_options import option
from pencilpit_client.address import DEFAULT_URL
from pencilpit_client.errors import PencilpitError


@click.command()
@option("--url", default=DEFAULT_URL, help="The server.")
@click.option(
    "--key",
    "--runner-key",
    envvar="PENCILPIT_RUNNER_KEY",
    required=True,
    callback=runner_key,
    metavar="KEY",
    help="The server's --runner-key.",
)
@option(
    "--cores",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many bots may think at once.  [default: one for each core]",
)
@option(
    "--core-claims",
    metavar="DIR",
    help="A folder that containers on one machine share, so that they take different cores.",
)
@option(
    "--languages",
    metavar="LIST",
    help="Run only these, with commas between.  [default: all that are installed]",
)
@bot_limit_options
def runner(
    url: str,
    key: str,
    cores: int | None,
    core_claims: str | None,
    languages: str | None,
    **limits: int,
) -> None:
    """Play a server's hosted bots, each in a sandbox, until Ctrl-C.

    It keeps nothing, so run as many as you like, anywhere that can reach the server. Each option
    is also a variable: PENCILPIT_URL, PENCILPIT_RUNNER_KEY, and so on.
    """
    from pencilpit.hosting.runner.process import RunnerConfig, run
    from pencilpit.hosting.sandbox import Limits

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    wanted = tuple(dict.fromkeys((languages or "").lower().replace(",", " ").split()))
    config = RunnerConfig(
        url, key, cores, wanted, Limits(**take_bot_limits(limits)), core_claims=core_claims
    )
    try:
        run(config, partial(print, flush=True), threading.Event())
    except PencilpitError as error:
        raise click.ClickException(str(error)) from None

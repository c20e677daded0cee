"""`pencilpit serve`."""

import logging
import re
import secrets
from dataclasses import fields
from ipaddress import ip_network
from pathlib import Path
from typing import Any, Literal, NoReturn

import click

from pencilpit.cli.operating.hosting_options import (
    bot_limit_options,
    bundles_folder,
    bundles_option,
    runner_key,
    take_bot_limits,
)
from pencilpit.cli.operating.store_options import F, option, refuse_windows, store_options
from pencilpit.runtime.errors import CannotServe
from pencilpit.service.settings import Network, Settings


def _numeric_settings(command: F) -> F:
    for setting in reversed([each for each in fields(Settings) if each.metadata]):
        command = option(
            "--" + setting.name.replace("_", "-"),
            type=click.IntRange(setting.metadata["least"], 2**31 - 1),
            default=setting.default,
            metavar="N",
            help=setting.metadata["help"],
        )(command)
    return command


def _networks(
    context: click.Context, flag: click.Parameter, text: str | None
) -> tuple[Network, ...]:
    try:
        return tuple(
            ip_network(each, strict=False) for each in (text or "").replace(",", " ").split()
        )
    except ValueError as error:
        raise click.BadParameter(f"{error}; give a list such as 127.0.0.1,10.0.0.0/8") from None


def _origins(
    context: click.Context, flag: click.Parameter, text: str | None
) -> tuple[str, ...] | None:
    origins = [each.lower().rstrip("/") for each in (text or "*").replace(",", " ").split()]
    if "*" in origins:
        return None
    for origin in origins:
        if not re.fullmatch(r"none|null|[a-z][\w+.-]*://[^/?#@*]+", origin):
            raise click.BadParameter(f"{origin} is not an origin, such as https://example.org")
    # A browser leaves a scheme's usual port out.
    usual_port = re.compile(r"^(?:(http://.+):80|(https://.+):443)$")
    return tuple(usual_port.sub(r"\1\2", each) for each in origins if each != "none")


def _key(context: click.Context, flag: click.Parameter, key: str | None) -> str | None:
    if key is not None and not key.strip():
        raise click.BadParameter("it is blank; leave it out to let anyone register")
    return key and key.strip()


def _names(
    context: click.Context, flag: click.Parameter, text: str | None
) -> frozenset[str] | None:
    return None if text is None else frozenset(text.lower().replace(",", " ").split())


def _fail(error: click.ClickException, log_format: str | None) -> NoReturn:
    """Whoever collects a log of JSON must find the reason there."""
    if log_format != "json":
        raise error from None
    from pencilpit.runtime.logs import Logging

    Logging("json", "error", access=False).configure()
    logging.getLogger("pencilpit").error("%s", error.format_message())
    raise click.exceptions.Exit(error.exit_code)


class _Serve(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except click.ClickException as error:
            lenient = click.Context(self, resilient_parsing=True, ignore_unknown_options=True)
            super().parse_args(lenient, args)
            _fail(error, lenient.params.get("log_format"))


@click.command(cls=_Serve)
@option("--host", default="127.0.0.1", help="The address to listen on.")
@option("--port", type=click.IntRange(0, 65535), default=8000, help="0 picks a free one.")
@store_options
@option(
    "--workers",
    type=click.IntRange(1, 256),
    default=1,
    metavar="N",
    help="Processes that answer requests.",
)
@option("--no-house-bots", is_flag=True, help="Run no house bots.")
@option(
    "--runners",
    type=click.IntRange(0, 256),
    default=0,
    metavar="N",
    help="Host bots, with this many runners here, each on one core.",
)
@option(
    "--runner-key",
    metavar="KEY",
    callback=runner_key,
    help="Host bots, with any `pencilpit runner` that has this key.",
)
@option(
    "--submitters",
    metavar="LIST",
    callback=_names,
    help="The players, with commas between, who may submit bots.  [default: anyone]",
)
@bundles_option
@bot_limit_options
@option(
    "--registration-key",
    metavar="KEY",
    callback=_key,
    help="Let only those who know it register.",
)
@option(
    "--trusted-proxies",
    metavar="LIST",
    callback=_networks,
    help="The addresses or networks, with commas between, whose X-Forwarded-For is believed.",
)
@option(
    "--cors-origins",
    metavar="LIST",
    callback=_origins,
    help="The sites, with commas between, whose pages may call /v1, or none.  [default: any]",
)
@option(
    "--log-format",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="How log lines are written.",
)
@option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
    help="The least that is logged.",
)
@option("--access-log", is_flag=True, help="Log every request.")
@_numeric_settings
def serve(
    host: str,
    port: int,
    data: Path,
    redis_url: str | None,
    redis_prefix: str,
    workers: int,
    no_house_bots: bool,
    runners: int,
    log_format: Literal["text", "json"],
    log_level: str,
    access_log: bool,
    **settings: Any,
) -> None:
    """Run the server.

    Each option is also a variable: PENCILPIT_REDIS_URL, and so on.
    """
    refuse_windows()
    from pencilpit.runtime.config import ServerConfig
    from pencilpit.runtime.logs import Logging
    from pencilpit.runtime.server_process import run

    bot_limits = take_bot_limits(settings)
    settings["bundles"] = bundles_folder(settings["bundles"], data)
    if runners and settings["runner_key"] is None:
        settings["runner_key"] = secrets.token_hex(16)
    config = ServerConfig(
        host,
        port,
        data,
        redis_url,
        redis_prefix,
        workers,
        house_bots=not no_house_bots,
        logging=Logging(log_format, log_level, access_log),
        settings=Settings(**settings),
        runners=runners,
        bot_limits=bot_limits,
    )
    try:
        run(config)
    except CannotServe as error:
        _fail(click.ClickException(str(error)), log_format)

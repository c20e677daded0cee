"""The flags that `serve` and `admin` share: where the data is."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


class _Option(click.Option):
    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        """Kubernetes sets PENCILPIT_PORT=tcp://... for a service named pencilpit, as do Docker's
        links. That is where others find the server, and no setting of its own."""
        value = super().resolve_envvar_value(ctx)
        is_link = self.name == "port" and re.match(r"(tcp|udp|sctp)://", value or "")
        return None if is_link else value


def option(flag: str, **attributes: Any) -> Callable[[F], F]:
    """A flag that is also a variable: --redis-url is PENCILPIT_REDIS_URL."""
    variable = "PENCILPIT_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, cls=_Option, envvar=variable, show_default=True, **attributes)


def store_options(command: F) -> F:
    data = option(
        "--data",
        type=click.Path(path_type=Path),
        default="pencilpit-data",
        metavar="DIR",
        help="The folder of the embedded Redis.",
    )
    url = option(
        "--redis-url",
        metavar="URL",
        help="Use this Redis or Valkey, 7 or newer, instead. For a cluster, name any one node.",
    )
    prefix = option(
        "--redis-prefix", default="pencilpit", callback=_prefix, help="What every key starts with."
    )
    return data(url(prefix(command)))


def refuse_windows() -> None:
    if sys.platform == "win32":
        raise click.ClickException("The server does not run on Windows; use WSL or compose.yaml")


def _prefix(context: click.Context, parameter: click.Parameter, prefix: str) -> str:
    if not re.fullmatch(r"[\w.:-]+", prefix, re.ASCII):
        raise click.ClickException("--redis-prefix takes letters, digits and the signs . : _ -")
    return prefix

"""The flags for hosted bots that `serve`, `runner` and `admin` share."""

from pathlib import Path
from typing import Any

import click

from pencilpit.cli.operating.store_options import F, option

_SHORTEST_KEY = 16
_BOT_LIMITS = {
    "memory_mb": (512, "Megabytes of memory for a hosted bot."),
    "processes": (64, "Processes and threads for a hosted bot."),
    "disk_mb": (64, "Megabytes that a hosted bot may write."),
}

bundles_option = option(
    "--bundles",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder of hosted bots' files.  [default: bundles, in --data]",
)


def bundles_folder(bundles: Path | None, data: Path) -> Path:
    return (bundles or data / "bundles").expanduser().absolute()


def bot_limit_options(command: F) -> F:
    for name, (default, help) in reversed(_BOT_LIMITS.items()):
        flag = "--bot-" + name.replace("_", "-")
        number = click.IntRange(1, 2**20)
        command = option(flag, type=number, default=default, metavar="N", help=help)(command)
    return command


def take_bot_limits(given: dict[str, Any]) -> dict[str, int]:
    """Out of a command's arguments, by their names in the sandbox's `Limits`."""
    return {name: given.pop(f"bot_{name}") for name in _BOT_LIMITS}


def runner_key(context: click.Context, flag: click.Parameter, key: str | None) -> str | None:
    if key is None:
        return None
    key = key.strip()
    if len(key) < _SHORTEST_KEY or not (key.isascii() and key.isprintable()) or " " in key:
        raise click.BadParameter(
            f"give {_SHORTEST_KEY} or more ASCII characters with no spaces, such as "
            "`openssl rand -hex 16` prints"
        )
    return key

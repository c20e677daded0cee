"""The BOT arguments of `--sandbox`. Nothing of theirs is compiled or run outside one."""

import os
from pathlib import Path

from pencilpit.hosting.building import build
from pencilpit.hosting.bundles import pack, split_argument
from pencilpit.hosting.sandbox import NoSandbox, Sandbox
from pencilpit.local.launching import SandboxedSource
from pencilpit_client.errors import BotError
from pencilpit_client.source import Source


def sandbox_for(bots: list[str]) -> Sandbox:
    """It hides them from each other, wherever they lie. It is closed as this process exits."""
    return Sandbox(hidden=[Path(split_argument(bot)[0]).expanduser() for bot in bots])


def build_in(sandbox: Sandbox, given: str) -> tuple[Source, str | None]:
    """With why it cannot play, if it cannot. Raises `BotError` if there is no such file."""
    typed, protocol, parameters = split_argument(given)
    path = Path(os.path.abspath(Path(typed).expanduser()))  # noqa: PTH100 - keeps a link's name
    file, folder = (None, path) if os.path.isdir(path) else (path, None)  # noqa: PTH112
    try:
        built = build(sandbox, pack(given))
    except (BotError, NoSandbox) as error:
        if not os.path.lexists(path):
            raise
        return Source(given, file, (), protocol, parameters, folder), str(error)
    command = () if built.has_play else (built.entry,)
    source = SandboxedSource(
        given, file, command, protocol, parameters, folder, sandbox=sandbox, built=built
    )
    return source, None

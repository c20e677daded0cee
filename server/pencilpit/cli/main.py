"""The command group. Each command is imported only when it runs, so that all start quickly."""

from importlib import import_module

import click

_COMMANDS = {
    "serve": "serve",
    "runner": "runner",
    "bot": "bot",
    "submit": "submit",
    "arena": "arena",
    "duel": "duel",
    "ladder": "ladder",
    "token": "token",
    "replay": "replay",
    "dataset": "dataset",
    "vectors": "vectors",
    "games": "games",
    "new-game": "new_game",
    "check": "check",
    "admin": "admin",
}
"""Each command's module in commands/, which holds a click command of the same name."""


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (module := _COMMANDS.get(cmd_name)) is None:
            return None
        command: click.Command = getattr(import_module(f"pencilpit.cli.commands.{module}"), module)
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pencilpit")
def main() -> None:
    """A server on which bots play pencil-and-paper games."""

"""The flags that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click
import msgspec

game_option = click.option(
    "--game", "-g", required=True, metavar="GAME", help="A name from `pencilpit games`."
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 256),
    default=1,
    show_default=True,
    help="Processes for each bot.",
)
concurrency_option = click.option(
    "--concurrency",
    type=click.IntRange(1, 1024),
    help="Matches at once. By default, as many as the bot's speed allows.",
)
registration_key_option = click.option(
    "--registration-key",
    envvar="PENCILPIT_REGISTRATION_KEY",
    metavar="KEY",
    help="For a server that is closed to strangers.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


@dataclass(frozen=True)
class Terms:
    """What `arena` and `duel` are both told."""

    game: str
    url: str | None
    registration_key: str | None
    jobs: int
    concurrency: int | None
    move_ms: int | None
    bank_ms: int | None
    seed: int | None
    save: Path | None
    as_json: bool
    options: dict[str, Any] = field(default_factory=dict)
    openings: int | list[list[Any]] | None = None
    """A number of moves, or a book of lists of moves. None leaves it to the game."""

    @property
    def clock(self) -> dict[str, int] | None:
        """None for the ladders' own. A limit on each move is meant strictly, so it has no bank."""
        if self.move_ms is None and self.bank_ms is None:
            return None
        move_ms = 10_000 if self.move_ms is None else self.move_ms
        return {"move_ms": move_ms, "bank_ms": self.bank_ms or 0}


def _read_options(
    context: click.Context, flag: click.Parameter, typed: tuple[str, ...]
) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for each in typed:
        name, equals, value = each.partition("=")
        if isinstance(whole := _value(each), dict):
            options |= whole
        elif equals and not name.lstrip().startswith("{"):
            options[name.strip().replace("-", "_")] = _value(value.strip())
        else:
            raise click.BadParameter(f"{each!r} is neither NAME=VALUE nor a JSON object")
    return options


def _value(text: str) -> Any:
    try:
        return msgspec.json.decode(text.lower() if text in ("True", "False") else text)
    except (ValueError, RecursionError):
        return text


_TERMS = (
    game_option,
    click.option(
        "--option",
        "--options",
        "-o",
        "options",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_read_options,
        help="One of the game's options, or a JSON object of them. May be repeated.",
    ),
    click.option(
        "--move-ms",
        type=click.IntRange(min=1),
        metavar="MS",
        help="Time for each move.  [default: 10000]",
    ),
    click.option(
        "--bank-ms",
        type=click.IntRange(min=0),
        metavar="MS",
        help="Spare time for a match.  [default: 60000, or 0 with --move-ms]",
    ),
    jobs_option,
    concurrency_option,
    click.option(
        "--seed", type=click.IntRange(0, 2**53 - 1), metavar="N", help="Seed the bots' `random`."
    ),
    click.option(
        "--save",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Keep each match's record there, for `pencilpit replay`.",
    ),
    click.option("--url", help="Play on this server, not on a private one."),
    registration_key_option,
    json_option,
)


def with_terms(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags, and hands them to the command as one `terms`."""

    @wraps(command)
    def gather(**given: Any) -> None:
        terms = Terms(
            **{each.name: given.pop(each.name) for each in fields(Terms) if each.name in given}
        )
        command(terms=terms, **given)

    result: Callable[..., None] = gather
    for option in reversed(_TERMS):
        result = option(result)
    return result

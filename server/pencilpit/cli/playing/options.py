"""The flags that several commands share."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click
import msgspec

from pencilpit.cli.output.terminal import reporting
from pencilpit.cli.playing.books import OpeningBook, read_book
from pencilpit.ladder.openings import LONGEST
from pencilpit.ladder.tournament.terms import (
    FORMATS,
    MOST_GROUPS,
    MOST_ROUNDS,
    Format,
    TournamentTerms,
    tournament_terms,
)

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
    help="Matches at once. By default, as many as the bot can think about at once.",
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
    same_deals: bool = False
    resume: bool = False
    chose_jobs: bool = False
    seats: int | None = None
    roles: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each a bot, or "" for all of the author's, with the roles that it plays."""
    format: Format | None = None
    rounds: int | None = None
    groups: int | None = None
    sandbox: bool = False

    @property
    def tournament(self) -> TournamentTerms | None:
        return self.format and tournament_terms(self.format, self.rounds, self.groups)

    @property
    def clock(self) -> dict[str, int] | None:
        return clock_of(self.move_ms, self.bank_ms)


def clock_of(move_ms: int | None, bank_ms: int | None) -> dict[str, int] | None:
    """None for the ladders' own. A limit on each move is meant strictly, so it has no bank."""
    if move_ms is None and bank_ms is None:
        return None
    return {"move_ms": 10_000 if move_ms is None else move_ms, "bank_ms": bank_ms or 0}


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


def _read_openings(
    context: click.Context, flag: click.Parameter, typed: str | None
) -> int | list[list[Any]] | None:
    if typed is None:
        return None
    if not re.fullmatch(r"\s*[-+]?[0-9]{1,9}\s*", typed):
        with reporting():
            return read_book(Path(typed).expanduser())
    if not 0 <= int(typed) <= LONGEST:
        raise click.BadParameter(f"an opening has 0 to {LONGEST} moves, not {typed}")
    return int(typed)


def split_roles(typed: str) -> tuple[str, ...]:
    if not (roles := tuple(typed.lower().replace(",", " ").split())):
        raise click.BadParameter("name a role, such as guesser", param_hint="--roles")
    return roles


def _read_roles(
    context: click.Context, flag: click.Parameter, typed: tuple[str, ...]
) -> tuple[tuple[str, tuple[str, ...]], ...]:
    parts = (each.rpartition("=") for each in typed)
    return tuple((bot.strip(), split_roles(roles)) for bot, _, roles in parts)


roles_option = click.option(
    "--roles",
    "--role",
    "roles",
    multiple=True,
    metavar="[BOT=]ROLE,...",
    callback=_read_roles,
    help="The only roles that this bot, or each of yours, plays. May be repeated.",
)


def tournament_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_TOURNAMENT):
        command = option(command)
    return command


def _value(text: str) -> Any:
    try:
        return msgspec.json.decode(text.lower() if text in ("True", "False") else text)
    except (ValueError, RecursionError):
        return text


_TOURNAMENT = (
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="Play a tournament, seeded in the order of its players.",
    ),
    click.option(
        "--rounds",
        type=click.IntRange(1, MOST_ROUNDS),
        metavar="N",
        help="The rounds of a Swiss.  [default: as many as its bots need]",
    ),
    click.option(
        "--groups",
        type=click.IntRange(1, MOST_GROUPS),
        metavar="N",
        help="Play each of a tournament's pairings N times round the seats.  [default: 1]",
    ),
)
game_options_option = click.option(
    "--option",
    "--options",
    "-o",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_read_options,
    help="One of the game's options, or a JSON object of them. May be repeated.",
)
_OF_A_MATCH = (
    game_options_option,
    click.option(
        "--seats",
        type=int,
        metavar="N",
        help="Players in each match.  [default: 2, or the fewest that the game allows]",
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
    click.option(
        "--openings",
        metavar="N|FILE",
        callback=_read_openings,
        help="Start each group of matches after N random moves, or from a book or saved records. "
        "0 is the standard start.  [default: the game's own, if it has any]",
    ),
)
_TERMS = (
    game_option,
    *_OF_A_MATCH,
    jobs_option,
    concurrency_option,
    click.option("--same-deals", is_flag=True, help="Give the matches of a group the same chance."),
    click.option(
        "--seed", type=click.IntRange(0, 2**53 - 1), metavar="N", help="Make the run repeatable."
    ),
    click.option(
        "--save",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Keep each match's record there, for `pencilpit replay`.",
    ),
    click.option("--resume", is_flag=True, help="Take up the run that is saved in --save."),
    click.option(
        "--sandbox", is_flag=True, help="Run each bot in a sandbox. Without it, bots are trusted."
    ),
    click.option("--url", help="Play on this server, and not on this machine alone."),
    registration_key_option,
    json_option,
)


def match_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The flags that say what is played: options, seats, clock and openings."""
    for option in reversed(_OF_A_MATCH):
        command = option(command)
    return command


def _check(terms: Terms) -> None:
    if terms.sandbox and terms.url:
        raise click.UsageError(
            "--sandbox does not go with --url; hand a bot in to a server with `pencilpit submit`"
        )
    if terms.sandbox and terms.concurrency:
        raise click.UsageError(
            "With --sandbox each of the --jobs plays one match at a time; leave out --concurrency"
        )
    if terms.rounds and terms.format != "swiss":
        raise click.UsageError("--rounds is for --format swiss; --groups lengthens any tournament")
    if terms.groups and not terms.format:
        raise click.UsageError("--groups is for a tournament; give --format, or use --matches")
    if terms.roles and terms.format:
        raise click.UsageError("In a tournament every bot plays every role; leave out --roles")
    if terms.same_deals and terms.url:
        raise click.UsageError(
            "--same-deals does not go with --url: a server publishes each ended match's seed, "
            "which would give away the deal of its twin"
        )
    if terms.resume and terms.url:
        raise click.UsageError("--resume takes up a run on this machine; leave out --url")
    if terms.resume and terms.save is None:
        raise click.UsageError("--resume needs --save DIR, the folder of the run to take up")


def with_terms(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags, and hands them to the command as one `terms`."""

    @wraps(command)
    def gather(**given: Any) -> None:
        jobs_from = click.get_current_context().get_parameter_source("jobs")
        given["chose_jobs"] = jobs_from is not click.core.ParameterSource.DEFAULT
        terms = Terms(
            **{each.name: given.pop(each.name) for each in fields(Terms) if each.name in given}
        )
        _check(terms)
        try:
            command(terms=terms, **given)
        except click.ClickException as error:
            book = terms.openings
            if isinstance(book, OpeningBook) and book.locate(error.message) != error.message:
                raise click.ClickException(book.locate(error.message)) from None
            raise

    result: Callable[..., None] = gather
    for option in reversed(_TERMS):
        result = option(result)
    return result

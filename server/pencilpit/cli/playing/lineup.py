"""Who plays in an arena or a duel: the BOT arguments, as bots with names of their own."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

from pencilpit.cli.names import choose
from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit_client.errors import BotError, PencilpitError
from pencilpit_client.languages import ENTRY_STEMS
from pencilpit_client.player_names import LONGEST_NAME, player_name
from pencilpit_client.source import Source, locate, prepare

_Finder: TypeAlias = Callable[[str], tuple[Source, str | None]]
"""Gives a bot's source, and why it will not load."""


@dataclass(frozen=True)
class Contestant:
    name: str
    """A player's name that no other contestant has."""
    source: Source | None = None
    """None for a house bot."""
    failure: str | None = None
    """Why it will not load, where that shows without running it."""
    roles: tuple[str, ...] | None = None
    """Those that it plays, or None for all."""


def line_up(
    bots: Sequence[str], house_bots: Sequence[str], is_local: bool = False, sandboxed: bool = False
) -> list[Contestant]:
    """In the order of `bots`. Raises for an argument that names no bot.

    On a server a name is an account, so there it does not depend on which other bots are given.
    """
    own = [bot for bot in bots if not _is_house(bot)]
    find: _Finder = _find_trusted
    if sandboxed:
        from pencilpit.cli.playing.untrusted import build_in, sandbox_for

        find = partial(build_in, sandbox_for(own))
    found = {bot: _find(find, bot, house_bots) for bot in dict.fromkeys(own)}
    folders = _telling_folders([source for source, _ in found.values()]) if is_local else {}
    contestants: list[Contestant] = []
    for bot in bots:
        taken = [each.name for each in contestants]
        if bot in found:
            source, failure = found[bot]
            stem = folders.get(bot, source.file_stem) + source.stem.removeprefix(source.file_stem)
            contestants.append(Contestant(_unique(stem, taken), source, failure))
        elif (name := choose(bot, house_bots, "house bot")) in taken:
            raise PencilpitError(f"{name} is named twice, and a house bot cannot play itself")
        else:
            contestants.append(Contestant(name))
    return contestants


def labels(sources: Mapping[str, Source]) -> dict[str, str]:
    """By player. Where a name is not the bot's own, or not its alone, the argument tells."""
    folders = _telling_folders(list(sources.values()))
    stems = [
        (name if folders.get(source.given) == name else source.stem).lower()
        for name, source in sources.items()
    ]
    return {
        name: f"{name} ({source.given})"
        for (name, source), stem in zip(sources.items(), stems, strict=True)
        if stems.count(stem) > 1 or name.lower() != stem
    }


def suffixed(name: str, suffix: str) -> str:
    return f"{name[: LONGEST_NAME - len(suffix) - 1]}-{suffix}"


def _is_house(bot: str) -> bool:
    named = bot.lower().startswith(HOUSE_PREFIX) and not Path(bot).suffix
    return named and not Path(bot).is_file()


def _find(find: _Finder, bot: str, house_bots: Sequence[str]) -> tuple[Source, str | None]:
    try:
        return find(bot)
    except BotError:
        if (house := HOUSE_PREFIX + bot.lower()) in house_bots:
            raise BotError(f"There is no bot {bot}; did you mean {house}?") from None
        raise


def _find_trusted(bot: str) -> tuple[Source, str | None]:
    try:
        source = locate(bot)
    except BotError as error:
        if not (bot and os.path.isdir(bot)):  # noqa: PTH112 - Path's own raises on a long command
            raise
        # One empty folder in `class/*` must not keep the others from playing.
        return Source(bot, None, folder=Path(bot).resolve()), str(error)
    try:
        prepare(source)
    except BotError as error:
        return source, str(error)
    return source, None


def _telling_folders(sources: Sequence[Source]) -> dict[str, str]:
    """By argument: the folder to name a bot after, where its file's name does not tell it apart."""
    alike: dict[str, dict[str, Path]] = {}
    for source in sources:
        if path := source.folder or source.file:
            stem = source.file_stem.lower()
            kin = alike.setdefault("" if stem in ENTRY_STEMS else stem, {})
            kin[source.given] = Path(os.path.abspath(path)).parent  # noqa: PTH100
    named: dict[str, str] = {}
    for folders in alike.values():
        parts = {each: [p for p in each.parts[::-1] if p != "src"] for each in folders.values()}
        for names in zip(*parts.values(), strict=False):
            if len(set(names)) > 1:
                chosen = dict(zip(parts, names, strict=True))
                named |= {bot: chosen[each] for bot, each in folders.items() if each != Path.cwd()}
                break
    return named


def _unique(stem: str, players: list[str]) -> str:
    taken = {player.lower() for player in players}
    name = base = player_name(stem)
    for number in range(2, len(players) + 2):
        if name.lower() in taken:
            name = suffixed(base, str(number))
    return name

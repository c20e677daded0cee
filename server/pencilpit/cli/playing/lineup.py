"""Who plays in an arena or a duel: the BOT arguments, as bots with names of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pencilpit.cli.names import choose
from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit_client.errors import BotError, PencilpitError
from pencilpit_client.player_names import LONGEST_NAME, player_name
from pencilpit_client.source import Source, locate, prepare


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


def line_up(bots: Sequence[str], house_bots: Sequence[str]) -> list[Contestant]:
    """In the order of `bots`. Raises for an argument that names no bot."""
    contestants: list[Contestant] = []
    for bot in bots:
        taken = [each.name for each in contestants]
        if not _is_house(bot):
            source = _locate(bot, house_bots)
            contestants.append(Contestant(_unique(source, taken), source, _failure(source)))
        elif (name := choose(bot, house_bots, "house bot")) in taken:
            raise PencilpitError(f"{name} is named twice, and a house bot cannot play itself")
        else:
            contestants.append(Contestant(name))
    return contestants


def labels(sources: Mapping[str, Source]) -> dict[str, str]:
    """By player. Where a name is not the bot's own, or not its alone, the argument tells."""
    stems = [source.stem.lower() for source in sources.values()]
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


def _locate(bot: str, house_bots: Sequence[str]) -> Source:
    try:
        return locate(bot)
    except BotError:
        if (house := HOUSE_PREFIX + bot.lower()) in house_bots:
            raise BotError(f"There is no bot {bot}; did you mean {house}?") from None
        raise


def _failure(source: Source) -> str | None:
    try:
        prepare(source)
    except BotError as error:
        return str(error)
    return None


def _unique(source: Source, players: list[str]) -> str:
    taken = {player.lower() for player in players}
    name = base = player_name(source.stem)
    for number in range(2, len(players) + 2):
        if name.lower() in taken:
            name = suffixed(base, str(number))
    return name

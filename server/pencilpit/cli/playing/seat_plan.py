"""How the bots of an arena or a duel fill a game's seats."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import click

from pencilpit.cli.names import choose
from pencilpit.cli.output.terminal import note
from pencilpit.cli.playing.lineup import Contestant
from pencilpit.cli.playing.options import Terms
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.ladder.schedules.seatings import Table, duel_lineup
from pencilpit.ladder.tournament.terms import Format, check_shape
from pencilpit.match.layout import SeatLayout
from pencilpit.match.refusal import Refusal
from pencilpit_client.errors import PencilpitError


@dataclass(frozen=True)
class SeatPlan:
    layout: SeatLayout
    lineup: list[Contestant]
    """The command's bots, and then any house bot that was added for the other seats."""
    is_duel: bool
    format: Format | None = None
    duel_roles: tuple[str, ...] | None = None
    """Those that both of a duel's bots play, or None for all."""

    def can_play_without(self, out: Collection[str]) -> bool:
        if self.is_duel:
            return not out
        left = [each for each in self.lineup if each.name not in out]
        if self.format is not None:
            has_challenger = self.format != "gauntlet" or self.lineup[0] in left
            return has_challenger and len(left) >= self.layout.seats
        return len(left) >= min(self.layout.seats, 2) and _fills(self.layout, left)

    def in_whole_groups(self, matches: int) -> int:
        """An arena of two seats may end on half a pair."""
        seats = self.layout.seats
        size = seats if seats > 2 else 1
        if self.is_duel:
            size = len(duel_lineup(self.layout, "a", "b", "c", roles=self.duel_roles).seatings) or 2
        return matches + -matches % size


def plan_seats(
    lineup: list[Contestant],
    layout: SeatLayout,
    house_bots: Sequence[str],
    terms: Terms,
    is_duel: bool,
) -> SeatPlan:
    """Raises `PencilpitError` if the bots cannot play so."""
    if len(lineup) < min(layout.seats, 2):
        raise click.UsageError("An arena needs two bots or more; try adding house-random")
    if terms.tournament is not None:
        try:
            check_shape(terms.tournament, layout.seats, len(lineup), None)
        except Refusal as refusal:
            raise PencilpitError(refusal.detail) from None
    lineup = _with_roles(lineup, layout, terms)
    roles = _shared_roles(lineup, layout) if is_duel else None
    if (layout.seats > 2 or roles) if is_duel else not _fills(layout, lineup):
        if not house_bots:
            raise PencilpitError("These bots leave a seat empty, and the server has no house bots")
        own = (name for name in house_bots if name not in ("house-random", "house-search"))
        if (filler := Contestant(next(own, "house-random"))) not in lineup:
            lineup.append(filler)
        note(f"{filler.name} takes the other seats.", "dim")
    return SeatPlan(layout, lineup, is_duel, terms.format, roles)


def checked_seats(game: str, allowed: Sequence[int], asked: int | None) -> int:
    """By default, the seats of the game's main ladder."""
    if asked is None:
        return 2 if 2 in allowed else min(allowed)
    if asked not in allowed:
        raise PencilpitError(f"{game} takes {' or '.join(map(str, allowed))} players, not {asked}")
    return asked


def _with_roles(lineup: list[Contestant], layout: SeatLayout, terms: Terms) -> list[Contestant]:
    own = [each for each in lineup if each.source]
    known = {each.name: each for each in own} | {
        each.source.given: each for each in own if each.source
    }
    chosen: dict[Contestant, tuple[str, ...]] = {}
    for bot, typed in terms.roles:
        if not layout.roles:
            raise PencilpitError(f"{terms.game} has no roles; leave out --roles")
        if not own or any(each.name == bot.lower() and not each.source for each in lineup):
            raise PencilpitError("--roles is for your own bots; a house bot plays every role")
        roles = tuple(choose(role, layout.role_names, "role") for role in typed)
        for each in [known[choose(bot, list(known), "bot")]] if bot else own:
            chosen[each] = tuple(dict.fromkeys(chosen.get(each, ()) + roles))
    return [replace(each, roles=chosen.get(each)) for each in lineup]


def _shared_roles(rivals: list[Contestant], layout: SeatLayout) -> tuple[str, ...] | None:
    names = layout.role_names
    shared = tuple(role for role in names if all(role in (each.roles or names) for each in rivals))
    if names and not shared:
        raise PencilpitError(
            f"{' and '.join(each.name for each in rivals)} share no role, so a duel cannot say "
            "which is the stronger; an arena plays them against each other"
        )
    return None if shared == names else shared


def _fills(layout: SeatLayout, lineup: list[Contestant]) -> bool:
    table = Table(layout)
    table.add_all(Contender(each.name, each.name, 1, roles=each.roles) for each in lineup)
    return not table.vacancies or any(each.source is None for each in lineup)

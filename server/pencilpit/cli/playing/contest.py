"""Gets the bots of an arena or a duel ready on a server: loaded, signed in and awake."""

import platform
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path

from pencilpit.cli.names import find_game
from pencilpit.cli.output.terminal import note
from pencilpit.cli.playing.entrant import Entrant
from pencilpit.cli.playing.lineup import Contestant, labels, line_up, suffixed
from pencilpit.cli.playing.options import Terms
from pencilpit.cli.playing.saving import make_folder
from pencilpit.cli.playing.seat_plan import SeatPlan, checked_seats, plan_seats
from pencilpit.cli.playing.tasks import together
from pencilpit.cli.playing.tokens import NameTaken, sign_in
from pencilpit.match.layout import SeatLayout
from pencilpit_client import AsyncClient, BotError, PencilpitError
from pencilpit_client.protocol_lookup import find_protocol
from pencilpit_client.shapes import Game

_WAKING_SECONDS = 30
_STAND_INS = 20
"""Names to try for one that is taken. A lost config folder loses one of them."""


@dataclass
class Contest:
    terms: Terms
    game: Game
    plan: SeatPlan
    host: AsyncClient
    """Opens the ladder or the duel: the first entrant, if there is one."""
    players: list[str]
    """In the order of the command's bots, and then any house bot that fills the other seats."""
    entrants: list[Entrant]
    """The author's bots that have loaded."""
    unloaded: dict[str, str]
    """The players of those that have not, each with the reason."""
    labels: dict[str, str]

    @property
    def playing(self) -> list[str]:
        """The players that have not been withdrawn."""
        out = {*self.unloaded, *(each.name for each in self.entrants if each.failure)}
        return [player for player in self.players if player not in out]

    @property
    def can_go_on(self) -> bool:
        seated = zip(self.plan.lineup, self.players, strict=True)
        playing = self.playing
        return self.plan.can_play_without([each.name for each, p in seated if p not in playing])


@asynccontextmanager
async def open_contest(bots: Sequence[str], terms: Terms, is_duel: bool) -> AsyncIterator[Contest]:
    """Raises `BotError` if too few of the bots load."""
    async with AsyncExitStack() as stack:
        host = await stack.enter_async_context(AsyncClient(terms.url))
        url = host.url
        game = await host.game((await find_game(host, terms.game)).name)
        layout = _layout(game, checked_seats(game.name, game.seats, terms.seats))
        plan = plan_seats(line_up(bots, game.bots), layout, game.bots, terms, is_duel)
        lineup = plan.lineup
        for each in lineup:
            if each.source:
                find_protocol(each.source.protocol, game.name)
        if terms.save is not None:
            make_folder(terms.save)
        entrants = {
            each: Entrant(each.source, url, terms.jobs, terms.concurrency, terms.seed)
            for each in lineup
            if each.source
        }
        for each, entrant in entrants.items():
            entrant.roles = each.roles
        stack.push_async_callback(lambda: together(*(each.close() for each in entrants.values())))
        failures = await _start(entrants, terms)
        if not plan.can_play_without([each.name for each in failures]):
            raise BotError("\n".join(failures.values()))
        for each, failure in failures.items():
            note(f"{entrants[each].source.given} is withdrawn: {failure}", "red")
        names = {each: entrant.name or each.name for each, entrant in entrants.items()}
        loaded = [entrant for each, entrant in entrants.items() if each not in failures]
        if loaded:
            host = loaded[0].client
        else:
            _, token = await _register("referee", terms)
            host = await stack.enter_async_context(AsyncClient(url, token))
        if terms.clock and layout.seats > 1:
            house = [each.name for each in lineup if each not in entrants]
            await together(*(_wake(bot, host, game.name, layout.seats, terms) for bot in house))
        yield Contest(
            terms,
            game,
            plan,
            host,
            [names.get(each, each.name) for each in lineup],
            loaded,
            {names[each]: f"it did not load: {failure}" for each, failure in failures.items()},
            labels({names[each]: entrant.source for each, entrant in entrants.items()}),
        )


def _layout(game: Game, seats: int) -> SeatLayout:
    for each in game.layouts:
        if each.seats == seats:
            return SeatLayout(seats, tuple(each.teams or ()), tuple(each.roles or ()))
    return SeatLayout(seats)


async def _start(entrants: dict[Contestant, Entrant], terms: Terms) -> dict[Contestant, str]:
    """Returns why each that does not load does not."""
    failures = {each: each.failure for each in entrants}

    async def start(each: Contestant) -> None:
        try:
            await entrants[each].start(partial(_register, each.name, terms), terms.options)
        except BotError as error:
            failures[each] = str(error)

    await together(*(start(each) for each in entrants if each.failure is None))
    return {each: failure for each, failure in failures.items() if failure is not None}


async def _wake(bot: str, host: AsyncClient, game: str, seats: int, terms: Terms) -> None:
    """Have a house bot make a move, so that its starting up does not come out of a short clock."""
    players = [*[bot] * (seats - 1), (await host.me()).name]
    match = await host.create_match(game, players, options=terms.options)
    try:
        if set(match.to_move) - {match.seat}:
            await host.match(game, match.id, wait=_WAKING_SECONDS, after=0)
    finally:
        await host.resign(game, match.id)


async def _register(name: str, terms: Terms) -> tuple[str, str]:
    assert terms.url is not None
    # The same on each run, so that runs do not use up the server's allowance of players.
    mark = sha256(f"{platform.node()} {Path.home()} {name.lower()}".encode()).hexdigest()
    stand_ins = [suffixed(name, mark[at : at + 6]) for at in range(_STAND_INS)]
    for each in (name, *stand_ins):
        with suppress(NameTaken):
            return each, await sign_in(terms.url, each, terms.registration_key)
    raise PencilpitError(f"The name {name} is taken on {terms.url}; rename the bot's file")

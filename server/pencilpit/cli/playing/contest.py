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
from pencilpit.cli.playing.tasks import together
from pencilpit.cli.playing.tokens import NameTaken, sign_in
from pencilpit_client import AsyncClient, BotError, PencilpitError
from pencilpit_client.protocol import find_protocol
from pencilpit_client.shapes import Game

_WAKING_SECONDS = 30
_STAND_INS = 20
"""Names to try for one that is taken. A lost config folder loses one of them."""


@dataclass
class Contest:
    terms: Terms
    game: Game
    host: AsyncClient
    """Opens the ladder or the duel: the first entrant, if there is one."""
    players: list[str]
    """In the order of the command's bots."""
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


@asynccontextmanager
async def open_contest(bots: Sequence[str], terms: Terms) -> AsyncIterator[Contest]:
    """Raises `BotError` if fewer than two of the bots load."""
    async with AsyncExitStack() as stack:
        host = await stack.enter_async_context(AsyncClient(terms.url))
        url = host.url
        game = await host.game((await find_game(host, terms.game)).name)
        lineup = line_up(bots, game.bots)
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
        stack.push_async_callback(lambda: together(*(each.close() for each in entrants.values())))
        failures = await _start(entrants, terms)
        if len(lineup) - len(failures) < 2:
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
        if terms.clock:
            house = [each.name for each in lineup if each not in entrants]
            await together(*(_wake(bot, host, game.name, terms) for bot in house))
        yield Contest(
            terms,
            game,
            host,
            [names.get(each, each.name) for each in lineup],
            loaded,
            {names[each]: f"it did not load: {failure}" for each, failure in failures.items()},
            labels({names[each]: entrant.source for each, entrant in entrants.items()}),
        )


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


async def _wake(bot: str, host: AsyncClient, game: str, terms: Terms) -> None:
    """Have a house bot make a move, so that its starting up does not come out of a short clock."""
    match = await host.create_match(game, [bot, (await host.me()).name], options=terms.options)
    try:
        if 0 in match.to_move:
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

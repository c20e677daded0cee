"""What an arena and a duel share: a server, some bots, and playing until there is a result."""

import asyncio
import math
import platform
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from pencilpit.cli.names import choose, find_game
from pencilpit.cli.output.terminal import counted, note
from pencilpit.cli.playing.entrant import Entrant
from pencilpit.cli.playing.faults import save_record
from pencilpit.cli.playing.options import Terms
from pencilpit.cli.playing.private_server import private_server
from pencilpit.cli.playing.tasks import alongside, on_interrupt, together
from pencilpit.cli.playing.tokens import LONGEST_NAME, NameTaken, player_name, sign_in
from pencilpit.game.discovery import discover
from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit_client import AsyncClient, BotError, PencilpitError
from pencilpit_client.source import Source, find

MOST_AT_ONCE = 256
_PRIVATE_PATIENCE = 20
"""Nobody restarts a private server, so there is no point in waiting for one that has gone."""
_TIDY_SECONDS = 10
_WAKING_SECONDS = 30
_STAND_INS = 20
"""Names to try for one that is taken. A lost config folder loses one of them."""


@dataclass
class Contest:
    terms: Terms
    game: str
    host: AsyncClient
    """Opens the ladder or the duel: the first entrant, if there is one."""
    players: list[str]
    entrants: list[Entrant]
    interrupted: bool = False

    @property
    def labels(self) -> dict[str, str]:
        """Where a name has had to differ from its file's stem, the file tells them apart."""
        stems = [each.source.stem.lower() for each in self.entrants]
        return {
            each.name: f"{each.name} ({each.source.given})"
            for each, stem in zip(self.entrants, stems, strict=True)
            if stems.count(stem) > 1 or each.name.lower() != stem
        }

    def prepare(self, ladder: str) -> None:
        for entrant in self.entrants:
            entrant.prepare(self.game, ladder, keep_faults=self.terms.url is None)

    async def play(self, watch: Coroutine[Any, Any, None], move_ms: int) -> None:
        """Play until `watch` returns, or Ctrl-C."""
        stopped = asyncio.Event()

        async def until_done() -> None:
            await watch
            stopped.set()

        def interrupt() -> None:
            self.interrupted = True
            stopped.set()

        jobs: list[Coroutine[Any, Any, object]] = [each.runner.run() for each in self.entrants]
        if self.terms.concurrency is None:
            jobs += [each.pace(move_ms, MOST_AT_ONCE, each.enter) for each in self.entrants]
        with on_interrupt(interrupt):
            await alongside(stopped.wait(), until_done(), *jobs)
        for entrant in self.entrants:
            if faults := entrant.runner.tally.faults:
                note(
                    f"{entrant.source.given} failed in {counted(faults, 'match', 'matches')}.",
                    "red",
                )

    async def tidy(self, close: Coroutine[Any, Any, object]) -> None:
        """Leave nothing open on a server that goes on."""
        if self.terms.url is None:
            close.close()
            return
        with suppress(PencilpitError, TimeoutError):
            async with asyncio.timeout(_TIDY_SECONDS):
                await close
                await together(*(each.resign_all() for each in self.entrants))

    async def save(self, ladder: str) -> None:
        if (folder := self.terms.save) is None:
            return
        try:
            async for record in self.host.records(self.game, ladder):
                save_record(record, folder)
        except OSError as error:
            note(f"Cannot save the records in {folder}: {error.strerror}", "red")
        else:
            note(f"The records are in {folder}. `pencilpit replay FILE` draws one.", "dim")

    def check_bots(self, matches: int) -> None:
        """A result in which a bot never finished a match says nothing of its strength."""
        for entrant in self.entrants:
            tally = entrant.runner.tally
            if tally.faults and tally.faults >= min(matches, max(tally.matches, 1)):
                raise BotError(f"{entrant.source.given} failed in every match")


@asynccontextmanager
async def open_contest(bots: Sequence[str], terms: Terms) -> AsyncIterator[Contest]:
    sources = [None if _is_house(bot) else _find(bot) for bot in bots]
    async with AsyncExitStack() as stack:
        url = terms.url or await stack.enter_async_context(
            private_server(house_bots=None in sources)
        )
        host = await stack.enter_async_context(AsyncClient(url))
        game = await find_game(host, terms.game)
        house = _house_bots([bot for bot in bots if _is_house(bot)], game.bots)
        entrants = [Entrant(each, host.url, terms.jobs, terms.seed) for each in sources if each]
        for entrant in entrants:
            stack.push_async_callback(entrant.close)
        await together(*(entrant.load() for entrant in entrants))
        names: list[str] = []
        for entrant in entrants:
            entrant.concurrency = terms.concurrency or terms.jobs * (1 if terms.clock else 4)
            names.append(_unique(entrant.source, names))
            name, token = await _register(host.url, names[-1], terms)
            entrant.sign(name, token, math.inf if terms.url else _PRIVATE_PATIENCE)
        own, others = (each.name for each in entrants), iter(house)
        players = [next(own if source else others) for source in sources]
        if entrants:
            host = entrants[0].client
        else:
            _, token = await _register(host.url, "referee", terms)
            host = await stack.enter_async_context(AsyncClient(url, token))
        if terms.clock:
            await together(*(_wake(bot, host, game.name, terms) for bot in house))
        yield Contest(terms, game.name, host, players, entrants)


def _find(bot: str) -> Source:
    try:
        return find(bot)
    except BotError:
        house = HOUSE_PREFIX + bot.lower()
        if bot.isalpha() and any(house in game.bots for game in discover().games.values()):
            raise BotError(f"There is no bot {bot}; did you mean {house}?") from None
        raise


def _is_house(bot: str) -> bool:
    named = bot.lower().startswith(HOUSE_PREFIX) and not Path(bot).suffix
    return named and not Path(bot).is_file()


def _house_bots(typed: list[str], known: list[str]) -> list[str]:
    names = [choose(each, known, "house bot") for each in typed]
    for name in names:
        if names.count(name) > 1:
            raise PencilpitError(f"{name} is named twice, and a house bot cannot play itself")
    return names


async def _wake(bot: str, host: AsyncClient, game: str, terms: Terms) -> None:
    """Have a house bot make a move, so that its starting up does not come out of a short clock."""
    match = await host.create_match(game, [bot, (await host.me()).name], options=terms.options)
    try:
        if 0 in match.to_move:
            await host.match(game, match.id, wait=_WAKING_SECONDS, after=0)
    finally:
        await host.resign(game, match.id)


def _unique(source: Source, players: list[str]) -> str:
    taken = {player.lower() for player in players}
    name = base = player_name(source.stem)
    for number in range(2, len(players) + 2):
        if name.lower() in taken:
            name = _suffixed(base, str(number))
    return name


async def _register(url: str, name: str, terms: Terms) -> tuple[str, str]:
    if terms.url is None:
        async with AsyncClient(url) as client:
            return name, (await client.register(name)).token
    # The same on each run, so that runs do not use up the server's allowance of players.
    mark = sha256(f"{platform.node()} {Path.home()} {name.lower()}".encode()).hexdigest()
    stand_ins = [_suffixed(name, mark[at : at + 6]) for at in range(_STAND_INS)]
    for each in (name, *stand_ins):
        with suppress(NameTaken):
            return each, await sign_in(url, each, terms.registration_key)
    raise PencilpitError(f"The name {name} is taken on {url}; rename the bot's file")


def _suffixed(name: str, suffix: str) -> str:
    return f"{name[: LONGEST_NAME - len(suffix) - 1]}-{suffix}"

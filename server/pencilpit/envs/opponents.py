"""The bots that fill the other seats of a Gymnasium environment, in this process."""

import random
from collections.abc import Callable
from os import PathLike, fspath
from time import monotonic
from typing import Any, TypeAlias

import msgspec
from msgspec import Raw

from pencilpit.envs.episode import Episode
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.interface import Turn
from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.game.search import search
from pencilpit.game.sides import roles_of, teams_of
from pencilpit.sim.errors import IllegalMove, SimulationError
from pencilpit.sim.offline_reads import OfflineReads
from pencilpit_client.bot import Bot
from pencilpit_client.errors import BotError
from pencilpit_client.faults import refused
from pencilpit_client.legal import LONGEST_INLINE
from pencilpit_client.match import Match
from pencilpit_client.messages import TurnRequest
from pencilpit_client.retries import grant_retry
from pencilpit_client.shapes import MatchClock, Page, PlayedMove, RefusedAnswer

Opponent: TypeAlias = str | PathLike[str] | Callable[..., Any]
Mover: TypeAlias = Callable[[int], Any]
"""Gives a legal move for the seat that is to move in an episode."""

_PLAYOUTS = 100
_MOVE_MS = 1000
"""What a bot is told that it has. Nothing enforces it."""


def mover_for(opponent: Opponent, episode: Episode, played: list[PlayedMove]) -> Mover:
    """`played` holds the moves of the episode so far."""
    if isinstance(opponent, str) and opponent.startswith(HOUSE_PREFIX) and "." not in opponent:
        return _house_bot(opponent, episode)
    if isinstance(opponent, str | PathLike):
        from pencilpit_client.loading import load
        from pencilpit_client.source import find

        opponent = load(find(fspath(opponent))).play
    return _OwnBot(opponent, episode, played)


def _house_bot(name: str, episode: Episode) -> Mover:
    game, plugin, rng = episode.rules.game, episode.rules.plugin, episode.rng
    if name not in plugin.bots:
        raise SimulationError(f"{plugin.name} has no {name}; it has {', '.join(plugin.bots)}")
    if (strategy := game.bots().get(name.removeprefix(HOUSE_PREFIX))) is not None:
        return lambda seat: strategy(game.view(episode.state, seat), seat, rng)
    if name == "house-random":
        return lambda seat: game.sample(episode.state, seat, rng)
    return lambda seat: search(
        game, game.view(episode.state, seat), seat, rng, iterations=_PLAYOUTS
    )


class _OwnBot:
    """It gets a `Match` as under any referee. A fault is raised, so that training stops on it."""

    def __init__(
        self, play: Callable[..., Any], episode: Episode, played: list[PlayedMove]
    ) -> None:
        self._episode, self._played = episode, played
        self._bot = Bot(play, self._fetch, reads=OfflineReads(episode.rules.plugin, lambda: played))
        self._matches = 0
        self._ids: dict[int, str] = {}
        """By seat. Each is a match of its own, so that no seat remembers another's view."""

    def __call__(self, seat: int) -> Any:
        turn = sum(each.seat == seat for each in self._played)
        if not turn:
            self._bot.forget(self._ids.get(seat, ""))
            self._matches += 1
            self._ids[seat] = f"{self._matches:x}"
        # The environment's seed rules the bot's `random`, and the caller's is left as it was.
        callers = random.getstate()
        random.seed(self._episode.rng.getrandbits(64))
        try:
            return self._legal_move(seat, turn)
        finally:
            random.setstate(callers)

    def _legal_move(self, seat: int, turn: int) -> Any:
        rules, refusals = self._episode.rules, list[RefusedAnswer]()
        while True:
            line = Raw(msgspec.json.encode(self._match(seat, turn, refusals)))
            request = TurnRequest(self._ids[seat], monotonic(), 0, line)
            if self._bot.is_async:
                import asyncio

                decision = asyncio.run(self._bot.decide_async(request))
            else:
                decision = self._bot.decide(request)
            if (reason := decision.fault) is None:
                try:
                    move = rules.read_move(msgspec.json.decode(decision.move))
                    if (reason := rules.game.why_not(self._episode.state, seat, move)) is None:
                        return move
                except IllegalMove as error:
                    reason = str(error)
            if not grant_retry(refusals, decision.retry, reason):
                fault = decision.fault or refused(decision.move, reason)
                raise BotError(f"The opponent in seat {seat} failed:\n{fault}")

    def _match(self, seat: int, turn: int, refusals: list[RefusedAnswer]) -> Match:
        rules, state = self._episode.rules, self._episode.state
        game, seats = rules.game, rules.seats
        status, legal = game.status(state), game.legal(state, seat)
        assert isinstance(status, Turn)
        listed: Any = (
            None
            if legal is None or len(legal) > LONGEST_INLINE
            else Raw(encode_sorted(list(legal)))
        )
        return Match(
            id=self._ids[seat],
            game=rules.plugin.name,
            status="playing",
            players=[f"player_{each}" for each in range(seats)],
            joined=[True] * seats,
            options=msgspec.to_builtins(game),
            step=len(self._played),
            to_move=sorted(status.seats),
            seat=seat,
            turn=turn,
            view=Raw(encode_sorted(game.view(state, seat))),
            _listed=listed,
            legal_count=None if legal is None else len(legal),
            clock=MatchClock(_MOVE_MS, 0, [_MOVE_MS] * seats),
            result=None,
            teams=list(teams_of(game, seats)) or None,
            roles=list(roles_of(game, seats)) or None,
            refusals=tuple(refusals),
        )

    def _fetch(self, match: Match, offset: int = 0, limit: int = 0, sample: int = 0) -> Page[Any]:
        episode, seat = self._episode, match.seat or 0
        game, state = episode.rules.game, episode.state
        if (legal := game.legal(state, seat)) is None:
            moves = [game.sample(state, seat, episode.rng) for _ in range(sample)]
        else:
            moves = [legal[each] for each in range(len(legal))[offset : offset + limit]]
        count = None if legal is None else len(legal)
        return Page(msgspec.json.decode(encode_sorted(moves)), count=count)

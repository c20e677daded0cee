"""A game with its options and seats, found by name or class and checked once."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, get_args

import msgspec

from pencilpit.game.discovery import discover_for
from pencilpit.game.interface import AnyGame, Game
from pencilpit.game.plugin import Plugin, PluginError
from pencilpit.game.reading import Unreadable
from pencilpit.sim.errors import IllegalMove, SimulationError
from pencilpit.sim.offers import LazyOffer, StandingOffer
from pencilpit_client.encoding import encode
from pencilpit_client.match import Match

_QUICK_TO_SEARCH = 32
_MOST_KNOWN = 16_384
_MOST_OFFERS = 32
_MOST_SEEN = 8


class Rulebook:
    def __init__(self, plugin: Plugin, game: AnyGame, seats: int) -> None:
        self.plugin, self.game, self.seats = plugin, game, seats
        moves = plugin.move_type
        self.most_to_search = _QUICK_TO_SEARCH if plugin.defines("why_not") else sys.maxsize
        """Up to so many legal moves, finding one among them is quicker than asking `why_not`."""
        self.has_frozen_moves = all(map(_is_frozen, get_args(moves) or [moves]))
        self.draws_chance = False
        """Whether `play` has been seen to."""
        self.only_start: tuple[Any, Any, int, Rulebook, Any] | None = None
        """The leading fields of the first `Simulation`, if `start` draws no chance."""
        self.offers: dict[int, StandingOffer | LazyOffer] = {}
        """By the identity of the game's own sequence."""
        self._seen: dict[int, Sequence[Any]] = {}
        self._known: dict[Any, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return find_rulebook, (type(self.game), self.seats, msgspec.to_builtins(self.game))

    def offer(self, legal: Sequence[Any]) -> Sequence[Any]:
        """For a sequence that is no list. One that comes a second time is kept."""
        if id(legal) in self._seen and self.has_frozen_moves:
            if len(self.offers) >= _MOST_OFFERS:
                self.offers.clear()
            kept = StandingOffer(legal) if len(legal) <= _MOST_KNOWN else LazyOffer(legal)
            return self.offers.setdefault(id(legal), kept)
        if len(self._seen) >= _MOST_SEEN:
            self._seen.clear()
        self._seen[id(legal)] = legal
        return legal if type(legal) is tuple else LazyOffer(legal)

    def judged(self, state: Any, seat: int, given: Any) -> Any:
        """The move as the game's own type, if it is legal."""
        move = self.read_move(given)
        if (reason := self.game.why_not(state, seat, move)) is not None:
            raise IllegalMove(reason)
        return move

    def read_move(self, given: Any) -> Any:
        """A Struct checks nothing as it is made, so the game's own types go through JSON too."""
        try:
            return self._known[given]
        except (KeyError, TypeError):
            pass
        try:
            move = self.plugin.moves.read(msgspec.json.decode(encode(given)))
        except (TypeError, ValueError, OverflowError) as error:
            raise IllegalMove(f"{given!r:.200} is not a move of this game: {error}") from None
        if isinstance(given, msgspec.Struct) and len(self._known) < _MOST_KNOWN:
            with suppress(TypeError):
                self._known[given] = move
        return move

    def read_view(self, match: Match) -> Any:
        """By way of JSON, so that it shares nothing with the bot's own."""
        try:
            return msgspec.json.decode(encode(match.view), type=self.plugin.view_type)
        except msgspec.ValidationError as error:
            raise SimulationError(
                f"The view of match {match.id} does not fit {match.game} as installed here: {error}"
            ) from None


def _is_frozen(kind: Any) -> bool:
    config = getattr(kind, "__struct_config__", None)
    return kind.__hash__ is not None if config is None else bool(config.frozen)


def find_rulebook(
    game: str | type[AnyGame], seats: int | None, options: Mapping[str, Any] | None
) -> Rulebook:
    if options is None and type(game) is str:
        return _usual_rulebook(game, seats)
    plugin = find_plugin(game)
    try:
        written = encode(dict(options or {}))
    except (TypeError, ValueError) as error:
        raise SimulationError(f"The options must be a dict of JSON values: {error}") from None
    return _rulebook(plugin, plugin.main_seats if seats is None else seats, written)


@lru_cache(maxsize=256, typed=True)
def _usual_rulebook(name: str, seats: int | None) -> Rulebook:
    return find_rulebook(name, seats, {})


def rulebook_of(match: Match) -> Rulebook:
    """The installed rules of a bot's match, if they are of its referee's version."""
    reads = vars(match).get("reads")
    # In an environment, the game may be a class that is not installed.
    plugin = getattr(reads, "plugin", None) or find_plugin(match.game)
    if reads is not None:
        require_version(plugin, reads.game(match.game).version, "The server has")
    return _rulebook(plugin, len(match.players), encode(match.options))


def require_version(plugin: Plugin, version: int, whose: str) -> None:
    if plugin.version != version:
        raise SimulationError(
            f"{whose} version {version} of {plugin.name}, and version {plugin.version} is "
            f"installed here; install the release of its plugin that has version {version}"
        )


def find_plugin(game: str | type[AnyGame]) -> Plugin:
    if isinstance(game, str):
        return _named(game.strip().lower())
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise SimulationError(f"A game is a name or a subclass of pencilpit.Game, not {game!r:.80}")
    return _of_class(game)


@cache
def _named(name: str) -> Plugin:
    installed = discover_for(name)
    if (plugin := installed.games.get(name)) is None:
        problem = (
            f"The game {name} is not installed here; install its plugin with pip. "
            f"The installed games are {', '.join(installed.games)}"
        )
        raise SimulationError("\n".join([problem, *installed.failures]))
    return plugin


@cache
def _of_class(cls: type[AnyGame]) -> Plugin:
    try:
        return Plugin(cls)
    except PluginError as error:
        raise SimulationError(f"{cls.__name__} is not a usable game: {error}") from None


@lru_cache(maxsize=256, typed=True)
def _rulebook(plugin: Plugin, seats: int, options: bytes) -> Rulebook:
    if seats not in plugin.seats:
        allowed = " or ".join(map(str, plugin.seats))
        raise SimulationError(f"{plugin.name} takes {allowed} seats, not {seats!r}")
    try:
        game = plugin.options.read(msgspec.json.decode(options), "options")
    except Unreadable as error:
        raise SimulationError(f"The options of {plugin.name} are wrong: {error}") from None
    if (reason := game.why_not_setup(int(seats))) is not None:
        raise SimulationError(f"{plugin.name} cannot be played so: {reason}")
    return Rulebook(plugin, game, int(seats))

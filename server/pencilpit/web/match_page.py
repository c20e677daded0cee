"""What the match page asks and does beyond the API, of which it is no part."""

from functools import partial

from msgspec import Struct, json

from pencilpit.api.operation import parsing
from pencilpit.api.operation.declaration import Call, Operations
from pencilpit.api.routes import showing
from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes.fields import Count, Wait
from pencilpit.game.reading import quote
from pencilpit.match import forfeits, seating
from pencilpit.match.model import Match
from pencilpit.match.refusal import Refusal
from pencilpit.service.service import GameService, Service

operations = Operations()

_MATCH = "/games/{game}/matches/{id}"


class SceneQuery(Struct, frozen=True):
    revision: Count = 0
    """`wait` ends as soon as the match is at another."""
    wait: Wait = 0


class Scene(Struct):
    match: wire.Match
    revision: int
    host: str | None
    forfeits: list[wire.Forfeit]
    is_out: bool
    """Whether the others play on without the caller."""
    should_attend: bool


class Rematch(Struct):
    id: str
    players: tuple[str | None, ...]
    joined: tuple[bool, ...]


@operations.add("GET", _MATCH + "/scene")
async def get_scene(call: Call, query: SceneQuery) -> Scene:
    """The match with its board. A wait ends at any change, be it no move but a seat's leaving."""
    game, match_id, caller = (
        find_game(call.service, call.path["game"]),
        call.path["id"],
        call.caller,
    )
    first = partial(game.access.match, match_id, caller)
    match = await game.matches.wait_for(
        match_id, first, lambda match: match.revision != query.revision, call.long_poll
    )
    shown = await showing.show(game, match, caller, legal=True)
    seat = match.seat_of(caller)
    return Scene(
        await showing.with_board(game, match, shown, caller, legal=True, picks=""),
        match.revision,
        match.setup.creator,
        [wire.Forfeit(each.seat, each.step, each.reason, each.fault) for each in match.forfeits],
        is_out=seat is not None and forfeits.is_out(match, seat),
        should_attend=seat is not None and seating.awaits_attendance(match, seat),
    )


@operations.add("POST", _MATCH + "/attend", needs_token=True)
async def attend(call: Call) -> None:
    """Say that a person is at the caller's seat, and may be slow but is not absent."""
    game, match = await _find(call)
    await game.referee.apply(match.setup.id, lambda match, now: seating.attend(match, call.player))


@operations.add("POST", _MATCH + "/leave", needs_token=True)
async def leave(call: Call) -> None:
    """Give a guest's seat back before play begins."""
    game, match = await _find(call)
    await game.referee.apply(match.setup.id, lambda match, now: seating.leave(match, call.player))


@operations.add("GET", _MATCH + "/rematch")
async def get_rematch(call: Call) -> Rematch | None:
    """The unfinished match, if there is one, to which "Play again" would lead."""
    game, match = await _find(call)
    latest = await game.rematches.latest(game.matches.require_ended(match))
    return None if latest.ending else _rematch(latest)


@operations.add("POST", _MATCH + "/rematch", needs_token=True)
async def play_again(call: Call) -> Rematch:
    """Offer a rematch, or accept the one that is on offer."""
    game, match = await _find(call)
    ended = game.matches.require_ended(match)
    options = parsing.read_options(game.plugin, json.decode(ended.setup.options))
    return _rematch(await game.rematches.offer_or_accept(ended, call.player, options))


def find_game(service: Service, name: str) -> GameService:
    if (found := service.games.get(name.lower())) is None:
        raise Refusal("not_found", f"No game is named {quote(name)}")
    return found


async def _find(call: Call) -> tuple[GameService, Match]:
    game = find_game(call.service, call.path["game"])
    return game, await game.access.match(call.path["id"], call.caller)


def _rematch(match: Match) -> Rematch:
    return Rematch(match.setup.id, match.players, match.joined)

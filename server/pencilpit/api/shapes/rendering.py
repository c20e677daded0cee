"""What of a match goes on the wire. No state leaves here except through the game's `view`."""

from contextlib import suppress

from msgspec import UNSET, Raw

from pencilpit.api.shapes import match as wire
from pencilpit.game.clicks import PICK_SEPARATOR
from pencilpit.game.plugin import Plugin
from pencilpit.match.boards import board_in
from pencilpit.match.history import move_names, secret_moves
from pencilpit.match.layout import layout_of
from pencilpit.match.model import Match
from pencilpit.match.move_run import MoveRun
from pencilpit.match.options import checked_options
from pencilpit.match.refusal import Refusal


def seen_from(plugin: Plugin, match: Match, seat: int | None, now: int, legal: bool) -> wire.Match:
    setup, position, ending = match.setup, match.position, match.ending
    clock, pairing = setup.clock, setup.pairing
    view = turn = None
    count, moves = (0, b"[]") if legal else (None, None)
    if position is not None:
        view = position.view(seat)
        if seat is not None and seat in match.to_move:
            turn = match.timers[seat].moves
            if legal:
                count, moves = position.legal(seat, wire.MOST_LISTED)
    elif ending is not None and ending.views:
        view = ending.views[-1 if seat is None else seat]
    left = [timer.left(clock, now) for timer in match.timers]
    for forfeit in match.forfeits:
        if forfeit.reason != "resigned":
            left[forfeit.seat] = 0
    return wire.Match(
        setup.id,
        plugin.name,
        match.status,
        match.players,
        match.joined,
        Raw(setup.options),
        match.step,
        match.to_move,
        seat,
        turn,
        view and Raw(view),
        moves and Raw(moves),
        count,
        wire.MatchClock(clock.move_ms, clock.bank_ms, left),
        _result(match) if ending else None,
        _is_rated(match),
        pairing.ladder if pairing else None,
        pairing.versions if pairing else None,
        pairing.group if pairing else None,
        setup.created_at,
        setup.teams or UNSET,
        setup.roles or UNSET,
    )


def at_turn(shown: wire.Match, run: MoveRun, legal: bool) -> wire.Match:
    """Alters `shown`, from earlier in the same match, to what the seat that is to move now sees."""
    view, shown.legal_count, moves = run.encoded(wire.MOST_LISTED if legal else None)
    shown.view, shown.legal_moves = Raw(view), moves and Raw(moves)
    shown.seat = seat = run.seat
    shown.step, shown.to_move, shown.turn = run.step, (seat,), run.timers[seat].moves
    clock = shown.clock
    for each, timer in enumerate(run.timers):
        clock.left_ms[each] = clock.move_ms + timer.bank_ms
    return shown


def board(plugin: Plugin, match: Match, shown: wire.Match, picks: str = "") -> Raw | None:
    """The picture of `shown`, which is the match at some step, as some seat saw it."""
    if shown.view is None or match.setup.game_version != plugin.version:
        return None
    clicked = picks.split(PICK_SEPARATOR) if picks else ()
    result = shown.result
    forfeited = [each.seat for each in result.forfeits] if result and result.payoffs else []
    return Raw(board_in(plugin, match, bytes(shown.view), shown.seat, clicked, forfeited))


def listed_moves(
    plugin: Plugin, match: Match, seat: int | None, query: wire.MovesQuery, hide: bool
) -> wire.ListedMovePage:
    """With `hide`, other seats' notes are left out, and their moves while those are secret."""
    setup, page = match.setup, query.page(list(enumerate(match.log.read())))
    if query.seat is not None and hide:
        raise Refusal("match_not_over", "The parameter seat is for a match that is over")
    if query.seat is not None and query.seat >= (seats := len(match.players)):
        raise Refusal("not_found", f"The seats are 0 to {seats - 1}, not {query.seat}")
    viewer = seat if hide else query.seat
    secrets = secret_moves(plugin, match, viewer, page.items) if hide or viewer is not None else {}
    names = move_names(plugin, match) if query.names and page.items else {}
    listed = []
    for index, played in page.items:
        each = wire.ListedMove(played.seat, played.move, played.ms, index < setup.opening)
        each.note = None if hide and played.seat != seat else played.note
        if hide and index in secrets and secrets[index] is None:
            each.move = None
        else:
            each.name = names.get(index)
        if index in secrets and not hide:
            each.hidden_until = secrets[index] or match.step + 1
        listed.append(each)
    return wire.ListedMovePage(listed, page.next, _forfeits(match))


def record(plugin: Plugin, ended: Match) -> wire.Record:
    setup, pairing = ended.setup, ended.setup.pairing
    retries = tuple([timer.retries for timer in ended.timers])
    return wire.Record(
        id=setup.id,
        game=plugin.name,
        version=setup.game_version,
        status=ended.status,
        players=ended.players,
        options=Raw(setup.options),
        clock=wire.Clock(setup.clock.move_ms, setup.clock.bank_ms),
        seed=setup.seed.hex(),
        result=_result(ended),
        moves=[
            wire.PlayedMove(each.seat, each.move, each.ms, step < setup.opening, each.note)
            for step, each in enumerate(ended.log.read())
        ],
        rated=_is_rated(ended),
        ladder=pairing.ladder if pairing else None,
        versions=pairing.versions if pairing else None,
        pair=pairing.group if pairing else None,
        created_at=setup.created_at,
        teams=setup.teams or UNSET,
        roles=setup.roles or UNSET,
        retries=retries if any(retries) else UNSET,
    )


def layouts(plugin: Plugin) -> list[wire.Layout]:
    """With the default options, for each number of seats that they allow."""
    found = []
    for seats in plugin.seats:
        with suppress(Refusal):
            _, teams, roles = layout_of(
                plugin, checked_options(plugin, plugin.default, seats), seats
            )
            found.append(wire.Layout(seats, teams or UNSET, roles or UNSET))
    return found


def _result(ended: Match) -> wire.Result:
    assert ended.ending is not None
    return wire.Result(ended.ending.reason, ended.ending.payoffs, _forfeits(ended))


def _forfeits(match: Match) -> list[wire.Forfeit]:
    return [wire.Forfeit(each.seat, each.step, each.reason, each.fault) for each in match.forfeits]


def _is_rated(match: Match) -> bool:
    pairing = match.setup.pairing
    return pairing is not None and match.status != "aborted"

"""What of a match goes on the wire. No state leaves here except through the game's `view`."""

from contextlib import suppress

from msgspec import UNSET, Raw

from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes.fields import Paging
from pencilpit.game.plugin import Plugin
from pencilpit.match.layout import layout_of
from pencilpit.match.model import Match
from pencilpit.match.move_run import MoveRun
from pencilpit.match.options import checked_options
from pencilpit.match.position import is_secret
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


def listed_moves(
    plugin: Plugin, match: Match, seat: int | None, paging: Paging, hide: bool
) -> wire.ListedMovePage:
    """With `hide`, other seats' notes and secret moves are left out."""
    setup, page = match.setup, paging.page(list(enumerate(match.log.read())))
    listed = [
        wire.ListedMove(each.seat, each.move, each.ms, step < setup.opening, each.note)
        for step, each in page.items
    ]
    for each in listed:
        if hide and each.seat != seat:
            each.note = None
            if is_secret(plugin, setup.options, bytes(each.move), match_id=setup.id):
                each.move = None
    return wire.ListedMovePage(listed, page.next, _forfeits(match))


def record(plugin: Plugin, ended: Match) -> wire.Record:
    setup, pairing = ended.setup, ended.setup.pairing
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

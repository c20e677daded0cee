"""The operations that `pencilpit runner` calls. They are not in the OpenAPI document."""

import asyncio
from collections import defaultdict
from functools import partial
from random import Random
from types import SimpleNamespace
from typing import Any

import msgspec
from msgspec import Raw

from pencilpit.api.operation import parsing
from pencilpit.api.operation.declaration import ZIP, Call, Operations, Text
from pencilpit.api.operation.known_moves import read_move
from pencilpit.api.shapes import runner as wire
from pencilpit.api.shapes.rendering import seen_from
from pencilpit.ladder.submission import BotLog
from pencilpit.match import leases
from pencilpit.match.log import LONGEST_NOTE
from pencilpit.match.model import Match
from pencilpit.match.moves import Attempt
from pencilpit.match.position import GameError
from pencilpit.match.refusal import Refusal
from pencilpit.service.referee import Event
from pencilpit.service.service import GameService

operations = Operations()
_add = partial(operations.add, same_origin_only=True)

_encode = msgspec.json.Encoder().encode


@_add("POST", wire.RUNNER + "/claim")
async def claim_match(call: Call, body: wire.Claim) -> wire.Claimed:
    service = call.service
    welcome = await _greet(call, body)
    if (claimed := await service.runners.claim(body.languages, call.long_poll)) is None:
        return wire.Claimed(welcome.lease_seconds, None)
    game, match, lease = claimed
    assert match.hosting is not None
    bots = {seat: match.hosting.bots[seat] for seat in leases.seats_held(match, lease)}
    assignment = wire.Assignment(
        wire.Holding(game, match.setup.id, lease),
        {seat: bot for seat, bot in bots.items() if bot},
        Raw(match.setup.options),
        leases.is_suspect(match),
        await _state(service.games[game], match, lease, []),
    )
    return wire.Claimed(welcome.lease_seconds, assignment)


@_add("POST", wire.RUNNER + "/renew")
async def renew_leases(call: Call, body: wire.Renewal) -> wire.Welcome:
    welcome, by_game = await _greet(call, body), defaultdict(list)
    for each in body.held:
        by_game[each.game].append((each.match, each.lease))
    for name, held in by_game.items():
        if game := call.service.games.get(name):
            await game.leases.renew(held)
    return welcome


@_add("POST", wire.RUNNER + "/give-back")
async def give_back_match(call: Call, body: wire.Holding) -> None:
    await _game(call, body).leases.give_back(body.match, body.lease)


@_add("POST", wire.RUNNER + "/report")
async def report_turn(call: Call, body: wire.Report) -> wire.MatchState:
    """Say what came of a turn, if anything, and wait for the next."""
    game, match_id, lease = _game(call, body.holding), body.holding.match, body.holding.lease
    if body.logs:
        # First, so that a trial's words are there by the time that it ends.
        match = await game.matches.get(match_id)
        for log in body.logs:
            if log.seat in leases.seats_held(match, lease):
                await game.leases.keep_log(match, BotLog(match_id, log.seat, log.fault, log.output))

    def needs_runner(match: Match) -> bool:
        return bool(leases.seats_due(match, lease)) or not leases.seats_held(match, lease)

    try:
        first = partial(game.leases.report, match_id, _event(game, body))
        match = await game.matches.wait_for(match_id, first, needs_runner, call.long_poll)
    except Refusal as refusal:
        if refusal.code not in ("illegal_move", "invalid_request"):
            raise
        state = await _state(game, await game.matches.get(match_id), lease, body.without_legal)
        state.refused = refusal.detail
        return state
    return await _state(game, match, lease, body.without_legal)


@_add("POST", wire.RUNNER + "/read")
async def answer_bot(call: Call, body: wire.BotRead) -> wire.ReadResult:
    """A hosted bot sees what its seat would, and only of its own match."""
    from pencilpit.api.local_reads import LocalReads

    game = _game(call, body.holding)
    match = await game.matches.get(body.holding.match)
    if body.seat not in leases.seats_held(match, body.holding.lease):
        return wire.ReadResult(refusal=("not_found", "Another runner has this match now"))
    players = {"bot": str(match.players[body.seat])}
    held: dict[str, Any] = {match.setup.id: SimpleNamespace(match=match)}
    reads = LocalReads(game.plugin, players, held, False, confined=True, rng=Random())
    try:
        reply = reads.answer(body.method, body.target, "bot")
    except Refusal as refusal:
        return wire.ReadResult(refusal=(refusal.code, refusal.detail))
    if isinstance(reply, bytes):
        return wire.ReadResult(text=reply.decode())
    return wire.ReadResult(json=Raw(_encode(reply)))


@_add("GET", wire.RUNNER + "/bundles/{digest}", media_type=ZIP)
async def get_bundle(call: Call) -> Text:
    files, digest = call.service.bundle_files, call.path["digest"]
    if (data := await asyncio.to_thread(files.get, digest)) is None:
        raise Refusal(
            "not_found", f"The bundle {digest} is missing from {files.folder}, or damaged"
        )
    return Text(data)


async def _greet(call: Call, hello: wire.Hello) -> wire.Welcome:
    if hello.protocol != wire.PROTOCOL:
        raise parsing.invalid("The runner and the server are of different releases of pencilpit")
    await call.service.languages.offer(hello.languages)
    return wire.Welcome(call.service.settings.lease_seconds)


def _game(call: Call, holding: wire.Holding) -> GameService:
    if (game := call.service.games.get(holding.game)) is None:
        raise Refusal("not_found", f"This server has no game {holding.game}")
    return game


def _event(game: GameService, report: wire.Report) -> Event:
    lease = report.holding.lease
    if (sent := report.move) is not None:
        try:
            move, normal = read_move(game.plugin, msgspec.json.decode(sent.move), "$")
        except (msgspec.DecodeError, RecursionError) as error:
            raise parsing.invalid(f"it cannot be read as JSON: {error}") from None

        def play(match: Match, now: int) -> Match:
            if not leases.is_due(match, lease, sent.seat, sent.turn):
                return match
            player, note = str(match.players[sent.seat]), sent.note and sent.note[:LONGEST_NOTE]
            attempt = Attempt(player, sent.turn, move, normal, None, note, sent.ms, report.retries)
            return attempt.apply(match, now)

        return play
    if (failed := report.failed) is not None:
        return lambda match, now: leases.report_fault(match, lease, failed, now, report.retries)
    return lambda match, now: leases.report_late(match, lease, report.late, now)


async def _state(
    game: GameService, match: Match, lease: str, without_legal: list[int]
) -> wire.MatchState:
    if match.ending is not None or not leases.seats_held(match, lease):
        return wire.MatchState(is_done=True)
    turns = []
    for seat in leases.seats_due(match, lease):
        try:
            seen = seen_from(game.plugin, match, seat, game.now(), seat not in without_legal)
        except GameError as error:
            await game.referee.abort(match, error)
            return wire.MatchState(is_done=True)
        seconds = seen.clock.left_ms[seat] / 1000
        turns.append(wire.HostedTurn(seat, match.turn_of(seat), seconds, Raw(_encode(seen))))
    return wire.MatchState(turns)

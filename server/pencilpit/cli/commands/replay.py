"""`pencilpit replay`: look through a finished match, or hand one of its turns to a bot."""

import asyncio
import os
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import click
import msgspec
from rich.json import JSON

from pencilpit.cli.names import choose
from pencilpit.cli.output.drawing import draw
from pencilpit.cli.output.terminal import note, out, reporting, tell
from pencilpit.cli.replaying.frames import Frames, LocalFrames, ServerFrames
from pencilpit.cli.replaying.reads import ReplayReads
from pencilpit.cli.replaying.record_files import names_a_file, read_record
from pencilpit.game.discovery import discover_for
from pencilpit_client import ApiError, BotError, Client, Match, PencilpitError
from pencilpit_client.bot import Bot
from pencilpit_client.faults import refused
from pencilpit_client.loading import load
from pencilpit_client.messages import Decision, TurnRequest
from pencilpit_client.shapes import Forfeit, PlayedMove, Record
from pencilpit_client.source import find
from pencilpit_client.transport import DEFAULT_URL

_BACK = ("p", "b", "\x1b[D", "\x1b[A", "\x7f")
_QUIT = ("q", "\x1b")


@click.command()
@click.argument("match")
@click.option("--game", "-g", metavar="GAME", help="Saves looking for the match in every game.")
@click.option("--url", envvar="PENCILPIT_URL", default=DEFAULT_URL, show_default=True)
@click.option(
    "--step", type=click.IntRange(min=0), metavar="N", help="Only the position after N moves."
)
@click.option(
    "--seat",
    type=click.IntRange(min=0),
    metavar="N",
    help="Show what that seat saw, not all secrets.",
)
@click.option(
    "--line", type=click.IntRange(min=1), metavar="N", help="Which record of an export, from 1."
)
@click.option("--bot", metavar="FILE", help="Have this bot play the position at --step.")
@click.option("--seed", type=int, metavar="N", help="Seed the bot's `random` as a run did.")
def replay(
    match: str,
    game: str | None,
    url: str,
    step: int | None,
    seat: int | None,
    line: int | None,
    bot: str | None,
    seed: int | None,
) -> None:
    """Draw a finished match step by step.

    MATCH is an id, a match's URL, or a file that holds a record or a ladder's export. The bot of
    --bot runs in this process, so breakpoint() and debuggers work.
    """
    if bot is not None and step is None:
        raise click.UsageError("--bot needs --step N, the position to hand it")
    with reporting():
        record, frames = _open(match, game, url, line)
        if step is not None and step > len(record.moves):
            raise PencilpitError(f"Match {record.id} has steps 0 to {len(record.moves)}")
        if seat is not None and seat >= len(record.players):
            raise PencilpitError(f"Match {record.id} has seats 0 to {len(record.players) - 1}")
        if step is None:
            _walk(record, frames, seat)
        elif bot is None:
            _show(record, frames.moves(seat), frames.at(step, seat))
        else:
            _hand_over(record, frames, _turn_at(record, frames, step, seat), bot, seed)


def _open(match: str, game: str | None, url: str, line: int | None) -> tuple[Record, Frames]:
    client = None
    if names_a_file(match):
        record = read_record(Path(match), line)
    else:
        if "://" in match:
            parts = urlsplit(match)
            url = f"{parts.scheme}://{parts.netloc}"
            match = parts.path.rstrip("/").removesuffix("/record").rpartition("/")[2]
        client = Client(url)
        record = _download(client, match.strip(), game)
    os.environ["PENCILPIT_URL"] = url
    plugin = discover_for(record.game).games.get(record.game)
    if plugin is not None and plugin.version == record.version:
        return record, LocalFrames(record, plugin)
    if client is None:
        raise PencilpitError(f"{match} needs version {record.version} of {record.game} installed")
    return record, ServerFrames(record, client)


def _download(client: Client, match: str, game: str | None) -> Record:
    names = [each.name for each in client.games()]
    for name in names if game is None else [choose(game, names, "game")]:
        try:
            return client.record(name, match)
        except ApiError as error:
            if error.status not in (400, 404):
                raise
    raise PencilpitError(f"There is no match {match} on {client.url}, and no file of that name")


def _walk(record: Record, frames: Frames, seat: int | None) -> None:
    last, moves = len(record.moves), frames.moves(seat)
    if not (out.is_interactive and sys.stdin.isatty()):
        for step in range(last + 1):
            _show(record, moves, frames.at(step, seat))
        return
    step = 0
    while step <= last:
        out.clear()
        _show(record, moves, frames.at(step, seat))
        note("Enter or right: next   left: back   e: end   q: quit", "dim")
        if (key := click.getchar()) in _QUIT:
            return
        step = max(0, step - 1) if key in _BACK else last if key == "e" else step + 1


def _show(record: Record, moves: list[PlayedMove], match: Match) -> None:
    heading = f"Step {match.step} of {len(record.moves)}"
    played = moves[match.step - 1] if match.step else None
    if played is not None:
        what = _named(played) if (played.hidden_until or 0) <= match.step else "a secret move"
        who = _who(record, played.seat)
        did = f"the opening played {what} for {who}" if played.opening else f"{who} played {what}"
        heading += f": {did}"
    else:
        sides: dict[int, list[str]] = {}
        teams = record.teams or range(len(record.players))
        for seat, team in enumerate(teams[: len(record.players)]):
            sides.setdefault(team, []).append(_who(record, seat))
        heading += f": {record.game}, {' against '.join(map(' and '.join, sides.values()))}"
    tell(heading, "bold")
    if played is not None and played.note and match.seat in (None, played.seat):
        tell(f"Note: {' '.join(played.note.split())}")
    for step, earlier in enumerate(moves[: max(0, match.step - 1)], 1):
        if earlier.hidden_until == match.step:
            tell(f"Revealed: at step {step}, {_who(record, earlier.seat)} played {_named(earlier)}")
    if match.step < len(record.moves):
        for each in record.result.forfeits:
            if each.step == match.step:
                tell(f"Then {_who(record, each.seat)}: {_forfeited(each)}", "bold")
    if match.board is None:
        out.print(JSON(_json(match.view), ensure_ascii=True))
    else:
        out.print(draw(match.board, out.width))
    if match.step == len(record.moves):
        tell(_ending(record), "bold")
    out.print()


def _ending(record: Record) -> str:
    result = record.result
    parts = [f"{_who(record, each.seat)}: {_forfeited(each)}" for each in result.forfeits]
    if result.payoffs is None:
        by_hand = "Aborted by its contest's owner or the server's operator"
        aborted = by_hand if result.reason == "aborted" else f"Aborted: {result.reason}"
        return "; ".join([aborted, *parts])
    payoffs = (
        f"{name} {payoff:+g}" for name, payoff in zip(record.players, result.payoffs, strict=False)
    )
    return "; ".join([f"Result: {', '.join(payoffs)}", *parts])


def _forfeited(forfeit: Forfeit) -> str:
    return f"{forfeit.reason} after a bot's fault" if forfeit.fault else forfeit.reason


def _turn_at(record: Record, frames: Frames, step: int, seat: int | None) -> Match:
    if seat is None and step < len(record.moves):
        seat = record.moves[step].seat
    # At the last step, the turn that the match ended on.
    lapsed = [each.seat for each in reversed(record.result.forfeits) if each.step == step]
    seats = [*lapsed, *range(len(record.players))]
    for each in seats if seat is None else [seat]:
        if each in (match := frames.turn(step, each)).to_move:
            return match
    if not match.to_move:
        raise PencilpitError(f"The match is over at step {step}; give an earlier --step")
    raise PencilpitError(f"Seat {seat} is not to move at step {step}; seat {match.to_move[0]} is")


def _hand_over(record: Record, frames: Frames, match: Match, given: str, seed: int | None) -> None:
    source = find(given)
    _show(record, frames.moves(match.seat), match)
    play = load(source).play
    bot = Bot(play, frames.fetch, seed, ReplayReads(frames))
    # A class or a program may remember its earlier turns, so it is taken through them first.
    remembers = isinstance(play, type) or bool(source.command)
    moves = enumerate(record.moves[: match.step])
    earlier = [step for step, each in moves if each.seat == match.seat and not each.opening]
    turns = [frames.at(step, match.seat) for step in earlier if remembers]
    step, decision = _decide(bot, [*turns, match])
    if decision.fault is not None:
        note(decision.fault)
        raise BotError(f"{given} failed at step {step}")
    if (reason := frames.why_not(match, msgspec.json.decode(decision.move))) is not None:
        raise BotError(refused(decision.move, reason))
    tell(f"{given} plays {bytes(decision.move).decode()}")
    if decision.note:
        tell(f"Note: {decision.note}")


def _decide(bot: Bot, matches: list[Match]) -> tuple[int, Decision]:
    """The decision at the last of them, or else the first that is a fault."""
    with asyncio.Runner() as loop:
        for match in matches:
            raw = msgspec.Raw(msgspec.json.encode(msgspec.structs.replace(match, board=None)))
            turn = TurnRequest(match.id, time.monotonic(), 0, raw)
            decision = loop.run(bot.decide_async(turn)) if bot.is_async else bot.decide(turn)
            if decision.fault is not None:
                break
    return match.step, decision


def _who(record: Record, seat: int) -> str:
    roles = record.roles or []
    place = [roles[seat]] if seat < len(roles) else []
    if not place or roles.count(place[0]) > 1:
        place.append(f"seat {seat}")
    if seat < len(teams := record.teams or []):
        place.append(f"team {teams[seat]}")
    return f"{record.players[seat] or 'nobody'} ({', '.join(place)})"


def _named(played: PlayedMove) -> str:
    return played.name or _json(played.move)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()

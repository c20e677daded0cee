"""One match being played in a lane: whose turn to ask for, and what comes of the reply.

Each match has a time of its own, which moves only by what its bots have spent thinking.
"""

import math
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec

from pencilpit.api.operation.known_moves import known_moves, read_move
from pencilpit.api.shapes import rendering
from pencilpit.game.chance import Chance
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.plugin import Plugin
from pencilpit.ladder.fixture import Fixture, seat_players, start_match
from pencilpit.ladder.model import Ladder
from pencilpit.local.messages import SeatFault
from pencilpit.match.advance import abort
from pencilpit.match.forfeits import forfeit, resign, time_out
from pencilpit.match.guard import guarded
from pencilpit.match.log import LONGEST_NOTE
from pencilpit.match.model import Match
from pencilpit.match.move_run import MoveRun
from pencilpit.match.moves import Attempt, count_retries
from pencilpit.match.position import GameError, Position
from pencilpit.match.refusal import Refusal
from pencilpit_client.faults import refused
from pencilpit_client.protocol import Question, Reply
from pencilpit_client.retries import grant_retry, with_refusals
from pencilpit_client.shapes import RefusedAnswer

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode


class LaneBot:
    reads_lines = True
    """Whether it takes a question's `line`, or else its `view`."""
    wants_legal = False
    is_async = False
    """Whether it thinks about several turns at once."""
    version: str | None = None
    """Set once it has loaded."""
    failure: str | None = None
    """Set if it does not."""

    def __init__(self) -> None:
        self.matches = 0
        """How many it is playing."""

    def room(self, ended: int) -> float:
        """How many matches it should have at once, in a lane where so many have ended."""
        return math.inf

    def ask(self, live: "LiveMatch") -> None:
        raise NotImplementedError

    def refused(self) -> None:
        """The rules have refused its latest move."""

    def ended(self, live: "LiveMatch", seat: int) -> None:
        pass


class LiveMatch:
    """While it is not over, a bot has been asked its `question`, and is to set its `reply`."""

    def __init__(
        self, fixture: Fixture, ladder: Ladder, plugin: Plugin, bots: list[LaneBot]
    ) -> None:
        self.id = fixture.id
        self.bots = bots
        self.question = Question(
            self.id, ladder.options, ladder.clock.move_ms, ladder.clock.bank_ms
        )
        self.reply: Reply | None = None
        self.faults: list[SeatFault] = []
        self.resigning: list[int] = []
        """Seats that have asked to, from another thread. It takes effect with the next reply."""
        self.error: str | None = None
        self._plugin = plugin
        self._known = known_moves(plugin)
        self._unasked: list[int] = []
        """Seats that move at once are asked one by one, so that the order never varies."""
        self._late: list[int] = []
        self._refusals: list[RefusedAnswer] = []
        self._spent = 0.0
        """The seconds that those earlier tries at the turn have taken."""
        self._run: MoveRun | None = None
        """While there is one, `_match` is where it began."""
        self._shown: Any = None
        self._match = seat_players(fixture, ladder, plugin, 0, datetime.now(UTC))
        try:
            self._match = start_match(self._match, fixture, plugin, 0)
        except GameError as error:
            self._abort(error)

    @property
    def match(self) -> Match:
        """Another thread may ask for it. Raises `GameError`, unless it is over."""
        return self._match if (run := self._run) is None else run.match()

    def go_on(self) -> bool:
        """Judge the reply, if there is one, and ask for the next turn. False once it is over."""
        reply, run, question = self.reply, self._run, self.question
        self.reply = None
        try:
            if run is not None and reply is not None and not self.resigning:
                sent, seconds = reply.move, reply.seconds
                if sent is not None and seconds < question.seconds:
                    ms = int(seconds * 1000) if seconds > 0 else 0
                    read = self._known.get(sent) or self._read(sent)
                    note = reply.note and reply.note[:LONGEST_NOTE]
                    if read is not None and run.play(read[0], read[1], ms, note):
                        reply = None
            if run is None or reply is not None or not run.is_open:
                if not self._step_with_care(reply):
                    return False
                if (run := self._run) is None:
                    return True
            question.seat = seat = run.seat
            question.step = run.step
            question.seconds = (question.move_ms + run.timers[seat].bank_ms) / 1000
            if (bot := self.bots[seat]).reads_lines:
                self._shown = self._shown or self._seen_from(None, False)
                question.line = _encode(rendering.at_turn(self._shown, run, bot.wants_legal))
            else:
                question.view = run.view
            bot.ask(self)
        except GameError as error:
            self._abort(error)
            return False
        return True

    def random_move(self) -> bytes:
        """For the seat that has been asked. It follows from the match's seed."""
        position, question = self._match.position, self.question
        assert position is not None
        rng = Chance(self._match.setup.seed, -1 - question.step)
        state = position.state if self._run is None else self._run.state
        return _sample_move(position, state, question.seat, rng)

    def as_seen(self, seat: int) -> bytes:
        """Once it is over."""
        return _encode(self._seen_from(seat, False))

    def drop(self) -> None:
        self._match, self._run, self.reply = abort(self._match, "aborted"), None, None

    def _read(self, sent: bytes) -> tuple[Any, bytes] | None:
        with suppress(Refusal, msgspec.DecodeError, RecursionError):
            return read_move(self._plugin, _decode(sent), "$")
        return None

    def _step_with_care(self, reply: Reply | None) -> bool:
        """Whatever is not a plain move. If the match goes on, it starts a run or asks a bot."""
        self._match, self._run = self.match, None
        if reply is not None and self.question.seat not in self.resigning and self._judge(reply):
            return True
        self._refusals, self._spent = [], 0.0
        while self.resigning:
            match, player = self._match, self._match.players[self.resigning.pop(0)]
            if match.ending is None:
                now = max(timer.since or 0 for timer in match.timers)
                self._match = resign(match, player or "", now)
        if self._unasked or self._late:
            self._finish_round()
        if (match := self._match).position is None:
            return False
        if MoveRun.can_follow(match) and not self._late:
            self._unasked, self._run = [], MoveRun(match)
            return True
        seat, *self._unasked = self._unasked or match.to_move
        question, bot = self.question, self.bots[seat]
        question.seat, question.step = seat, match.step
        question.seconds = (question.move_ms + match.timers[seat].bank_ms) / 1000
        if bot.reads_lines:
            question.line = _encode(self._seen_from(seat, bot.wants_legal))
        else:
            view = match.position.view(seat)
            question.view = msgspec.json.decode(view, type=self._plugin.view_type)
        bot.ask(self)
        return True

    def _seen_from(self, seat: int | None, legal: bool) -> object:
        now = 0 if seat is None else self._match.timers[seat].since or 0
        return rendering.seen_from(self._plugin, self._match, seat, now, legal)

    def _judge(self, reply: Reply) -> bool:
        """Whether the bot has been asked to try again."""
        match, seat = self._match, self.question.seat
        timer, fault = match.timers[seat], reply.fault
        now = (timer.since or 0) + int((self._spent + max(reply.seconds, 0)) * 1000)
        if reply.seconds >= self.question.seconds or (reply.move is None and fault is None):
            self._late.append(seat)
            return False
        reason = str(fault)
        if reply.move is not None:
            note = reply.note and reply.note[:LONGEST_NOTE]
            try:
                move, normal = read_move(self._plugin, _decode(reply.move), "$")
                player, turn = match.players[seat] or "", match.turn_of(seat)
                self._match = Attempt(player, turn, move, normal, None, note).apply(match, now)
                return False
            except (Refusal, msgspec.DecodeError, RecursionError) as refusal:
                self.bots[seat].refused()
                fault = refused(msgspec.Raw(reply.move), reason := str(refusal))
        if grant_retry(self._refusals, reply.retry, reason):
            self._ask_again(max(reply.seconds, 0))
            return True
        self.faults.append(SeatFault(seat, match.step, str(fault)))
        self._match = forfeit(match, [seat], "resigned", now, fault=True)
        return False

    def _ask_again(self, seconds: float) -> None:
        question = self.question
        self._match = count_retries(self._match, question.seat, 1)
        self._spent += seconds
        question.seconds -= seconds
        question.line = with_refusals(question.line, self._refusals, seconds)
        self.bots[question.seat].ask(self)

    def _finish_round(self) -> None:
        """Seats that ran out of time together forfeit together, so that the order favours none."""
        match = self._match
        self._unasked = [seat for seat in self._unasked if seat in match.to_move]
        if self._late and not self._unasked:
            if late := [seat for seat in self._late if seat in match.to_move]:
                now = min(match.timers[seat].deadline(match.setup.clock) for seat in late)
                self._match = time_out(match, late, now)
            self._late = []

    def _abort(self, error: GameError) -> None:
        self.error = str(error)
        with suppress(GameError):
            self._match = self.match
        self._match, self._run = abort(self._match, "game_error"), None


@guarded
def _sample_move(earlier: Position, state: Any, seat: int, rng: Chance) -> bytes:
    game = earlier.game
    moves = game.legal(state, seat)
    return encode_sorted(game.sample(state, seat, rng) if moves is None else rng.choice(moves))

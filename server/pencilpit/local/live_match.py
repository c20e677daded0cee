"""One match being played in a lane: whose turn to ask for, and what comes of the reply.

Each match has a time of its own, which moves only by what its bots have spent thinking.
"""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import msgspec

from pencilpit.api.operation.known_moves import read_move
from pencilpit.api.shapes import rendering
from pencilpit.game.plugin import Plugin
from pencilpit.ladder.fixture import Fixture, seat_players, start_match
from pencilpit.ladder.model import Ladder
from pencilpit.local.messages import SeatFault
from pencilpit.match.advance import abort
from pencilpit.match.forfeits import forfeit, time_out
from pencilpit.match.log import LONGEST_NOTE
from pencilpit.match.moves import Attempt
from pencilpit.match.position import GameError
from pencilpit.match.refusal import Refusal
from pencilpit_client.protocol import Reply
from pencilpit_client.runner import refused

if TYPE_CHECKING:
    from pencilpit.local.bots import LaneBot

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode


class LiveMatch:
    """While it is not over, `seat` has been asked, and its bot is to set `reply`."""

    def __init__(
        self, fixture: Fixture, ladder: Ladder, plugin: Plugin, bots: "list[LaneBot]"
    ) -> None:
        self.id = fixture.id
        self.bots = bots
        self.seat = 0
        self.seconds = 0.0
        """What that seat has for its move."""
        self.line = b""
        """The Match as it sees it, in JSON."""
        self.reply: Reply | None = None
        self.faults: list[SeatFault] = []
        self.error: str | None = None
        self._plugin = plugin
        self._unasked: list[int] = []
        """Seats that move at once are asked one by one, so that the order never varies."""
        self._late: list[int] = []
        self._shown: list[Any] = [None] * len(bots)
        self.match = seat_players(fixture, ladder, plugin, 0, datetime.now(UTC))
        try:
            self.match = start_match(self.match, fixture, plugin, 0)
        except GameError as error:
            self._abort(error)

    def go_on(self) -> bool:
        """Judge the reply, if there is one, and ask for the next turn. False once it is over."""
        try:
            if (reply := self.reply) is not None:
                self.reply = None
                self._judge(reply)
            if self._unasked or self._late:
                self._finish_round()
            match = self.match
            if match.ending is not None:
                return False
            if self._unasked:
                seat = self._unasked.pop(0)
            else:
                seat, *self._unasked = match.to_move
            bot, timer = self.bots[seat], match.timers[seat]
            self.seat, self.seconds = seat, (match.setup.clock.move_ms + timer.bank_ms) / 1000
            if bot.reads_lines:
                shown = self._shown[seat] = rendering.at_turn(
                    self._plugin, match, seat, bot.wants_legal, self._shown[seat]
                )
                self.line = _encode(shown)
            bot.ask(self)
        except GameError as error:
            self._abort(error)
            return False
        return True

    def as_seen(self, seat: int) -> bytes:
        """Once it is over."""
        return _encode(rendering.seen_from(self._plugin, self.match, seat, 0, False))

    def drop(self) -> None:
        self.reply = None
        self.match = abort(self.match, "aborted")

    def _judge(self, reply: Reply) -> None:
        match, seat = self.match, self.seat
        timer = match.timers[seat]
        now = (timer.since or 0) + (int(reply.seconds * 1000) if reply.seconds > 0 else 0)
        fault = reply.fault
        if reply.seconds >= self.seconds or (reply.move is None and fault is None):
            self._late.append(seat)
            return
        if reply.move is not None:
            note = reply.note and reply.note[:LONGEST_NOTE]
            try:
                move, normal = read_move(self._plugin, _decode(reply.move), "$")
                attempt = Attempt(match.players[seat] or "", timer.moves, move, normal, None, note)
                self.match = attempt.apply(match, now)
                return
            except (Refusal, msgspec.DecodeError, RecursionError) as refusal:
                self.bots[seat].refused()
                fault = refused(msgspec.Raw(reply.move), str(refusal))
        self.faults.append(SeatFault(seat, match.step, str(fault)))
        self.match = forfeit(match, [seat], "resigned", now, fault=True)

    def _finish_round(self) -> None:
        """Seats that ran out of time together forfeit together, so that the order favours none."""
        match = self.match
        self._unasked = [seat for seat in self._unasked if seat in match.to_move]
        if self._late and not self._unasked:
            if late := [seat for seat in self._late if seat in match.to_move]:
                now = min(match.timers[seat].deadline(match.setup.clock) for seat in late)
                self.match = time_out(match, late, now)
            self._late = []

    def _abort(self, error: GameError) -> None:
        self.error = str(error)
        self.match = abort(self.match, "game_error")

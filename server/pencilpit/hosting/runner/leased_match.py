"""Playing the seats of one lease. The server judges each move; the runner only times it."""

import threading

import msgspec

from pencilpit.api.shapes import runner as wire
from pencilpit.hosting.runner.core import Core
from pencilpit.hosting.runner.seat import HostedSeat, Machine
from pencilpit_client.faults import refused
from pencilpit_client.retries import grant_retry, with_refusals
from pencilpit_client.shapes import RefusedAnswer

_PROMPT_SECONDS = 0.05
"""An opponent that answers within this is not worth taking another match for."""
_WAIT_SECONDS = 20


class LeasedMatch:
    def __init__(self, machine: Machine, core: Core, assignment: wire.Assignment) -> None:
        self.holding = assignment.holding
        self.abandoned = threading.Event()
        """Once set nothing more is reported, so a bot that dies with its runner is not blamed."""
        self._machine = machine
        self._core = core
        self._state = assignment.state
        self._seats = {
            seat: HostedSeat(machine, core, assignment, seat) for seat in assignment.bots
        }

    def play(self) -> None:
        try:
            while not self._state.is_done:
                self._play_round()
        finally:
            logs = [log for seat in self._seats.values() for log in seat.close()]
        if logs:
            self._send(wire.Report(self.holding, logs=logs))

    def _play_round(self) -> None:
        """Seats that are to move together are late together, so that the order favours none."""
        late: dict[int, int] = {}
        while due := [turn for turn in self._state.turns if turn.seat not in late]:
            with self._machine.stalls.running():
                if not self._play_turn(due[0]):
                    late[due[0].seat] = due[0].turn
        if late:
            logs = [log for seat in late for log in self._seats[seat].close()]
            self._send(wire.Report(self.holding, logs=logs, late=list(late.items())))
        elif not self._state.is_done:
            with self._core.waiting():
                self._send(wire.Report(self.holding, _WAIT_SECONDS))

    def _play_turn(self, turn: wire.HostedTurn) -> bool:
        """False if the bot ran out of time."""
        seat, line = self._seats[turn.seat], bytes(turn.match)
        refusals, spent = list[RefusedAnswer](), 0.0
        while True:
            reply = seat.ask(line, turn.seconds - spent)
            spent += reply.seconds
            if (fault := reply.fault) is not None:
                reason = fault
            elif reply.move is None or spent >= turn.seconds:
                return False
            else:
                text, ms = reply.move.decode(errors="replace"), int(spent * 1000)
                move = wire.HostedMove(turn.seat, turn.turn, text, ms, reply.note)
                self._send(
                    wire.Report(self.holding, _PROMPT_SECONDS, move=move, retries=len(refusals))
                )
                if self._state.refused is None:
                    return True
                fault = refused(msgspec.Raw(text.encode()), reason := self._state.refused)
            if spent >= turn.seconds or not grant_retry(refusals, reply.retry, reason):
                break
            line = with_refusals(line, refusals, reply.seconds)
        logs, failed = seat.close(fault), (turn.seat, turn.turn)
        self._send(wire.Report(self.holding, logs=logs, failed=failed, retries=len(refusals)))
        return True

    def _send(self, report: wire.Report) -> None:
        if self.abandoned.is_set():
            self._state = wire.MatchState(is_done=True)
        else:
            report.without_legal = [n for n, seat in self._seats.items() if not seat.wants_legal]
            self._state = self._machine.api.report(report)

"""A program in a worker process, which gets over its mishaps while no clock runs."""

from collections import deque

import msgspec

from pencilpit_client.bot import Bot
from pencilpit_client.errors import BotError
from pencilpit_client.legal import Fetch
from pencilpit_client.match import Match, has_forfeited
from pencilpit_client.messages import Decision, TurnRequest
from pencilpit_client.program import Program


class ProgramBot(Bot):
    def __init__(self, program: Program, fetch: Fetch, options: bytes | None) -> None:
        super().__init__(program, fetch)
        self.endings: deque[msgspec.Raw] = deque()
        """Matches that are over. Any thread may add one, and the thinking one passes it on."""
        self._program = program
        self._options = options
        try:
            program.start(options)
        except msgspec.ValidationError:
            # The server has yet to refuse these options, and says why better than an engine.
            self._options = None
            program.start()

    def decide(self, turn: TurnRequest) -> Decision:
        decision = super().decide(turn)
        if decision.fault is not None:
            decision.last = decision.retry is None or not decision.retry.allowed
        elif not decision.made:
            # Its time is up. Until it has answered, the pool takes no match for it.
            try:
                self._program.start(self._options)
            except BotError:
                decision.last = True
        return decision

    def forget(self, match: str) -> None:
        self.pass_on_endings()

    def pass_on_endings(self) -> None:
        while self.endings:
            json = bytes(self.endings.popleft())
            if has_forfeited(msgspec.json.decode(json, type=Match)):
                self._program.refused()  # What it took for its move may have been a stray line.
            self._program.ended(json)

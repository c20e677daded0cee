"""One hosted bot in one match, from its first turn."""

import threading
from dataclasses import dataclass

from pencilpit.api.shapes import runner as wire
from pencilpit.hosting.runner.builds import Builds
from pencilpit.hosting.runner.core import Core
from pencilpit.hosting.runner.server import RunnerApi
from pencilpit.hosting.runner.stalls import StallMeter
from pencilpit.hosting.sandbox import Limits, Sandbox
from pencilpit.hosting.sandboxed_bot import SandboxedBot
from pencilpit.match.refusal import Refusal
from pencilpit_client.errors import BotError, PencilpitError
from pencilpit_client.protocol import Reply

_TRIES_THROUGH_STALLS = 3
_LONGEST_OUTPUT = 4000
_LONGEST_FAULT = 8000


@dataclass(frozen=True)
class Machine:
    """What all of a runner's matches share."""

    api: RunnerApi
    sandbox: Sandbox
    limits: Limits
    builds: Builds
    stalls: StallMeter


class HostedSeat:
    def __init__(
        self, machine: Machine, core: Core, assignment: wire.Assignment, seat: int
    ) -> None:
        self._machine = machine
        self._core = core
        self._assignment = assignment
        self._seat = seat
        self._bot: SandboxedBot | None = None
        self._output = ""
        self._reading = threading.Lock()
        """One read at a time, so that no bot can flood the server."""

    @property
    def wants_legal(self) -> bool:
        return self._bot is None or self._bot.wants_legal

    def ask(self, line: bytes, seconds: float) -> Reply:
        """The reply's `seconds` are the bot's own. Raises what is the machine's fault."""
        stalls = self._machine.stalls
        for _ in range(_TRIES_THROUGH_STALLS):
            with self._core.in_use:
                try:
                    bot = self._bot or self._start()
                except BotError as error:
                    return Reply(fault=str(error))
                before = stalls.seconds()
                reply = bot.move(line, seconds)
                stalled = stalls.seconds() - before
            reply.seconds = max(0.0, reply.seconds - stalled)
            if reply.move is not None or reply.fault is not None or not stalled:
                break
            self._stop()  # It may have answered in time, while nobody was looking.
        return reply

    def close(self, fault: str | None = None) -> list[wire.SeatLog]:
        """What it has to show for itself, if anything, that has not been given before."""
        self._stop()
        output, self._output = _shortened(self._output, _LONGEST_OUTPUT), ""
        if fault is None and not output:
            return []
        return [wire.SeatLog(self._seat, output, fault and _shortened(fault, _LONGEST_FAULT))]

    def answer(self, method: str, target: str, token: str) -> object:
        """What the bot asks of PENCILPIT_URL."""
        read = wire.BotRead(self._assignment.holding, self._seat, method, target)
        try:
            with self._reading:
                result = self._machine.api.read(read)
        except PencilpitError as error:
            raise Refusal("unavailable", "The server did not answer the runner") from error
        if result.refusal is not None:
            raise Refusal(*result.refusal)
        return result.json if result.text is None else result.text.encode()

    def _start(self) -> SandboxedBot:
        machine, core = self._machine, self._core.number
        built = machine.builds.get(self._assignment.bots[self._seat].bundle, core)
        self._bot = SandboxedBot(machine.sandbox, built, core, self, machine.limits)
        self._bot.start(bytes(self._assignment.options))
        return self._bot

    def _stop(self) -> None:
        if (bot := self._bot) is not None:
            self._bot = None
            bot.close()
            self._output = bot.log


def _shortened(text: str, most: int) -> str:
    """A compiler's first words matter most, and a traceback's last."""
    text = text.encode(errors="replace").decode()
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n[{len(text) - most} characters left out]\n{text[-most // 2 :]}"

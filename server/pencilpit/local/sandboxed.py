"""Bots that are not trusted: each is built, and plays each match, in a sandbox as on a runner."""

import math
import os
from contextlib import suppress
from typing import ClassVar

from pencilpit.api.local_reads import LocalReads
from pencilpit.hosting.building import Built
from pencilpit.hosting.cores import claim_cores
from pencilpit.hosting.sandbox import NoSandbox, Sandbox
from pencilpit.hosting.sandboxed_bot import SandboxedBot
from pencilpit.local.bots import PipedBot
from pencilpit.local.live_match import LiveMatch
from pencilpit.local.messages import LaneSetup
from pencilpit_client.child import Steps
from pencilpit_client.errors import BotError
from pencilpit_client.protocol import Reply, from_now

_TOKEN = "sandboxed"
_GLANCE_SECONDS = 0.02


class SandboxedLaneBot(PipedBot):
    """A lane has one core for such bots, and plays one match of theirs at a time."""

    _in_lane: ClassVar[list["SandboxedLaneBot"]] = []

    def __init__(
        self, player: str, sandbox: Sandbox, built: Built, setup: LaneSetup, log: int
    ) -> None:
        self._held: dict[str, LiveMatch] = {}
        """Its own match, which is all that it may read."""
        reads = LocalReads(setup.plugin, {_TOKEN: player}, self._held, setup.same_deals, True)
        seed, core = setup.bot_seeds[player], claim_cores(1)[0]
        self._bot = SandboxedBot(sandbox, built, core, reads, seed=seed, token=_TOKEN)
        super().__init__(self._bot.child)
        self._built = built
        self._options = setup.ladder.options
        self._log = log
        self._asked: LiveMatch | None = None
        self._in_lane.append(self)

    def room(self, ended: int) -> float:
        return 0 if any(each.matches for each in self._in_lane) else 1

    def ask(self, live: LiveMatch) -> None:
        self._asked, self.wake_at = live, 0

    def refused(self) -> None:
        self._bot.refused()

    def ended(self, live: LiveMatch, seat: int) -> None:
        if self._held and self._bot.wants_endings:
            self._bot.ended(live.as_seen(seat))
        self._end_match()

    def _serve(self) -> Steps[None]:
        earlier = self._in_lane[: self._in_lane.index(self)]
        while any(each.version is None and each.failure is None for each in earlier):
            yield from_now(_GLANCE_SECONDS)
        try:
            yield from self._bot.starting(self._options)
        except (BotError, NoSandbox) as error:
            self.failure = str(error)
            return
        self.version, self.wants_legal = self._built.version, self._bot.wants_legal
        self._end_match()
        while True:
            while (live := self._asked) is None:
                yield math.inf
            self._asked = None
            try:
                if not self._held:
                    self._held[live.id] = live
                    yield from self._bot.starting(self._options)
                live.reply = yield from self._bot.moving(live.question.line, live.question.seconds)
                self.wants_legal |= self._bot.wants_legal
            except BotError as error:
                live.reply = Reply(fault=str(error))
            except NoSandbox as error:
                os.write(self._log, f"{error}\n".encode())
                raise EOFError from None  # It is no bot's fault, so the lane ends.

    def _close(self) -> Steps[object]:
        yield from self.child.stop()
        if self._held:
            self._end_match()
        return None

    def _end_match(self) -> None:
        self._bot.close()
        self._held.clear()
        if log := self._bot.log:
            with suppress(OSError):
                os.write(self._log, log.removesuffix("\n").encode() + b"\n")
        self._bot.child.forget()

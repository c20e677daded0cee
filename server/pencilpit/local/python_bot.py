"""A Python bot in a lane. Its process, the SDK's `local_worker`, takes turns in batches."""

import math
import signal
from time import monotonic

import msgspec

from pencilpit.local.bots import PipedBot
from pencilpit.local.live_match import LiveMatch
from pencilpit_client.child import Child, Exited, Steps, how_it_ended
from pencilpit_client.errors import BotError
from pencilpit_client.local_worker import Answer, Greeting, turn_line
from pencilpit_client.protocol import EXIT_SECONDS, LATE_SECONDS, READY_SECONDS, Reply, from_now

_FEWEST_MATCHES = 3
_MOST_MATCHES = 64
_ENDINGS_TO_GROW = 8
"""Batches make a quick bot quicker, but hold back a slow one's first results. They grow with the
number of matches played, and not with the bot's speed, so that a seeded run repeats."""
_BATCH = 8
_SLACK_SECONDS = 0.25
"""The process times its own turns. This is for its word to arrive."""
_EXIT_SECONDS = 2

_read_answers = msgspec.json.Decoder(Answer).decode_lines


class PythonBot(PipedBot):
    def __init__(self, child: Child, load_seconds: float) -> None:
        super().__init__(child)
        child.passes_on_lines = False
        self._load_seconds = max(load_seconds, READY_SECONDS)
        self._waiting: list[LiveMatch] = []
        self._ended: list[bytes] = []
        self._sent: dict[str, LiveMatch] = {}
        self._since = 0.0
        """When it came to the oldest turn that it has been sent."""
        self._suspects: set[str] = set()
        """The turns that its process had when it died. They go one at a time, to find the cause."""

    def room(self, ended: int) -> float:
        return min(_FEWEST_MATCHES + ended // _ENDINGS_TO_GROW, _MOST_MATCHES)

    def ask(self, live: LiveMatch) -> None:
        self._waiting.append(live)
        self.wake_at = 0
        if len(self._waiting) == _BATCH:
            self.resume()

    def ended(self, live: LiveMatch, seat: int) -> None:
        self._ended.append(f"{live.id}\n".encode())

    def _serve(self) -> Steps[None]:
        try:
            yield from self._launch()
        except BotError as error:
            self.failure = str(error)
            return
        while True:
            try:
                yield from self._exchange()
            except Exited:
                status = yield from self.child.stop(EXIT_SECONDS)
                fault = f"The bot's process {how_it_ended(status)}"
                if not self._suspects.intersection(self._sent):
                    self.child.log(f"{fault}, and is started again for the same turns.".encode())
                self._blame(Reply(fault=fault))
            yield from self._launch_again()

    def _launch(self) -> Steps[None]:
        child = self.child
        child.launch()
        try:
            is_in_time = yield from child.wait(from_now(self._load_seconds))
        except Exited:
            status = yield from child.stop(EXIT_SECONDS)
            raise BotError(f"The bot's process {how_it_ended(status)} while loading") from None
        greeting = Greeting(failure=f"The bot was still loading after {self._load_seconds:g} s")
        if is_in_time:
            greeting = msgspec.json.decode(child.lines.popleft(), type=Greeting)
        if greeting.failure is None and self.version not in (None, greeting.version):
            greeting.failure = "The bot's code has changed since it started; run the command again"
        if greeting.failure is not None:
            yield from child.stop(EXIT_SECONDS)
            raise BotError(greeting.failure)
        self.version, self.is_async = greeting.version, greeting.is_async
        self.wants_legal |= greeting.wants_legal

    def _launch_again(self) -> Steps[None]:
        while self.child.process is None:
            while not self._waiting:
                yield math.inf
            try:
                yield from self._launch()
            except BotError as error:
                self._waiting.pop(0).reply = Reply(fault=str(error))

    def _exchange(self) -> Steps[None]:
        """Returns when its process has had to be ended."""
        child = self.child
        while True:
            self._take_answers()
            if self._waiting:
                self._send()
            if not self._sent:
                yield math.inf
                continue
            oldest = next(iter(self._sent.values()))
            deadline = self._since + oldest.question.seconds + _SLACK_SECONDS
            if self.is_async:
                deadline += LATE_SECONDS
            if (wake_at := child.due(deadline)) is not None:
                yield wake_at
            elif not child.lines and not (yield from self._time_out(oldest)):
                return

    def _send(self) -> None:
        count = (not self._sent) if self._suspects else len(self._waiting)
        if not self._sent:
            self._since = monotonic()
        lines, self._ended = self._ended, []
        for live in self._waiting[:count]:
            self._sent[live.id] = live
            lines.append(turn_line(live.question))
        del self._waiting[:count]
        self.child.write(b"".join(lines))

    def _take_answers(self) -> None:
        if not (lines := self.child.lines):
            return
        answers, self._since = _read_answers(b"\n".join(lines)), monotonic()
        lines.clear()
        for answer in answers:
            decision = answer.decision
            if (live := self._sent.pop(decision.match, None)) is not None:
                move = bytes(decision.move) if decision.made else None
                live.reply = Reply(
                    move, answer.seconds, decision.note, decision.fault, decision.retry
                )
                self.wants_legal |= decision.read_legal
                self._suspects.discard(decision.match)

    def _time_out(self, live: LiveMatch) -> Steps[bool]:
        """Whether its process lives on, and with it what the bot remembers of other matches."""
        child, late = self.child, Reply(None, live.question.seconds)
        if self.is_async:
            # It cancels its own late turns, so one of them, which is not known, never yields.
            yield from child.stop()
            self._blame(late)
            return False
        self._sent.pop(live.id).reply = late
        self._suspects.discard(live.id)
        if (yield from child.wait(from_now(LATE_SECONDS))):
            return True
        child.send_signal(signal.SIGINT)
        if (yield from child.wait(from_now(EXIT_SECONDS))):
            return True
        yield from child.stop()
        self._ask_again()
        return False

    def _blame(self, reply: Reply) -> None:
        if len(self._sent) == 1 and self._suspects.intersection(self._sent):
            match, live = self._sent.popitem()
            self._suspects.discard(match)
            live.reply = reply
        self._suspects.update(self._sent)
        self._ask_again()

    def _ask_again(self) -> None:
        self._waiting[:0] = self._sent.values()
        self._sent.clear()

    def _close(self) -> Steps[object]:
        self.child.send_signal(signal.SIGTERM)
        return self.child.stop(_EXIT_SECONDS)

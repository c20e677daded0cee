"""A lane is a process that plays fixtures, with one process of its own for each bot.

Several matches are in flight, so that the bots and the rules all have work. Replies are judged in
the order that they were asked for, however they arrive, and a batch of fixtures is opened only when
the one before last is done. So nothing that a bot sees depends on timing.
"""

import os
import select
import socket
import sys
from collections import deque
from collections.abc import Mapping
from time import monotonic

import msgspec

from pencilpit.api.shapes import rendering
from pencilpit.ladder.fixture import Fixture
from pencilpit.ladder.model import player_of
from pencilpit.ladder.scoring import summarise
from pencilpit.local.bots import PipedBot
from pencilpit.local.descendants import reap_orphans
from pencilpit.local.launching import make_bot
from pencilpit.local.live_match import LaneBot, LiveMatch
from pencilpit.local.messages import LaneSetup, Link, Loads, Order, Played

OPEN_BATCHES = 2

_REPORT_SECONDS = 0.02
"""How long a result may wait for others to travel with."""
_PROMPT_SECONDS = 0.001
_LONGEST_WAIT_SECONDS = 3600
_ENDED_KEPT = 256
_OVERLAPPING = 32
"""Matches at once where a bot is async. Its opponents must hold as many."""

if sys.platform == "linux":
    _Poll, _POLL_UNITS = select.epoll, 1
else:
    _Poll, _POLL_UNITS = select.poll, 1000


class Lane:
    def __init__(self, setup: LaneSetup, link: Link[Order], logs: Mapping[str, int]) -> None:
        self._setup = setup
        self._link = link
        self._concurrency = setup.concurrency
        self._listener = socket.create_server(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._tokens = {os.urandom(16).hex(): player for player in setup.sources}
        self._bots = {
            player: make_bot(player, setup, url, token, logs[player])
            for token, player in self._tokens.items()
        }
        self._piped = [bot for bot in self._bots.values() if isinstance(bot, PipedBot)]
        self._poll = _Poll()
        self._by_output: dict[int, PipedBot] = {}
        for bot in self._piped:
            self._follow(bot)
        for end in (link.socket, self._listener):
            self._poll.register(end, select.POLLIN)
        self._looked_at = 0.0
        self._report_at = 0.0
        self._batches: deque[list[Fixture]] = deque()
        """Received and not yet opened."""
        self._open: deque[set[str]] = deque()
        """Of each batch that is open, the fixtures that have not ended."""
        self._waiting: list[tuple[Fixture, list[LaneBot]]] = []
        self._asked: deque[LiveMatch] = deque()
        self._withdrawn: set[LaneBot] = set()
        self._matches: dict[str, LiveMatch] = {}
        """For bots that ask: those in flight, and the latest to end."""
        self._latest: deque[str] = deque()
        self._ended = 0

    def run(self) -> None:
        """Until the referee hangs up, which raises `EOFError`."""
        bots = self._bots.items()
        while any(bot.version is None and bot.failure is None for _, bot in bots):
            self._wait()
        versions = {player: bot.version for player, bot in bots if bot.version is not None}
        self._link.put(Loads(versions, {p: bot.failure for p, bot in bots if bot.failure}))
        if any(bot.is_async for _, bot in bots):
            self._concurrency = self._concurrency or _OVERLAPPING
        asked = self._asked
        while True:
            self._start_matches()
            while asked:
                live = asked[0]
                while live.reply is None:
                    self._wait(live)
                asked.popleft()
                if self._withdrawn and not self._withdrawn.isdisjoint(live.bots):
                    live.drop()
                if not live.go_on():
                    self._end(live)
                    break
                asked.append(live)

    def close(self) -> None:
        self._poll.unregister(self._link.socket)
        self._link.unsent.clear()
        for bot in self._piped:
            bot.close()
        while not all(bot.is_closed for bot in self._piped):
            self._wait()

    def _start_matches(self) -> None:
        while len(self._open) < OPEN_BATCHES or not self._open[0]:
            self._open_batch()
        setup, index = self._setup, 0
        free = set(filter(self._has_room, self._bots.values()))
        while index < len(self._waiting) and len(free) >= min(setup.ladder.seats, 2):
            fixture, bots = self._waiting[index]
            if self._withdrawn and not self._withdrawn.isdisjoint(bots):
                del self._waiting[index]
                self._tick_off(fixture.id)
            elif free.issuperset(bots):
                del self._waiting[index]
                self._start(LiveMatch(fixture, setup.ladder, setup.plugin, bots))
                free -= {bot for bot in bots if not self._has_room(bot)}
            else:
                index += 1

    def _has_room(self, bot: LaneBot) -> bool:
        most = self._concurrency
        if most is None or bot.room(0) == 1:
            return bot.matches < bot.room(self._ended)
        return bot.matches < most

    def _open_batch(self) -> None:
        if self._open and not self._open[0]:
            self._open.popleft()
        self._link.flush()
        reap_orphans({bot.child.process.pid for bot in self._piped if bot.child.process})
        while not self._batches:
            self._wait()
        batch = self._batches.popleft()
        self._open.append({fixture.id for fixture in batch})
        for fixture in batch:
            bots = [self._bots[player_of(entry)] for entry in fixture.entries]
            self._waiting.append((fixture, bots))

    def _start(self, live: LiveMatch) -> None:
        self._matches[live.id] = live
        for bot in set(live.bots):
            bot.matches += 1
        if live.go_on():
            self._asked.append(live)
        else:
            self._end(live)

    def _end(self, live: LiveMatch) -> None:
        match, plugin = live.match, self._setup.plugin
        assert match.ending is not None
        for seat, bot in enumerate(live.bots):
            if live.bots.index(bot) == seat:
                bot.matches -= 1
                bot.ended(live, seat)
        record = None
        if self._setup.keeps_records or live.faults:
            record = msgspec.json.encode(rendering.record(plugin, match)).decode()
        result = summarise(match, plugin)
        self._link.put(Played(result, match.ending.reason, live.faults, record, live.error))
        self._report_at = min(self._report_at, monotonic() + _REPORT_SECONDS)
        self._ended += 1
        self._tick_off(live.id)
        self._latest.append(live.id)
        if len(self._latest) > _ENDED_KEPT:
            del self._matches[self._latest.popleft()]

    def _tick_off(self, fixture: str) -> None:
        for batch in self._open:
            batch.discard(fixture)

    def _wait(self, live: LiveMatch | None = None) -> None:
        """For anything to happen, and pass that on to the bot that it concerns."""
        if (wake_at := self._report_at) <= (now := monotonic()):
            self._link.flush()
            wake_at = self._report_at = now + _LONGEST_WAIT_SECONDS
        for bot in self._piped:
            if bot.wake_at <= now:
                bot.child.receive(self._looked_at)
                bot.resume()
                if live is None or live.reply is not None:
                    return  # What is waited for may have come.
            if bot.wake_at < wake_at:
                wake_at = bot.wake_at
        events = self._poll.poll((wake_at - now) * _POLL_UNITS if wake_at > now else 0)
        after = monotonic()
        # What was there at once came while the rules ran, and that time is not the bot's.
        heard_at = after if after - now > _PROMPT_SECONDS else self._looked_at
        self._looked_at = after
        for fd, _ in events:
            if (speaker := self._by_output.get(fd)) is not None:
                speaker.child.receive(heard_at)
                speaker.resume()
            elif fd == self._link.socket.fileno():
                self._take_orders()
            elif fd == self._listener.fileno():
                self._serve_reads()

    def _take_orders(self) -> None:
        for order in self._link.receive():
            if order.withdrawn is None:
                self._batches.append(order.fixtures)
            else:
                self._withdrawn.add(self._bots[order.withdrawn])

    def _serve_reads(self) -> None:
        """Only now that a bot has called, so that the others pay nothing."""
        from pencilpit.api.local_reads import LocalReads, serve_in_background

        self._poll.unregister(self._listener)
        setup = self._setup
        reads = LocalReads(setup.plugin, self._tokens, self._matches, setup.same_deals)
        serve_in_background(self._listener, reads)

    def _follow(self, bot: PipedBot) -> None:
        def on_change(old: int, new: int) -> None:
            if old >= 0:
                self._poll.unregister(old)
                del self._by_output[old]
            if new >= 0:
                self._poll.register(new, select.POLLIN)
                self._by_output[new] = bot

        bot.child.on_output_change = on_change

"""`gomocup:COMMAND`: an engine that speaks the Gomocup (Piskvork) protocol.

The protocol is described at https://plastovicka.github.io/protocl2en.htm. Its X is our column.
"""

import re
from contextlib import suppress
from itertools import zip_longest
from time import monotonic

import msgspec

from pencilpit_client.child import CAN_SEE_READING, Child, Exited, Steps, how_it_ended
from pencilpit_client.errors import BotError
from pencilpit_client.protocol import (
    EXIT_SECONDS,
    LATE_SECONDS,
    READY_SECONDS,
    ProgramProtocol,
    Question,
    Reply,
    from_now,
)
from pencilpit_games.gomoku.position import STONES, Place, Position
from pencilpit_games.gomoku.rules import Gomoku

_SQUARE = re.compile(rb"(SUGGEST\s+)?(-?\d{1,9})\s*,\s*(-?\d{1,9})(?:\s|$)", re.IGNORECASE)
_WORD = re.compile(rb"[A-Za-z]*")
_BOM = b"\xef\xbb\xbf"
_PROBE = b"S"
"""The first byte of START, sent ahead where the size is not known, to see the engine reading."""
_UNLIMITED_MS = 2147483647
_MOVES_OF_A_BANK = 20
"""A bank of this many moves' time makes the clock one for the match, and not for each move."""
_MARGIN = 0.1
_LARGEST_MARGIN_MS = 200
"""An engine uses all the time that it is told of, and its answer has still to travel."""


_read_options = msgspec.json.Decoder(Gomoku).decode


class Gomocup(ProgramProtocol):
    game = Gomoku.name
    view_type = Position
    holds_one_match = True
    wants_legal = False

    def __init__(self, child: Child) -> None:
        super().__init__(child)
        self._size: int | None = None
        """What this process was started with."""
        self._probed = False
        self._expected: tuple[str, int] | None = None
        """The match and the step that its board is one move short of. None if it is empty."""
        self._restarts = True
        self._is_late = False
        self._has_a_match_clock = False
        self._moves: dict[bytes, bytes] = {}
        """The lines that it has moved with, each as JSON."""

    def start(self, options: bytes | None = None) -> Steps[None]:
        child = self.child
        if self._is_late or child.output < 0:
            yield from self.close()
        if options is not None and self._size is None:
            yield from self._clear_board(_read_options(options).size)
        elif child.process is None:
            child.launch()
            if CAN_SEE_READING:
                child.write(_PROBE)
                self._probed = True
                if not (yield from child.drained(from_now(READY_SECONDS), self._pass_on_lines)):
                    raise BotError(f"The engine {(yield from self._fate())} before it read START")

    def turn(self, question: Question) -> Steps[Reply]:
        child, match, step = self.child, question.match, question.step
        if child.lines:
            self._pass_on_lines()
        if self._expected == (match, step) and not self._is_late:
            last = question.view.last
            command = b"TURN %d,%d\r\n" % (last.column, last.row)
        else:
            command = yield from self._set_up(question)
        self._expected = match, step + 2
        left = _ms_to_tell(question) if self._has_a_match_clock else _UNLIMITED_MS
        began = monotonic()
        child.write(b"INFO time_left %d\r\n%b" % (left, command))
        child.receive(monotonic())  # A quick engine has often answered by now, which saves a poll.
        until, note = began + question.seconds, None
        try:
            while True:
                while not child.lines and (wake_at := child.due(until)) is not None:
                    yield wake_at
                if not child.lines:
                    self._is_late = True
                    return Reply(None, monotonic() - began)
                line = child.lines.popleft()
                if (move := self._moves.get(line) or self._read_move(line)) is not None:
                    return Reply(move, child.heard_at - began, note)
                word, text = _split(line)
                if word in (b"ERROR", b"UNKNOWN"):
                    raise BotError(f"The engine gave no move: {word.decode()} {text}".rstrip())
                if word == b"MESSAGE":
                    note = text
                elif word != b"SUGGEST":
                    self._pass_on(line)
        except Exited:
            raise BotError(f"The engine {(yield from self._fate())}, and gave no move") from None

    def close(self) -> Steps[object]:
        is_idle = self.child.output >= 0 and not (self._is_late or self._probed)
        self._size, self._expected, self._is_late, self._probed = None, None, False, False
        if is_idle:
            self.child.write(b"END\r\n")
        return self.child.stop(EXIT_SECONDS if is_idle else 0)

    def _read_move(self, line: bytes) -> bytes | None:
        if not (square := _SQUARE.match(line.removeprefix(_BOM).strip())):
            return None
        column, row = int(square[2]), int(square[3])
        if square[1]:
            self.child.write(b"PLAY %d,%d\r\n" % (column, row))
            return None
        move = msgspec.json.encode(Place(row, column))
        if line == b"%d,%d" % (column, row) and max(abs(row), abs(column)) < (self._size or 0):
            self._moves[line] = move
        return move

    def _set_up(self, question: Question) -> Steps[bytes]:
        """Empty the engine's board, and return the commands that give it this position."""
        game = _read_options(question.options)
        yield from self._clear_board(game.size)
        whole = _ms_to_tell(question)
        self._has_a_match_clock = question.bank_ms >= _MOVES_OF_A_BANK * question.move_ms
        each = whole if self._has_a_match_clock else min(whole, _less_margin(question.move_ms))
        limits = {
            "timeout_match": whole if self._has_a_match_clock else 0,
            "timeout_turn": each,
            "game_type": 1,
            "rule": int(game.exactly_five),
        }
        lines = [f"INFO {key} {value}" for key, value in limits.items()]
        lines += _position(question.view, question.seat)
        return "".join(f"{line}\r\n" for line in lines).encode()

    def _clear_board(self, size: int) -> Steps[None]:
        child = self.child
        if self._size == size and child.output >= 0 and not self._is_late:
            if self._expected is None:
                return
            if self._restarts:
                child.write(b"RESTART\r\n")
                with suppress(Exited):
                    if (yield from self._objection(LATE_SECONDS)) is None:
                        self._expected = None
                        return
                self._restarts = False
        if not self._probed or child.output < 0:
            yield from self.close()
            child.launch()
        child.write((b"START %d\r\n" % size)[self._probed :])
        self._probed = False
        try:
            objection = yield from self._objection(READY_SECONDS)
        except Exited:
            fate = yield from self._fate()
            raise BotError(f"The engine {fate} before it answered START {size}") from None
        if objection is not None:
            yield from self.close()
            raise BotError(
                f"The engine did not accept START {size}: {objection}. "
                "Every Gomocup engine takes `-o size=20`"
            )
        self._size = size

    def _objection(self, seconds: float) -> Steps[str | None]:
        """None if the engine says OK in that time."""
        until = from_now(seconds)
        while (yield from self.child.wait(until)):
            word, text = _split(line := self.child.lines.popleft())
            if word == b"OK":
                return None
            if word in (b"ERROR", b"UNKNOWN"):
                return f"{word.decode()} {text}".rstrip(" .")
            self._pass_on(line)
        return f"it did not say OK within {seconds} s"

    def _fate(self) -> Steps[str]:
        has_exited = self.child.output < 0
        status = yield from self.child.stop(EXIT_SECONDS if has_exited else 0)
        yield from self.close()
        return how_it_ended(status) if has_exited else f"took over {READY_SECONDS} s"

    def _pass_on_lines(self) -> None:
        while self.child.lines:
            self._pass_on(self.child.lines.popleft())

    def _pass_on(self, line: bytes) -> None:
        if line.strip() and _split(line)[0] != b"MESSAGE":
            self.child.log(line)


PROTOCOL = Gomocup


def _split(line: bytes) -> tuple[bytes, str]:
    """A line's keyword in capitals, and the rest."""
    line = line.removeprefix(_BOM).strip()
    word = _WORD.findall(line)[0]
    return word.upper(), line[len(word) :].strip().decode(errors="replace")


def _position(view: Position, seat: int) -> list[str]:
    """The stones alternate and end with the latest, for engines that play them in that order."""
    if not view.stones:
        return ["BEGIN"]
    size, squares, by_seat = len(view.rows), "".join(view.rows), []
    last = view.last and view.last.row * size + view.last.column
    for owner, stone in enumerate(STONES):
        held = sorted(
            (each.start() for each in re.finditer(stone, squares)), key=lambda s: s == last
        )
        by_seat.append([f"{s % size},{s // size},{1 if owner == seat else 2}" for s in held])
    return ["BOARD", *(line for pair in zip_longest(*by_seat) for line in pair if line), "DONE"]


def _ms_to_tell(question: Question) -> int:
    return _less_margin(int(min(question.seconds * 1000, question.move_ms + question.bank_ms)))


def _less_margin(ms: int) -> int:
    return ms - min(int(ms * _MARGIN), _LARGEST_MARGIN_MS)

"""The protocol of a bot in any language: a Match as a line of JSON in, and a move as one out.

Nothing in a line says which turn it answers, and a program need not say that it is ready. So both
are found by a probe: the first byte of the next line is sent early. Once that has left the pipe,
the program is waiting for input, and has written all that it had to say.
"""

import math
from collections.abc import Callable, Hashable
from contextlib import suppress
from time import monotonic
from typing import Any

import msgspec
from msgspec import Struct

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
from pencilpit_client.retries import offer_to_retry

_PROBE = b"{"
_QUICK_SECONDS = 0.005
"""After a slower answer than this a probe costs next to nothing, so the next turns get one."""
_WARY_TURNS = 4
_DOUBT_SECONDS = 0.25
"""How long to wait for a move after a line unlike one, in case the program reads as it thinks."""
_MOST_CANDIDATES = 64
_MOST_KNOWN = 4096
_LONGEST_KNOWN = 128
_SILENCE_SECONDS = 5
_SILENCE = (
    b"The program has not answered yet. It must write each move as one line of JSON, "
    b"and then flush its output."
)
_NOT_JSON = object()


class _Wishes(Struct, forbid_unknown_fields=True):
    """What a program may ask for, in a line `{"pencilpit": {...}}`."""

    legal_moves: bool = True
    endings: bool = False
    notes: bool = False
    retries: int = 0


class _Choices(Struct):
    legal_moves: list[Any] | None = None


class _Candidate(Struct):
    """A line that may be the answer."""

    line: bytes
    move: Any
    note: Any
    heard_at: float


class JsonLines(ProgramProtocol):
    def __init__(self, child: Child) -> None:
        super().__init__(child)
        self._takes_notes = False
        self._retries = 0
        self._probes = CAN_SEE_READING
        self._probed = False
        """Whether the first byte of the next line has been sent."""
        self._has_moved = False
        self._is_fresh = True
        """Whether this process has yet to move."""
        self._owes_until: float | None = None
        """Set while it has still to answer a turn that has passed."""
        self._wary: float = _WARY_TURNS
        """For how many more turns it is probed before it is asked."""
        self._shapes: set[Hashable] = set()
        """What its moves look like."""
        self._known: set[bytes] = set()
        """Lines that have been taken as moves, and need not be read again."""

    def start(self, options: bytes | None = None) -> Steps[None]:
        child = self.child
        if self._owes_until is not None:
            yield from self._drop_late_answer(self._owes_until)
        if child.output < 0:
            yield from child.stop(EXIT_SECONDS)
        if child.process is None and self._probes:
            yield from self._launch_ahead()

    def turn(self, question: Question) -> Steps[Reply]:
        child, match, seconds = self.child, question.line, question.seconds
        if self._wary or child.lines or child.output < 0:
            yield from self._get_ready()
        began = monotonic()
        self._send(match)
        until = began + seconds
        try:
            may_be_buffering = not self._has_moved and seconds > _SILENCE_SECONDS
            if may_be_buffering and not (yield from child.wait(began + _SILENCE_SECONDS)):
                child.log(_SILENCE)
            while not child.lines and (wake_at := child.due(until)) is not None:
                yield wake_at
            if len(child.lines) == 1 and child.lines[0] in self._known:
                reply = Reply(child.lines.pop(), child.heard_at - began)
            else:
                reply = yield from self._pick_answer(match, began, until)
        except Exited:
            return (yield from self._after_exit(question))
        self._is_fresh = False
        if self._retries and reply.move is not None:
            reply.retry = offer_to_retry(self._retries, reply.move.decode(errors="replace"))
        if reply.seconds > _QUICK_SECONDS:
            self._be_wary()
        return reply

    def ended(self, match: bytes) -> None:
        if self.child.output >= 0:
            self._send(match)
            self._be_wary(1)

    def refused(self) -> None:
        self._shapes.clear()
        self._known.clear()
        self._be_wary()

    def close(self) -> Steps[object]:
        # At the end of its input it would take the probe for a broken line.
        return self.child.stop(0 if self._probed or self._owes_until else EXIT_SECONDS)

    def _send(self, match: bytes) -> None:
        self.child.write((match[1:] if self._probed else match) + b"\n")
        self._probed = False

    def _be_wary(self, turns: float = _WARY_TURNS) -> None:
        self._wary = max(self._wary, turns)

    def _get_ready(self) -> Steps[None]:
        """Leave it waiting for input, with no line outstanding."""
        child = self.child
        self._pass_on_lines()
        if child.output >= 0 and self._probes and self._owes_until is None:
            yield from self._probe(from_now(EXIT_SECONDS), self._pass_on_lines)
        yield from self.start()
        self._wary = max(0, self._wary - 1)
        if child.process is None:
            self._launch()

    def _launch(self) -> None:
        self._probed, self._is_fresh = False, True
        self.child.launch()

    def _launch_ahead(self) -> Steps[None]:
        child = self.child
        self._launch()
        if (yield from self._probe(from_now(READY_SECONDS), self._pass_on_lines)):
            return
        if child.output >= 0:
            yield from child.stop()
            raise BotError(f"The program did not read its input within {READY_SECONDS} s")
        if status := (yield from child.stop(EXIT_SECONDS)):
            raise BotError(f"The program {how_it_ended(status)} before it read its input")
        self._probes = False  # It answers without reading, so it must be launched for each turn.

    def _probe(self, until: float, sooner: Callable[[], object]) -> Steps[bool]:
        child = self.child
        if not self._probed:
            # Or it might read the probe together with the line before.
            if not (yield from child.drained(until, sooner)):
                return False
            child.write(_PROBE)
            self._probed = True
        return (yield from child.drained(until, sooner))

    def _pass_on_lines(self) -> None:
        """Those that came when no move was due."""
        for each in self._take_lines():
            if _shape(each.move) in self._shapes and self._owes_until is None:
                self._be_wary(math.inf)
            elif _shape(each.move) in self._shapes:
                self._owes_until = None
            self.child.log(each.line)

    def _take_lines(self) -> list[_Candidate]:
        """Wishes are heeded, and plain text is passed on."""
        child, candidates = self.child, []
        while child.lines:
            line = child.lines.popleft()
            text = line.decode("utf-8-sig", errors="replace").strip()
            note = None
            try:
                move = msgspec.json.decode(text)
            except (ValueError, RecursionError):
                if not text.startswith("{"):
                    child.log(line)
                    continue
                move = _NOT_JSON
            if isinstance(move, dict):
                if move.keys() == {"pencilpit"}:
                    self._heed(move["pencilpit"])
                    continue
                if self._takes_notes and "move" in move and move.keys() <= {"move", "note"}:
                    move, note = move["move"], move.get("note")
            candidates.append(_Candidate(line, move, note, child.heard_at))
        return candidates

    def _heed(self, asked: object) -> None:
        try:
            wishes = msgspec.convert(asked, _Wishes)
        except msgspec.ValidationError as error:
            names = ", ".join(_Wishes.__struct_fields__)
            raise BotError(f"The program's settings are wrong: {error}; they are {names}") from None
        self.wants_legal, self.wants_endings = wishes.legal_moves, wishes.endings
        self._takes_notes, self._retries = wishes.notes, wishes.retries

    def _pick_answer(self, match: bytes, began: float, until: float) -> Steps[Reply]:
        """The line that is most like a move, of all that the program writes for this turn."""
        child, candidates = self.child, list[_Candidate]()

        def has_a_move() -> bool:
            candidates.extend(self._take_lines())
            if any(_shape(each.move) in self._shapes for each in candidates):
                return True
            for each in candidates[:-_MOST_CANDIDATES]:
                child.log(each.line)
            del candidates[:-_MOST_CANDIDATES]
            return False

        while not has_a_move() and not candidates:
            if not (yield from child.wait(until)):
                self._owes_until = from_now(LATE_SECONDS)
                self._be_wary()
                return Reply(None, monotonic() - began)
        legal: list[Any] = []
        if len(candidates) > 1 or not has_a_move():
            legal = msgspec.json.decode(match, type=_Choices).legal_moves or []
            self._shapes.update(map(_shape, legal))
        if not has_a_move() and self._probes:
            yield from self._probe(until, has_a_move)
        if not has_a_move() and (self._shapes or not _is_tagged(candidates[-1].move)):
            patience = min(until, from_now(_DOUBT_SECONDS))
            with suppress(Exited):
                while not has_a_move() and (yield from child.wait(patience)):
                    pass
        best = max(reversed(candidates), key=lambda each: self._rank(each.move, legal))
        for each in candidates:
            if each is not best:
                child.log(each.line)
                self._be_wary(math.inf if _shape(each.move) in self._shapes else _WARY_TURNS)
        return (yield from self._accept(best, began))

    def _rank(self, move: Any, legal: list[Any]) -> tuple[bool, ...]:
        return move in legal, _shape(move) in self._shapes, _is_tagged(move), move is not _NOT_JSON

    def _accept(self, answer: _Candidate, began: float) -> Steps[Reply]:
        line, move = answer.line, answer.move
        if move is _NOT_JSON or (
            self._shapes and not _is_tagged(move) and _shape(move) not in self._shapes
        ):
            yield from self.child.stop()  # Its true answer may yet come.
        if move is _NOT_JSON:
            text = line.decode(errors="replace").strip()
            fault = f"The program's move is not JSON: {text[:200]}"
            if not self._retries:
                raise BotError(fault)
            retry = offer_to_retry(self._retries, text)
            return Reply(None, answer.heard_at - began, None, fault, retry)
        self._has_moved = True
        if self.child.process is not None:
            self._shapes.add(_shape(move))
            if self._is_worth_knowing(line, move):
                self._known.add(line)
        note = answer.note
        if note is not None and not isinstance(note, str):
            note = msgspec.json.encode(note).decode()
        return Reply(msgspec.json.encode(move), answer.heard_at - began, note)

    def _is_worth_knowing(self, line: bytes, move: Any) -> bool:
        if len(self._known) < _MOST_KNOWN and len(line) <= _LONGEST_KNOWN:
            with suppress(ValueError):
                return bool(msgspec.json.decode(line) == move)
        return False

    def _drop_late_answer(self, until: float) -> Steps[None]:
        with suppress(Exited):
            while self._owes_until is not None and (yield from self.child.wait(until)):
                self._pass_on_lines()
        if self._owes_until is not None:
            self._owes_until = None
            yield from self.child.stop()

    def _after_exit(self, question: Question) -> Steps[Reply]:
        status = yield from self.child.stop(EXIT_SECONDS)
        self._be_wary()
        if not self._is_fresh and status == 0:
            # One that answers a single turn and exits is slow, but not wrong.
            return (yield from self.turn(question))
        if self._probes and not self._has_moved:
            # One that takes each read for a whole line cannot bear the probe.
            self._probes = False
            try:
                reply = yield from self.turn(question)
            except BotError:
                self._probes = True
                raise
            self.child.log(b"The program must read whole lines to be started before its match.")
            return reply
        raise BotError(f"The program {how_it_ended(status)}, and wrote no move")


def _is_tagged(move: Any) -> bool:
    return isinstance(move, dict) and isinstance(move.get("type"), str)


def _shape(move: Any) -> Hashable:
    if not isinstance(move, dict):
        return type(move).__name__
    return frozenset(move), move["type"] if _is_tagged(move) else None

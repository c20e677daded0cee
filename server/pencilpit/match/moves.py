"""Judging a move."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from pencilpit.match.advance import advance
from pencilpit.match.model import Match
from pencilpit.match.refusal import Refusal

_HOW_IT_ENDED = {
    "rules": "it was played to the end",
    "resigned": "a player resigned",
    "timeout": "a player ran out of time",
    "no_show": "time ran out before a player had shown up",
    "called_off": "it was called off",
    "aborted": "it was aborted, by its contest's owner or the server's operator",
    "game_error": "the game's plugin failed, or was replaced by another version",
}


class Attempt(Struct, frozen=True, gc=False):
    """A well-formed move that a player has sent."""

    player: str
    turn: int
    move: Any
    normal: bytes
    """The move as JSON, in the form that is compared and stored."""
    step: int | None = None
    note: str | None = None
    timed_ms: int | None = None
    """How long a hosted bot thought, by its runner."""
    retries: int = 0
    """How many refused answers came before it, by the sender's own count."""

    def apply(self, match: Match, now: int) -> Match:
        """The match after the move, which is the same match if the move is a repeat."""
        seat, turn = match.locate_turn(self.player, self.turn)
        timer = match.timers[seat]
        if turn < timer.moves:
            self._require_repeat(match, seat, turn)
            return match
        if match.ending is not None:
            raise match_over(match)
        if match.position is None or seat not in match.to_move or turn > timer.moves:
            raise Refusal("not_your_turn", self._why_not_now(match, seat))
        if self.step is not None and self.step != match.step:
            detail = f"The match is at step {match.step}, not {self.step}; read it again"
            raise Refusal("stale_step", detail)
        ms = (
            timer.elapsed(now) if match.hosting is None else self._ms_among_hosted(match, seat, now)
        )
        step = match.step + 1
        position = match.position.play(seat, self.move, match.setup.seed, step)
        if isinstance(position, str):
            raise Refusal("illegal_move", position)
        timers = list(match.timers)
        timers[seat] = timer.charge(match.setup.clock, ms)
        if self.retries:
            timers[seat] = timers[seat].plus_retries(self.retries)
        log = match.log.plus(seat, ms, self.normal, self.note)
        return advance(match, position, timers, now, step, log)

    def _ms_among_hosted(self, match: Match, seat: int, now: int) -> int:
        if not match.is_hosted(seat):
            return match.timers[seat].elapsed(now)
        if self.timed_ms is None:
            raise Refusal("not_your_turn", "Your hosted bot has this seat, and moves by itself")
        return self.timed_ms

    def _require_repeat(self, match: Match, seat: int, turn: int) -> None:
        played_on = match.log.read()[match.setup.opening :]
        own = [logged.move for logged in played_on if logged.seat == seat]
        if (played := bytes(own[turn])) != self.normal:
            raise Refusal(
                "turn_already_played",
                f"You played {played.decode()} on turn {self.turn}; "
                f"your next turn is {match.turn_of(seat)}",
            )

    def _why_not_now(self, match: Match, seat: int) -> str:
        if match.status == "waiting":
            if not match.joined[seat]:
                return "The match has not started; join it first"
            return "The match starts when all players have joined; wait for it with ?wait="
        if match.has_forfeited(seat):
            return "You have forfeited, and the others play on"
        if seat not in match.to_move:
            names = " and ".join(dict.fromkeys(str(match.players[each]) for each in match.to_move))
            return f"It is for {names} to move; wait for your turn with ?wait="
        return f"Your turn is {match.turn_of(seat)}, not {self.turn}"


def count_retries(match: Match, seat: int | None, count: int) -> Match:
    """For a turn that has yet to end. Once it has, a repeated report changes nothing."""
    if not count or seat not in match.to_move:
        return match
    timers = (t.plus_retries(count * (each == seat)) for each, t in enumerate(match.timers))
    return replace(match, timers=tuple(timers))


def match_over(match: Match) -> Refusal:
    assert match.ending is not None
    how = _HOW_IT_ENDED[match.ending.reason]
    return Refusal("match_over", f"Match {match.setup.id} is over: {how}")

"""The rules of Celebrities."""

from collections.abc import Mapping, Sequence
from functools import cache
from random import Random
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from pencilpit import Board, Game, Over, Strategy, Turn
from pencilpit_games.celebrities.board import draw
from pencilpit_games.celebrities.bots import novice, scholar
from pencilpit_games.celebrities.clues import IDLE_CLUES, why_not_clue
from pencilpit_games.celebrities.figures import FigureFiles, figure_called, listed_names
from pencilpit_games.celebrities.hat import filled_in, guessed, in_the_hat
from pencilpit_games.celebrities.position import (
    TURNS_EACH,
    Clue,
    Exchange,
    Guess,
    Move,
    Outcome,
    Pass,
    Reply,
    Slip,
    State,
    View,
    Write,
)
from pencilpit_games.celebrities.text import folded, has_control_characters, words_in
from pencilpit_games.rules_pages import rules_page_of

_WANTED = {
    "writing": ((Write,), 'names are being written; send a move of type "write"'),
    "clueing": ((Clue, Pass), 'you are the giver; send a move of type "clue" or "pass"'),
    "guessing": ((Guess,), 'you are guessing; send a move of type "guess"'),
}


class Celebrities(Game[State, Move, View], frozen=True):
    """Draw a name from the hat, and get your team to guess it."""

    name: ClassVar[str] = "celebrities"
    seats: ClassVar[tuple[int, ...]] = (4, 6)

    names: Annotated[int, Meta(ge=1, le=5, description="How many each player writes.")] = 3
    clues: Annotated[int, Meta(ge=1, le=6, description="How many make a giver's turn.")] = 4
    any_names: Annotated[bool, Meta(description="Names need not be from the list.")] = False

    def start(self, seats: int, rng: Random) -> State:
        return State("writing", ((),) * seats, slips=(), pending=(), turn=1, clues_left=self.clues)

    def status(self, state: State) -> Turn | Over:
        if state.phase != "over":
            return Turn(*self._to_move(state))
        even, odd = _scores(state)
        lead = (even > odd) - (even < odd)
        return Over(*(lead, -lead) * (len(state.written) // 2))

    def _to_move(self, state: State) -> tuple[int, ...]:
        if state.phase == "writing":
            return tuple(n for n, names in enumerate(state.written) if len(names) < self.names)
        if state.phase == "guessing":
            done = [reply.seat for reply in state.pending]
            return tuple(seat for seat in _guessers(state) if seat not in done)
        return (state.slips[-1].giver,) if state.phase == "clueing" else ()

    def legal(self, state: State, seat: int) -> Sequence[Move] | None:
        if state.phase != "writing" or self.any_names:
            return None
        return [move for move in _listed_moves() if move.name not in state.written[seat]]

    def sample(self, state: State, seat: int, rng: Random) -> Move:
        if state.phase == "clueing":
            clue = rng.choice((*IDLE_CLUES, ""))
            return Pass() if why_not_clue(clue, state.slips[-1]) else Clue(clue)
        if state.phase == "guessing":
            return Guess(rng.choice(listed_names()))
        while (name := rng.choice(listed_names())) in state.written[seat]:
            pass
        return Write(name)

    def why_not(self, state: State, seat: int, move: Move) -> str | None:
        kinds, otherwise = _WANTED[state.phase]
        if not isinstance(move, kinds):
            return otherwise
        if isinstance(move, Clue):
            return why_not_clue(move.text, state.slips[-1])
        if isinstance(move, Pass):
            return None
        if not folded(move.name):
            return "a name needs at least one letter or digit"
        if has_control_characters(move.name):
            return "a name may not hold control characters"
        if isinstance(move, Guess):
            return None
        if folded(move.name) in map(folded, state.written[seat]):
            return f"you have already written {move.name}; choose another name"
        return None if self.any_names else _why_not_listed(move.name)

    def play(self, state: State, seat: int, move: Move, rng: Random) -> State:
        if isinstance(move, Write):
            written = list(state.written)
            written[seat] += (move.name,)
            state = replace(state, written=tuple(written))
            return state if self._to_move(state) else self._new_turn(state, 1, 1, 0, rng)
        slip = state.slips[-1]
        if isinstance(move, Pass):
            return self._put_down(replace(state, clues_left=state.clues_left - 1), "passed", rng)
        if isinstance(move, Clue):
            state = _with_slip(state, exchanges=(*slip.exchanges, Exchange(move.text, ())))
            return replace(state, phase="guessing", clues_left=state.clues_left - 1)
        replies = tuple(sorted((*state.pending, Reply(seat, move.name)), key=lambda r: r.seat))
        if len(replies) < len(_guessers(state)):
            return replace(state, pending=replies)
        *earlier, latest = slip.exchanges
        state = _with_slip(state, exchanges=(*earlier, Exchange(latest.clue, replies)))
        state = replace(state, phase="clueing", pending=())
        if any(folded(reply.name) == folded(slip.name or "") for reply in replies):
            return self._put_down(state, "guessed", rng)
        return state if state.clues_left else self._put_down(state, "missed", rng)

    def _put_down(self, state: State, outcome: Outcome, rng: Random) -> State:
        """Be done with the slip in hand, and go on to the next slip, turn or round."""
        state = _with_slip(state, outcome=outcome)
        slip, seats = state.slips[-1], len(state.written)
        if hat := list(in_the_hat(state.written, state.slips, slip.round).elements()):
            if state.clues_left:
                if outcome == "passed":
                    hat = [name for name in hat if name != slip.name] or hat
                return _drawn(state, slip.round, slip.giver, hat, rng)
            if state.turn < TURNS_EACH * seats:
                return self._new_turn(state, slip.round, state.turn + 1, slip.giver + 1, rng)
        if slip.round == 1:
            return self._new_turn(state, 2, 1, slip.giver + 1 + slip.giver % 2, rng)
        return replace(state, phase="over")

    def _new_turn(self, state: State, round: int, turn: int, giver: int, rng: Random) -> State:
        hat = list(in_the_hat(state.written, state.slips, round).elements())
        state = replace(state, phase="clueing", turn=turn, clues_left=self.clues)
        return _drawn(state, round, giver % len(state.written), hat, rng)

    def view(self, state: State, seat: int | None) -> View:
        view = self.reveal(state)
        if state.phase == "over":
            return view
        return replace(
            view,
            written=tuple(names if n == seat else None for n, names in enumerate(state.written)),
            slips=tuple(
                slip
                if slip.giver == seat or slip.outcome == "guessed"
                else replace(slip, name=None)
                for slip in state.slips
            ),
        )

    def reveal(self, state: State) -> View:
        round = state.slips[-1].round if state.slips else 1
        return View(
            phase=state.phase,
            round=round,
            turn=state.turn,
            clues_left=state.clues_left,
            to_move=self._to_move(state),
            scores=_scores(state),
            hat=self.names * len(state.written) - guessed(state.slips, round).total(),
            written=state.written,
            slips=state.slips,
        )

    def is_secret(self, move: Move) -> bool:
        return isinstance(move, Write | Guess)

    def is_revealed(self, state: State, seat: int, move: Move, viewer: int | None) -> bool:
        return isinstance(move, Guess) and not state.pending

    def imagine(self, view: View, seat: int, rng: Random) -> State:
        own, seats = view.written[seat] or (), range(len(view.written))
        writing = view.to_move if view.phase == "writing" else ()
        counts = [len(own) if n == seat else 0 if n in writing else self.names for n in seats]
        written, slips = filled_in(seat, own, counts, view.slips, rng)
        state = State(view.phase, written, slips, (), view.turn, view.clues_left)
        if view.phase != "guessing":
            return state
        done = [each for each in _guessers(state) if each not in view.to_move]
        return replace(state, pending=tuple(Reply(n, rng.choice(listed_names())) for n in done))

    def disguise(self, state: State, seat: int, rng: Random) -> State:
        face_down = [
            replace(slip, name=None) if slip.outcome != "guessed" and slip.giver != seat else slip
            for slip in state.slips
        ]
        counts = [len(names) for names in state.written]
        written, slips = filled_in(seat, state.written[seat], counts, face_down, rng)
        pending = tuple(
            reply if reply.seat == seat else Reply(reply.seat, rng.choice(listed_names()))
            for reply in state.pending
        )
        return replace(state, written=written, slips=slips, pending=pending)

    def seat_teams(self, seats: int) -> tuple[int, ...]:
        return (0, 1) * (seats // 2)

    def payoff_range(self, seats: int) -> tuple[float, float]:
        return -1, 1

    def name_move(self, view: View, seat: int, move: Move) -> str:
        if isinstance(move, Pass):
            return "passes"
        if isinstance(move, Clue):
            return f"“{move.text}”"
        return f"{'writes' if isinstance(move, Write) else 'guesses'} {move.name}"

    def board(self, view: View, seat: int | None, names: Sequence[str]) -> Board:
        return draw(view, seat, names, names_each=self.names, any_names=self.any_names)

    def bots(self) -> Mapping[str, Strategy[View, Move]]:
        return {"novice": novice, "scholar": scholar}

    rules = rules_page_of(__package__)

    @classmethod
    def files(cls) -> Mapping[str, str]:
        return FigureFiles()


@cache
def _listed_moves() -> list[Write]:
    return [Write(name) for name in listed_names()]


def _why_not_listed(name: str) -> str | None:
    if figure_called(name):
        return None
    meant = [each for each in listed_names() if set(words_in(name)) <= set(words_in(each))]
    cure = f"did you mean {' or '.join(meant[:3])}?" if meant else "choose one that is"
    return f"{name} is not in the list of figures; {cure}"


def _guessers(state: State) -> list[int]:
    giver = state.slips[-1].giver
    return [seat for seat in range(giver % 2, len(state.written), 2) if seat != giver]


def _scores(state: State) -> tuple[int, int]:
    teams = [slip.giver % 2 for slip in state.slips if slip.outcome == "guessed"]
    return teams.count(0), teams.count(1)


def _with_slip(state: State, **changes: object) -> State:
    return replace(state, slips=(*state.slips[:-1], replace(state.slips[-1], **changes)))


def _drawn(state: State, round: int, giver: int, hat: Sequence[str], rng: Random) -> State:
    return replace(state, slips=(*state.slips, Slip(round, giver, rng.choice(hat), (), "open")))

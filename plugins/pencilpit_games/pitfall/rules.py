"""The options, and the course of a match: hiding, turns, the call and the stakes."""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random
from typing import Annotated, ClassVar, TypeAlias

from msgspec import Meta
from msgspec.structs import force_setattr, replace

from pencilpit import Board, Game, Over, Searcher, Strategy, Turn
from pencilpit_games.pitfall.board import SEATS, draw, name_of
from pencilpit_games.pitfall.bots.master import load_master
from pencilpit_games.pitfall.bots.planner import Options, planner
from pencilpit_games.pitfall.bots.racer import racer
from pencilpit_games.pitfall.moves import (
    ACCEPT,
    CALL_GAME,
    CHALLENGE,
    PASS,
    Accept,
    CallGame,
    Challenge,
    Hide,
    Move,
    Pass,
    Step,
    every_hide,
)
from pencilpit_games.pitfall.planes import planes
from pencilpit_games.pitfall.squares import LETTERS, NAMES, PIECES, SIZE, piece_of
from pencilpit_games.pitfall.state import (
    DOUBLE,
    GREEN,
    MOVES_A_TURN,
    RED,
    SINGLE,
    TRIPLE,
    Played,
    State,
    turn_of,
)
from pencilpit_games.pitfall.steps import all_across, legal_steps, take_step, why_not_step
from pencilpit_games.pitfall.view import View, imagined_state, known_state, view_of
from pencilpit_games.rules_pages import rules_page_of

_Hole: TypeAlias = Annotated[
    str,
    Meta(
        pattern="^[A-Ia-i][2-8]$",
        description="A hole: a file from a to i, then a rank from 2 to 8, such as c2.",
    ),
]

_HOLES = ("c2", "h2", "a3", "e3", "b4", "g4", "d5", "f5", "c6", "h6", "e7", "i7", "b8", "g8")
_BITS = tuple(sum(1 << piece for piece in pieces) for pieces in PIECES)
_TURNS = (Turn(0), Turn(1))
_BOTH = (0, 1)


class Pitfall(Game[State, Move, View], frozen=True):
    """Race nine pieces across the board, and keep the marbles under four of them off the holes."""

    name: ClassVar[str] = "pitfall"

    holes: Annotated[
        tuple[_Hole, ...],
        Meta(max_length=SIZE * (SIZE - 2), description="The squares with a hole, each once."),
    ] = _HOLES
    max_turns: Annotated[
        int,
        Meta(ge=1, le=1000, description="The game ends after this many turns, of both seats."),
    ] = 300
    push_back: Annotated[
        bool, Meta(description="Whether a pushed piece may push in its very next turn.")
    ] = False

    def __post_init__(self) -> None:
        force_setattr(self, "holes", tuple(map(str.lower, self.holes)))

    def why_not_setup(self, seats: int) -> str | None:
        if repeated := _repeated(self.holes):
            return f"holes names {repeated} more than once; list each square once"
        return None

    def start(self, seats: int, rng: Random) -> State:
        return State()

    def status(self, state: State) -> Turn | Over:
        match state.phase:
            case "moving":
                return _TURNS[state.mover]
            case "answering":
                return _TURNS[1 - state.mover]
            case "hiding":
                return Turn(*(seat for seat in _BOTH if not state.hidden[seat]))
        if isinstance(state.previous[-1].move, Accept):
            return _win(state.mover, SINGLE)
        if state.scores[0] == state.scores[1]:
            return Over(0, 0)
        winner = state.scores.index(max(state.scores))
        return _win(winner, _stake(state, winner))

    def legal(self, state: State, seat: int) -> Sequence[Move]:
        match state.phase:
            case "moving":
                moves: Sequence[Move] = legal_steps(state, seat) or [PASS]
                return [*moves, CALL_GAME] if state.may_call else moves
            case "answering":
                return (ACCEPT, CHALLENGE)
            case "hiding":
                return every_hide()
        return ()

    def why_not(self, state: State, seat: int, move: Move) -> str | None:
        match state.phase, move:
            case "moving", Step() as step:
                return why_not_step(state, seat, step)
            case "moving", Pass():
                if steps := legal_steps(state, seat):
                    return (
                        "you may pass only when no piece can step, "
                        f"and {steps[0].piece} can step to {steps[0].to}"
                    )
            case "moving", CallGame():
                if state.caller is not None:
                    return f'seat {state.caller} has called "Game", and a match has only one call'
                if not state.may_call:
                    return '"Game" is called before the first move of a turn; wait for your next'
            case "moving", Hide():
                return "the marbles are hidden once, at the start; step with a piece"
            case "moving", _:
                return 'there is no call of "Game" to answer; step with a piece'
            case "answering", _:
                if not isinstance(move, (Accept, Challenge)):
                    return f'seat {state.caller} has called "Game"; accept or challenge'
            case "hiding", Hide() as hide:
                if repeated := _repeated((hide.red, *hide.green)):
                    return f"{repeated} is named more than once; each marble needs its own piece"
            case "hiding", _:
                return "the game starts with hiding; hide one red and three green marbles first"
            case _:
                return "the game is over"
        return None

    def play(self, state: State, seat: int, move: Move, rng: Random) -> State:
        if isinstance(move, Hide):
            return _hide(state, seat, move)
        state = replace(state, previous=(*state.previous, Played(seat, move)))
        match move:
            case Step():
                state = take_step(state, seat, move, self.holes, push_back=self.push_back)
                if state.moves_left and not all_across(state, seat):
                    return state
            case CallGame():
                return replace(state, phase="answering", caller=seat)
            case Accept():
                return replace(state, phase="over", moves_left=0)
            case Challenge():
                return replace(state, phase="moving")
        return self._end_turn(state, seat)

    def _end_turn(self, state: State, seat: int) -> State:
        over = state.turns + 1 >= self.max_turns or all_across(state, seat)
        return replace(
            state,
            phase="over" if over else "moving",
            moves_left=0 if over else MOVES_A_TURN,
            turns=state.turns + 1,
            off_balance=state.off_balance & ~_BITS[seat],
            previous=tuple([played for played in state.previous if turn_of(played) == seat]),
        )

    def forfeit(self, state: State, seat: int) -> Over:
        unanswered = state.phase == "answering"
        return _win(1 - seat, SINGLE if unanswered else _stake(state, 1 - seat))

    def view(self, state: State, seat: int | None) -> View:
        return view_of(state, _BOTH if state.phase == "over" else (seat,))

    def reveal(self, state: State) -> View:
        return view_of(state, _BOTH)

    def imagine(self, view: View, seat: int, rng: Random) -> State:
        return imagined_state(view, rng)

    def is_secret(self, move: Move) -> bool:
        return isinstance(move, Hide)

    def actions(self, seats: int) -> Sequence[Move]:
        steps = (Step(letter, square) for letter in LETTERS for square in NAMES)
        return (*steps, PASS, CALL_GAME, ACCEPT, CHALLENGE, *every_hide())

    def observation(self, view: View, seat: int) -> list[list[list[float]]]:
        return planes(view, seat, self.holes, self.max_turns)

    def name_move(self, view: View, seat: int, move: Move) -> str:
        return name_of(view, seat, move)

    def board(self, view: View, seat: int | None, names: Sequence[str] = SEATS) -> Board:
        state = known_state(view)
        status = self.status(state)
        to_move = seat is not None and isinstance(status, Turn) and seat in status.seats
        moves = self.legal(state, seat) if seat is not None and to_move else ()
        return draw(view, seat, names, self.holes, status, moves)

    def bots(self) -> Mapping[str, Strategy[View, Move]]:
        options = Options(self.holes, self.max_turns, self.push_back)
        return {
            "racer": partial(racer, self.holes),
            "planner": partial(planner, options),
            "master": Searcher(partial(load_master, options)),
        }

    rules = rules_page_of(__package__)


def _hide(state: State, seat: int, move: Hide) -> State:
    marbles = list(state.marbles)
    marbles[piece_of(seat, move.red)] = RED
    for letter in move.green:
        marbles[piece_of(seat, letter)] = GREEN
    hidden = (state.hidden[0] or seat == 0, state.hidden[1] or seat == 1)
    phase = "moving" if all(hidden) else "hiding"
    return replace(state, phase=phase, hidden=hidden, marbles="".join(marbles))


def _stake(state: State, winner: int) -> int:
    """What a seat wins, where any call has been challenged."""
    if state.caller is None:
        return SINGLE
    return DOUBLE if winner == state.caller else TRIPLE


def _win(winner: int, stake: int) -> Over:
    return Over(-stake, stake) if winner else Over(stake, -stake)


def _repeated(names: Sequence[str]) -> str | None:
    return next((name for name in names if names.count(name) > 1), None)

"""The floor: Gomoku's rules, two blocking pipes and msgspec, in each of two processes.

It has no clock, opening, record or rating. Its arguments are `json` or `gomocup`, the number of
matches and two programs. Each process prints how many moves it played.
"""

import os
import sys
from random import Random
from subprocess import PIPE, Popen

import msgspec

from pencilpit import Turn
from pencilpit_games.gomoku.position import Place, Position
from pencilpit_games.gomoku.rules import Gomoku

GAME = Gomoku()

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Place).decode


def ask(program: Popen[bytes], line: bytes) -> bytes:
    program.stdin.write(line)
    program.stdin.flush()
    return program.stdout.readline()


def json_move(program: Popen[bytes], state: Position, seat: int) -> Place:
    legal = GAME.legal(state, seat)
    match = {"seat": seat, "view": state, "legal_moves": legal, "legal_count": len(legal)}
    return _decode(ask(program, _encode(match) + b"\n"))


def gomocup_move(program: Popen[bytes], state: Position, seat: int) -> Place:
    if state.stones < 2:
        ask(program, b"START 15\r\n")
    last = state.last
    line = ask(program, b"TURN %d,%d\r\n" % (last.column, last.row) if last else b"BEGIN\r\n")
    column, row = line.split(b",")
    return Place(int(row), int(column))


def play(protocol: str, matches: int, commands: list[str]) -> int:
    programs = [Popen([command], stdin=PIPE, stdout=PIPE) for command in commands]
    get_move, rng, moves = json_move if protocol == "json" else gomocup_move, Random(), 0
    for _ in range(matches):
        state = GAME.start(2, rng)
        while isinstance(turn := GAME.status(state), Turn):
            seat = turn.seats[0]
            move = get_move(programs[seat], state, seat)
            if (reason := GAME.why_not(state, seat, move)) is not None:
                raise RuntimeError(reason)
            state = GAME.play(state, seat, move, rng)
        moves += state.stones
        programs.reverse()
    for program in programs:
        program.communicate()
    return moves


if __name__ == "__main__":
    protocol, matches, *commands = sys.argv[1:]
    other = os.fork()
    print(play(protocol, int(matches) // 2, commands), flush=True)
    if other:
        sys.exit(os.waitstatus_to_exitcode(os.waitpid(other, 0)[1]))

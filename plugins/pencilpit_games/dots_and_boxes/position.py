"""The move and position of Dots and Boxes, and which lines make which boxes."""

from functools import cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from pencilpit_games.grids import square_name

EMPTY = "."
LARGEST = 10


class Join(Struct, frozen=True, gc=False, tag="join"):
    """Draw a line from a dot to the next one across or down."""

    row: Annotated[int, Meta(ge=0, le=LARGEST, description="Of the dot, from 0 at the top.")]
    column: Annotated[int, Meta(ge=0, le=LARGEST, description="Of the dot, from 0 at the left.")]
    direction: Annotated[Literal["across", "down"], Meta(description="Across is to the right.")]


class Position(Struct, frozen=True, gc=False):
    """The whole game, which everyone sees. In its rows a digit is a seat, and `.` is nobody."""

    across: Annotated[
        tuple[str, ...],
        Meta(description="`[row][column]` is who drew the line to the right of that dot."),
    ]
    down: Annotated[
        tuple[str, ...], Meta(description="`[row][column]` is who drew the line below that dot.")
    ]
    boxes: Annotated[
        tuple[str, ...],
        Meta(description="`[row][column]` is who closed the box with that dot at its top left."),
    ]
    scores: Annotated[tuple[int, ...], Meta(description="The boxes of each seat.")]
    seat: Annotated[int, Meta(description="Who moves next.")]
    out: Annotated[tuple[int, ...], Meta(description="The seats that have forfeited.")]
    last: Annotated[Join | None, Meta(description="The latest move.")]

    def drawer(self, line: Join) -> str:
        return (self.across if line.direction == "across" else self.down)[line.row][line.column]

    def drawers(self) -> str:
        """Who drew each line, in the order of `lines`."""
        return "".join(self.across + self.down)

    def sides(self, row: int, column: int) -> int:
        """How many of a box's sides are drawn."""
        across, upright = self.across, self.down[row][column : column + 2]
        return 4 - (across[row][column] + across[row + 1][column] + upright).count(EMPTY)

    def boxes_beside(self, line: Join) -> list[tuple[int, int]]:
        row, column, boxes = line.row, line.column, self.boxes
        before = (row - 1, column) if line.direction == "across" else (row, column - 1)
        beside = [] if -1 in before else [before]
        if row < len(boxes) and column < len(boxes[0]):
            beside.append((row, column))
        return beside

    def next_seat(self) -> int:
        seat = (self.seat + 1) % len(self.scores)
        while seat in self.out:
            seat = (seat + 1) % len(self.scores)
        return seat


@cache
def lines(rows: int, columns: int) -> tuple[Join, ...]:
    """Every line's move: those across, row by row, and then those down."""
    return (
        *(Join(row, column, "across") for row in range(rows + 1) for column in range(columns)),
        *(Join(row, column, "down") for row in range(rows) for column in range(columns + 1)),
    )


def free_lines(position: Position) -> list[Join]:
    every = lines(len(position.boxes), len(position.boxes[0]))
    return [line for line, drawer in zip(every, position.drawers(), strict=True) if drawer == EMPTY]


def most_sides(position: Position, line: Join) -> int:
    """Of the boxes beside a free line. At 3 the line closes a box, and at 2 it offers one."""
    return max(position.sides(*box) for box in position.boxes_beside(line))


def far_end(line: Join) -> tuple[int, int]:
    return line.row + (line.direction == "down"), line.column + (line.direction == "across")


def line_name(line: Join) -> str:
    return f"{square_name(line.row, line.column)}-{square_name(*far_end(line))}"

"""A picture of a view, as data. Pages and terminals draw it; all of its strings stay text."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

Colour: TypeAlias = Literal["red", "orange", "yellow", "green", "blue", "purple", "grey"]

_Move: TypeAlias = Annotated[Any, Meta(description="The move that a click makes.")]
_Seat: TypeAlias = Annotated[int | None, Meta(description="The seat whose ink draws it.")]
_Types: TypeAlias = Annotated[str, Meta(description="What a click types into the board's field.")]
_Pick: TypeAlias = Annotated[
    str, Meta(description="What a click adds to `picks`, the move that is being built.")
]
_Label: TypeAlias = Annotated[str, Meta(description="What it shows, in words, for screen readers.")]
_Marks: TypeAlias = Annotated[
    Sequence[Literal["recent", "faded", "tilted"]], Meta(description="How it stands out.")
]
_Size: TypeAlias = Annotated[float, Meta(description="In the drawing's units; 0 for the usual.")]
_Points: TypeAlias = Sequence[tuple[float, float]]


class _Element(Struct, frozen=True, omit_defaults=True):
    pass


class Cell(_Element, frozen=True):
    """A square of a grid, or an entry in a table."""

    text: str = ""
    name: Annotated[str, Meta(description="What the square is called, such as `c2`.")] = ""
    label: _Label = ""
    seat: _Seat = None
    shape: Annotated[
        Literal["disc", "square"] | None, Meta(description="A piece drawn around the text.")
    ] = None
    ground: Annotated[
        Literal["hole", "shaded"] | None, Meta(description="What lies under the piece.")
    ] = None
    badge: Annotated[str, Meta(description="A character or two in the corner.")] = ""
    colour: Annotated[
        Colour | None, Meta(description="The badge's colour, or without a badge the piece's.")
    ] = None
    marks: _Marks = ()
    move: _Move = None
    moves_to: Annotated[
        Mapping[str, Any] | None,
        Meta(description="Moves of two clicks: this cell, then the cell of that name."),
    ] = None
    types: _Types = ""
    pick: _Pick = ""
    wash: Annotated[int | None, Meta(description="The seat whose ink tints the ground.")] = None


class Grid(_Element, frozen=True, tag="grid"):
    """Squares, top row first. Grids with titles that follow one another stand side by side."""

    rows: Sequence[Sequence[Cell]]
    column_labels: Sequence[str] = ()
    row_labels: Sequence[str] = ()
    title: str = ""
    block: Annotated[
        int, Meta(description="A heavy line follows every so many rows and columns; 0 for none.")
    ] = 0


class Table(_Element, frozen=True, tag="table"):
    """A score sheet. An entry is text, or a run of cells such as coloured pegs."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Sequence[Cell]]]
    title: str = ""
    seat: Annotated[int | None, Meta(description="The seat whose sheet it is.")] = None


class Dot(_Element, frozen=True):
    """A point of a drawing, or its text alone. One that can be clicked is a hollow ring."""

    x: float
    y: float
    text: str = ""
    seat: _Seat = None
    move: _Move = None
    label: _Label = ""
    marks: _Marks = ()
    pick: _Pick = ""
    radius: _Size = 0


class Line(_Element, frozen=True):
    """A stroke of a drawing. One with a move or a pick is not drawn yet, and shows faintly."""

    x1: float
    y1: float
    x2: float
    y2: float
    seat: _Seat = None
    move: _Move = None
    label: _Label = ""
    marks: _Marks = ()
    pick: _Pick = ""
    through: Annotated[_Points, Meta(description="Points that it curves through on its way.")] = ()
    width: _Size = 0


class Polygon(_Element, frozen=True):
    """An area of a drawing, such as a hexagon. A seat's is filled with its ink."""

    points: _Points
    text: str = ""
    seat: _Seat = None
    move: _Move = None
    label: _Label = ""
    marks: _Marks = ()
    pick: _Pick = ""
    colour: Colour | None = None


class Drawing(_Element, frozen=True, tag="drawing"):
    """Dots over lines over polygons, from (0, 0) at the top left to (width, height)."""

    width: float
    height: float
    lines: Sequence[Line] = ()
    dots: Sequence[Dot] = ()
    polygons: Sequence[Polygon] = ()
    label: _Label = ""


class Text(_Element, frozen=True, tag="text"):
    """A line of words."""

    text: str
    size: Literal["small", "normal", "large"] = "normal"
    monospaced: Annotated[bool, Meta(description="Its spaces and line breaks are kept.")] = False


class Button(_Element, frozen=True):
    """A move with a name, or a key that types into the field."""

    text: str
    move: _Move = None
    types: _Types = ""
    colour: Colour | None = None
    pick: _Pick = ""


class Buttons(_Element, frozen=True, tag="buttons"):
    """A row of buttons, which only a seat that is to move can press."""

    buttons: Sequence[Button]


class Field(_Element, frozen=True, tag="field"):
    """A move that is typed, by a seat that is to move. A board has at most one."""

    label: str
    move: Annotated[
        Any,
        Meta(
            description="The move as plain JSON, in which the string `$0` stands for all that "
            "was typed, and `$1` to `$9` for its characters."
        ),
    ]
    length: Annotated[int, Meta(description="The most characters it takes; 0 for any.")] = 0
    example: Annotated[str, Meta(description="Text that makes a legal move.")] = ""
    button: str = "Play"
    numeric: Annotated[bool, Meta(description="What is typed is sent as a number.")] = False
    suggestions: Annotated[Sequence[str], Meta(description="Texts to offer while typing.")] = ()


Part: TypeAlias = Grid | Table | Drawing | Text | Buttons | Field
Board: TypeAlias = Sequence[Part]
"""The parts of the picture, top first."""

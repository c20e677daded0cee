"""A board's `Drawing` in characters."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

STONES = "XO#%&@"
"""What stands for something of a seat's that has no text."""

_USUAL_ROWS, _MOST_ROWS = 16, 60
_SHORTEST_SIGNED = 7
"""A seat's line of this many characters has room for the seat's stone."""

_Point: TypeAlias = tuple[float, float]
_Place: TypeAlias = tuple[int, int]


class Span(NamedTuple):
    text: str
    seat: int | None = None
    colour: str | None = None
    marks: tuple[str, ...] = ()


Row: TypeAlias = list[Span]


def figure(drawing: Any) -> Iterator[Row]:
    """A polygon is one mark at its centre, so among polygons only lines that join dots are kept."""
    tiles = [(_centre(each["points"]), each) for each in drawing.get("polygons", ())]
    dots = [((each["x"], each["y"]), each) for each in drawing.get("dots", ())]
    corners = {point for point, _ in dots}
    lines = [
        (way, line)
        for line in drawing.get("lines", ())
        for way in [[(line["x1"], line["y1"]), *line.get("through", ()), (line["x2"], line["y2"])]]
        if not tiles or (way[0] in corners and way[-1] in corners)
    ]
    if tiles and not lines:
        place = _placer(drawing, [point for point, _ in tiles], is_packed=True)
    else:
        unwritten = [point for point, dot in dots if not dot.get("text")]
        place = _placer(drawing, unwritten or sorted(corners), is_packed=False)
    canvas: dict[_Place, Span] = {}
    for way, line in lines:
        if not _is_open(line):
            canvas |= _stroke([place(point) for point in way], line)
    for point, each in (*tiles, *dots):
        blank = ("" if lines else ".") if "points" in each else "." if _is_open(each) else "+"
        text, (row, middle) = each.get("text") or _stone(each) or blank, place(point)
        for column, letter in enumerate(text, middle - len(text) // 2):
            canvas[row, column] = _span(letter, each)
    if drawing.get("label"):
        yield [Span(drawing["label"])]
    if canvas:
        rows, columns = (range(min(each), max(each) + 1) for each in zip(*canvas, strict=True))
        yield from ([canvas.get((row, column), Span(" ")) for column in columns] for row in rows)


def _placer(drawing: Any, anchors: list[_Point], is_packed: bool) -> Callable[[_Point], _Place]:
    """Each point's row and column, at a scale that keeps evenly spaced anchors evenly spaced."""
    width, height = drawing["width"], drawing["height"]
    # A character is about twice as high as it is wide.
    usual = min(2, _USUAL_ROWS / max(height, width / 2, 1))

    def axis(
        values: list[float], extent: float, stretch: int, packed: int
    ) -> Callable[[float], int]:
        gaps = [b - a for a, b in pairwise(sorted(values)) if b - a > extent / 1000]
        scale, most = usual * stretch, _MOST_ROWS * stretch
        if gaps:
            cells = packed if is_packed else 2 * max(stretch, int(min(gaps) * scale / 2))
            if extent * cells / min(gaps) <= most:
                scale = cells / min(gaps)
        origin = min(values, default=0)
        return lambda value: round(max(-most, min((value - origin) * scale, 2 * most)))

    xs, ys = ([round(point[n], 4) for point in anchors] for n in (0, 1))
    is_staggered = len(set(xs)) * len(set(ys)) > 1.5 * len(anchors)
    row, column = axis(ys, height, 1, 1), axis(xs, width, 2, 1 if is_staggered else 2)
    return lambda point: (row(point[1]), column(point[0]))


def _stroke(way: list[_Place], line: Any) -> dict[_Place, Span]:
    drawn = {}
    for (top, left), (bottom, right) in pairwise(way):
        down, across = bottom - top, right - left
        letter = "\\" if across * down > 0 else "/"
        letter = "-" if abs(across) > 4 * abs(down) else "|" if abs(down) > abs(across) else letter
        count = max(1, abs(across if letter == "-" else down))
        for step in range(count + 1):
            place = (round(top + down * step / count), round(left + across * step / count))
            drawn[place] = _span(letter, line)
    if len(drawn) >= _SHORTEST_SIGNED and (stone := _stone(line)):
        drawn[list(drawn)[len(drawn) // 2]] = _span(stone.lower(), line)
    return drawn


def _centre(points: Sequence[Sequence[float]]) -> _Point:
    count = len(points) or 1
    return sum(x for x, _ in points) / count, sum(y for _, y in points) / count


def _is_open(element: Any) -> bool:
    return element.get("move") is not None or bool(element.get("pick"))


def _stone(element: Any) -> str:
    return "" if element.get("seat") is None else str(STONES[element["seat"] % len(STONES)])


def _span(text: str, element: Any) -> Span:
    return Span(text, element.get("seat"), element.get("colour"), tuple(element.get("marks", ())))

"""The score sheet of a code-breaking game."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from pencilpit import Cell, Field, Table, Text
from pencilpit_games.code_breaking.rules import clues_of

_Draw: TypeAlias = Callable[[str], str | Sequence[Cell]]

SEATS = ("Seat 0", "Seat 1")


def sheets(
    view: Any, seat: int | None, names: Sequence[str], header: Sequence[str], draw: _Draw
) -> list[Table | Text]:
    """The secrets, and each seat's guesses, the viewer's first. `header` names the two counts."""

    def whose(owner: int) -> str:
        if seat is None:
            return f"{names[owner]}'s"
        return "Your" if owner == seat else "Their"

    if seat is not None and not view.secrets[seat]:
        return [Text("Choose the secret that your opponent must find.")]
    owners = (1, 0) if seat == 1 else (0, 1)
    secrets = [draw(view.secrets[owner]) if view.secrets[owner] else "Hidden" for owner in owners]
    tables = [
        Table(
            header=("#", "Guess", *header),
            rows=[
                (str(number), draw(code), str(placed), str(misplaced))
                for number, (code, placed, misplaced) in enumerate(clues_of(view, owner), 1)
            ],
            title=f"{whose(owner)} guesses",
            seat=owner,
        )
        for owner in owners
    ]
    return [Table(header=[f"{whose(owner)} secret" for owner in owners], rows=[secrets]), *tables]


def code_field(view: Any, example: str, hint: str) -> Field:
    kind, button = ("secret", "Hide") if view.phase == "hiding" else ("guess", "Guess")
    return Field(
        label=f"Your {kind}: {hint}",
        move={"type": kind, "code": "$0"},
        length=len(example),
        example=example,
        button=button,
    )

"""The picture of Celebrities: the score, the name in play, a field, and all that has been said."""

from collections.abc import Sequence

from pencilpit import Board, Button, Buttons, Field, Table, Text
from pencilpit_games.celebrities.clues import IDLE_CLUES, why_not_clue
from pencilpit_games.celebrities.figures import listed_names
from pencilpit_games.celebrities.position import (
    LONGEST_CLUE,
    LONGEST_NAME,
    LONGEST_WORD,
    TURNS_EACH,
    Pass,
    Slip,
    View,
)


def draw(
    view: View, viewer: int | None, players: Sequence[str], *, names_each: int, any_names: bool
) -> Board:
    teams = [[", ".join(players[team::2]), str(view.scores[team])] for team in (0, 1)]
    if view.phase == "writing":
        now = _writing(view, viewer, players, names_each, any_names)
    else:
        now = [] if view.phase == "over" else _in_play(view, viewer, players)
    written = [
        Text(f"{_who(seat, viewer, players)} wrote: {', '.join(names)}.", "small")
        for seat, names in enumerate(view.written)
        if names
    ]
    done = [slip for slip in reversed(view.slips) if slip.outcome != "open"]
    return [
        Table(["Team", "Points"], teams),
        *now,
        *written,
        *(
            Table(["Name", "Clues"], rows, title=f"Round {round}, latest first")
            for round in (2, 1)
            if (rows := [_summary(slip, players) for slip in done if slip.round == round])
        ),
    ]


def _writing(
    view: View, viewer: int | None, players: Sequence[str], names_each: int, any_names: bool
) -> Board:
    if viewer is None or viewer not in view.to_move:
        return [Text(f"Still writing names: {', '.join(players[n] for n in view.to_move)}.")]
    own = view.written[viewer] or ()
    unused = [name for name in listed_names() if name not in own]
    choice = "anyone" if any_names else "type to search the list of famous figures"
    label = f"Name {len(own) + 1} of {names_each}: {choice}"
    move = {"type": "write", "name": "$0"}
    return [Field(label, move, LONGEST_NAME, unused[0], "Put in the hat", suggestions=unused)]


def _in_play(view: View, viewer: int | None, players: Sequence[str]) -> Board:
    slip = view.slips[-1]
    progress = (
        f"Round {view.round}, turn {view.turn} of at most {TURNS_EACH * len(players)}. "
        f"Names to go: {view.hat}. Clues left in this turn: {view.clues_left}."
    )
    parts = [Text(progress, "small")]
    if len(view.slips) > 1 and not slip.exchanges:
        parts.append(Text(_fate(view.slips[-2], viewer, players)))
    if slip.name is None:
        parts.append(Text(f"{players[slip.giver]} drew a name."))
    else:
        parts += Text(f"{_who(slip.giver, viewer, players)} drew:"), Text(slip.name, "large")
    for exchange in slip.exchanges:
        parts.append(Text(f"Clue: “{exchange.clue}”"))
        parts += (
            Text(f"{_who(reply.seat, viewer, players)} guessed {reply.name}: wrong.", "small")
            for reply in exchange.guesses
        )
    return [
        *parts,
        *([] if viewer is None else _controls(view, viewer)),
    ]


def _fate(slip: Slip, viewer: int | None, players: Sequence[str]) -> str:
    if slip.outcome == "guessed":
        return f"Right: it was {slip.name}."
    what = "passed" if slip.outcome == "passed" else "ran out of clues"
    return f"{_who(slip.giver, viewer, players)} {what}."


def _controls(view: View, viewer: int) -> Board:
    """A team keeps its fields all through its turn, so that a phone's keyboard stays up."""
    giver = view.slips[-1].giver
    if viewer % 2 != giver % 2:
        return []
    if viewer != giver:
        names, move = listed_names(), {"type": "guess", "name": "$0"}
        return [Field("Who is it?", move, LONGEST_NAME, names[0], "Guess", suggestions=names)]
    label, length = ("Your clue", LONGEST_CLUE) if view.round == 1 else ("One word", LONGEST_WORD)
    example = next((clue for clue in IDLE_CLUES if not why_not_clue(clue, view.slips[-1])), "")
    return [
        Field(label, {"type": "clue", "text": "$0"}, length, example, "Give the clue"),
        Buttons([Button("Pass", Pass())]),
    ]


def _summary(slip: Slip, players: Sequence[str]) -> list[str]:
    clues = " / ".join(exchange.clue for exchange in slip.exchanges)
    return [f"{slip.name or '?'} ({slip.outcome})", f"{players[slip.giver]}: {clues or 'none'}"]


def _who(seat: int, viewer: int | None, players: Sequence[str]) -> str:
    return "You" if seat == viewer else players[seat]

"""The picture of Celebrities: the score, the name in play, a field, and all that has been said."""

from collections.abc import Sequence

from pencilpit import Board, Button, Buttons, Field, Table, Text
from pencilpit_games.celebrities.clues import idle_clues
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
    written = [[players[n], ", ".join(names)] for n, names in enumerate(view.written) if names]
    done = [slip for slip in reversed(view.slips) if slip.outcome != "open"]
    return [
        Table(["Team", "Points"], teams),
        *now,
        *([Table(["Player", "Put in the hat"], written)] if written else []),
        *(
            Table(["Giver", "Clues", "Name"], rows, title=f"Round {round}, latest first")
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
    label = f"Name {len(own) + 1} of {names_each}: {'anyone' if any_names else 'from the list'}"
    move = {"type": "write", "name": "$0"}
    return [Field(label, move, LONGEST_NAME, unused[0], "Put in the hat", suggestions=unused)]


def _in_play(view: View, viewer: int | None, players: Sequence[str]) -> Board:
    slip = view.slips[-1]
    progress = (
        f"Round {view.round}, turn {view.turn} of at most {TURNS_EACH * len(players)}. "
        f"Names to go: {view.hat}. Clues left in this turn: {view.clues_left}."
    )
    giver = "You" if slip.giver == viewer else players[slip.giver]
    said = [
        [exchange.clue, "; ".join(f"{players[r.seat]}: {r.name}" for r in exchange.guesses)]
        for exchange in slip.exchanges
    ]
    return [
        Text(progress, "small"),
        Text(f"{giver} drew{':' if slip.name else ' a name.'}"),
        *([Text(slip.name, "large")] if slip.name else []),
        *([Table(["Clue", "Wrong guesses"], said)] if said else []),
        *(_controls(view) if viewer in view.to_move else []),
    ]


def _controls(view: View) -> Board:
    if view.phase == "guessing":
        names, move = listed_names(), {"type": "guess", "name": "$0"}
        return [Field("Who is it?", move, LONGEST_NAME, names[0], "Guess", suggestions=names)]
    label, length = ("Your clue", LONGEST_CLUE) if view.round == 1 else ("One word", LONGEST_WORD)
    example = next(iter(idle_clues(view.slips[-1])), "")
    return [
        Field(label, {"type": "clue", "text": "$0"}, length, example, "Give the clue"),
        Buttons([Button("Pass", Pass())]),
    ]


def _summary(slip: Slip, players: Sequence[str]) -> list[str]:
    clues = " / ".join(exchange.clue for exchange in slip.exchanges)
    return [players[slip.giver], clues, f"{slip.name or '?'} ({slip.outcome})"]

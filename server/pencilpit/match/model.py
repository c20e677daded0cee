"""A match as a value.

The `array_like` Structs, here and in clock.py, are stored by position: add a field only at the
end, with a default.
"""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from pencilpit.match.clock import Clock, Timer
from pencilpit.match.hosting import Hosting
from pencilpit.match.log import Log
from pencilpit.match.position import Position
from pencilpit.match.refusal import Refusal

Status: TypeAlias = Literal["waiting", "playing", "finished", "aborted"]
Outcome: TypeAlias = Literal["win", "draw", "loss"]


class Pairing(Struct, frozen=True, array_like=True):
    """What ties a match to the ladder that paired it."""

    ladder: str
    versions: tuple[str, ...]
    """The bot version in each seat."""
    group: int
    """Counts a ladder's groups from 0. Format 1 stored a flag after it, so add no field here."""


class Setup(Struct, frozen=True, array_like=True):
    """All that is fixed when a match is made."""

    id: str
    game_version: int
    options: bytes
    """JSON, with every default filled in."""
    clock: Clock
    seed: bytes
    created_at: datetime
    creator: str | None = None
    pairing: Pairing | None = None
    opening: int = 0
    """How many of the first moves were made for the players."""
    teams: tuple[int, ...] = ()
    roles: tuple[str, ...] = ()
    """As in its SeatLayout. They are kept, so that a record can be read without its plugin."""


class Forfeit(Struct, frozen=True, array_like=True):
    seat: int
    step: int
    reason: str
    fault: bool = False
    """Whether it resigned because its bot raised an error or made an illegal move."""


class Ending(Struct, frozen=True, array_like=True):
    reason: str
    payoffs: tuple[int | float, ...] | None
    """None if the match was aborted."""
    views: tuple[bytes, ...] = ()
    """The last view of each seat and then a spectator's, as JSON, if there was a position.

    They are kept so that the match still opens under another version of the game.
    """
    by_default: bool = False
    """Whether the payoffs are the default ones for a forfeit, and not the game's own."""


class Match(Struct, frozen=True, gc=False):
    setup: Setup
    revision: int
    """Grows with every change. A commit names the revision that it builds on."""
    status: Status
    players: tuple[str | None, ...]
    joined: tuple[bool, ...]
    timers: tuple[Timer, ...]
    began: int
    """When play started; until then, when the match was made."""
    deadline: int | None
    """When the invitation lapses or the first seat runs out of time. None once over."""
    step: int = 0
    to_move: tuple[int, ...] = ()
    forfeits: tuple[Forfeit, ...] = ()
    ending: Ending | None = None
    log: Log = Log()
    position: Position | None = None
    """None unless playing, and None then too if the installed game cannot read the state."""
    hosting: Hosting | None = None
    """None unless a hosted bot has a seat."""
    attended: tuple[int, ...] = ()
    """The seats that a person has taken at the match's page. None of them is a no-show."""
    walk_ins: tuple[int, ...] = ()
    """While it waits: the seats that were open, and have been taken."""

    def is_hosted(self, seat: int) -> bool:
        return self.hosting is not None and self.hosting.bots[seat] is not None

    @property
    def is_trial(self) -> bool:
        """A submission's first match, which is in no list, and of which no player is told."""
        return self.hosting is not None and self.setup.pairing is None

    def seat_of(self, player: str | None) -> int | None:
        """A house bot may have several seats. It is in one at a time: the one that has been to
        move for longest, or else its first.
        """
        players = self.players
        if not player or not (count := players.count(player)):
            return None
        if count > 1 and (due := [seat for seat in self.to_move if players[seat] == player]):
            return min(due, key=lambda seat: self.timers[seat].since or 0)
        return players.index(player)

    def require_seat(self, player: str) -> int:
        if (seat := self.seat_of(player)) is None:
            raise Refusal("not_a_player", f"{player} has no seat in match {self.setup.id}")
        return seat

    def turn_of(self, seat: int) -> int:
        """The `turn` that the seat's next move must name.

        For a player with several seats it also tells the seat, so that a move which is late or
        repeated can never land in another.
        """
        players, moves = self.players, self.timers[seat].moves
        return moves if players.count(players[seat]) == 1 else moves * len(players) + seat

    def locate_turn(self, player: str, turn: int) -> tuple[int, int]:
        """The seat that a player's `turn` is of, and how many of its moves come before it."""
        players = self.players
        if (count := players.count(player)) == 1:
            return players.index(player), turn
        moves, seat = divmod(turn, len(players))
        if not count or players[seat] != player:
            current = self.turn_of(self.require_seat(player))
            raise Refusal("not_your_turn", f"Your turn is {current}, not {turn}")
        return seat, moves

    def has_forfeited(self, seat: int) -> bool:
        return any(forfeit.seat == seat for forfeit in self.forfeits)

    @property
    def outlives_no_shows(self) -> bool:
        """Whether its no-shows forfeit like any late seat. If not, one aborts the match."""
        absent = sum(each.reason == "no_show" for each in self.forfeits)
        seats = len(self.players)
        return self.setup.pairing is not None and seats > 2 and absent < seats

    def side_of(self, seat: int) -> tuple[int, ...]:
        """The seat and its partners."""
        if not (teams := self.setup.teams):
            return (seat,)
        return tuple([each for each, team in enumerate(teams) if team == teams[seat]])

    def outcome(self, seat: int) -> Outcome | None:
        """A seat with the highest payoff wins, unless it shares that with another side.

        A seat that plays alone has nobody to be behind, and loses only by a forfeit.
        """
        if self.ending is None or (payoffs := self.ending.payoffs) is None:
            return None
        if payoffs[seat] < max(payoffs) or (len(payoffs) == 1 and self.forfeits):
            return "loss"
        if (level := payoffs.count(payoffs[seat])) == 1:
            return "win"
        level_on_own_side = [payoffs[each] for each in self.side_of(seat)].count(payoffs[seat])
        return "win" if level == level_on_own_side else "draw"

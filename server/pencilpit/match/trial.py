"""A submission's trial: one match against random moves, which needs no other player."""

import msgspec

from pencilpit.game.chance import Chance
from pencilpit.game.plugin import Plugin
from pencilpit.match import seating
from pencilpit.match.hosting import HostedBot
from pencilpit.match.leases import with_hosted
from pencilpit.match.model import Match, Setup
from pencilpit.match.moves import Attempt
from pencilpit.match.position import GameError, restore_move
from pencilpit.match.refusal import Refusal

_RANDOM_MOVER = "house-random"

_read_moves = msgspec.json.Decoder(list[msgspec.Raw]).decode


def seat_trial(setup: Setup, seats: int, seat: int, bot: HostedBot, now: int) -> Match:
    """The bot is that of the setup's creator."""
    players = tuple(setup.creator if each == seat else _RANDOM_MOVER for each in range(seats))
    seated = seating.invite(setup, players, (True,) * seats, now, now)
    return with_hosted(seated, [bot if each == seat else None for each in range(seats)])


def play_random_seats(match: Match, plugin: Plugin, now: int) -> Match:
    """Until only the bot is to move. Any match but a trial stays as it is."""
    while match.is_trial and (due := [s for s in match.to_move if not match.is_hosted(s)]):
        assert match.position is not None
        rng = Chance(match.setup.seed, -1 - match.step)
        try:
            (drawn,) = map(bytes, _read_moves(match.position.legal_sample(due[0], 1, rng)[1]))
            move = restore_move(plugin, drawn)
            match = Attempt(_RANDOM_MOVER, match.turn_of(due[0]), move, drawn).apply(match, now)
        except (ValueError, Refusal) as error:
            raise GameError(f"no legal move could be drawn for seat {due[0]}: {error}") from None
    return match

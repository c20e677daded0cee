"""What simulations and environments raise."""

from pencilpit_client.errors import PencilpitError


class SimulationError(PencilpitError, ValueError):
    """The game is not installed, is of another version, or cannot be used in this way."""


class IllegalMove(SimulationError):
    """The move does not fit the game's schema, is out of turn, or breaks a rule."""

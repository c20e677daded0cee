"""The rules of any game, for a bot that thinks ahead. What is named here is public."""

from pencilpit.sim.errors import IllegalMove, SimulationError
from pencilpit.sim.simulation import Simulation

__all__ = ["IllegalMove", "Simulation", "SimulationError"]

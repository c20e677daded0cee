"""A house bot's process. Its arguments are a seed, the game, the bot, and whether to repeat."""

import logging
import sys

from pencilpit.game.discovery import discover_for
from pencilpit.house.strategy import HouseBot
from pencilpit_client.local_worker import LocalWorker
from pencilpit_client.python_file import Code

if __name__ == "__main__":
    seed, game, name, *repeatable = sys.argv[1:]
    logging.basicConfig(level=logging.WARNING, format="%(message)s")

    def load() -> Code:
        plugin = discover_for(game).games[game]
        return Code(HouseBot(plugin, name, repeatable=bool(repeatable)), str(plugin.version))

    LocalWorker().serve(load, int(seed))

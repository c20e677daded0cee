"""Plays every house bot of every installed game, until stdin closes.

The first line of stdin is `{"url": ..., "tokens": {"house-random": ..., ...}}`.
"""

import logging
import os
import signal
import sys

if __name__ == "__main__":
    # Ctrl-C reaches the server too, which then closes stdin. This comes before the slow imports.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["no_proxy"] = "*"  # The server is on this machine, whatever its address.
    logging.basicConfig(level=logging.WARNING, format="house bots: %(message)s")
    if sys.platform != "win32":
        os.nice(5)  # Moves that people wait for come before the house's thinking.

    from pencilpit.house.players import main

    main()

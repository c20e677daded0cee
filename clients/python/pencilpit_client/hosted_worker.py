"""`local_worker` in a sandbox, where it starts afresh for every match, and so loads little.

Its arguments are a seed, the bot's file, and each parameter's name and value.
"""

import gc

gc.disable()  # Nearly all that importing makes is kept.

import site  # noqa: E402
import sys  # noqa: E402

from pencilpit_client.local_worker import LocalWorker  # noqa: E402
from pencilpit_client.python_file import Code, load_play  # noqa: E402


def main() -> None:
    seed, file, *words = sys.argv[1:]
    parameters = dict(zip(words[::2], words[1::2], strict=True))
    site.setquit()  # Python is started without `site`, which is what gives a bot `exit`.
    gc.freeze()
    gc.enable()
    name = file.rpartition("/")[2]
    LocalWorker().serve(lambda: Code(load_play(file, name, parameters)[0]), int(seed))

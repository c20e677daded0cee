"""The Lua scripts in lua/. A line `--include name` stands for that file."""

import re
from hashlib import sha1
from importlib.resources import files


class Script:
    def __init__(self, name: str, prelude: str = "") -> None:
        self.name = name
        self._prelude = prelude
        self.text = _read(name).replace("\n", "\n" + prelude, 1)  # The first line holds flags.
        self.sha = sha1(self.text.encode(), usedforsecurity=False).hexdigest()
        self.writes = "no-writes" not in self.text.partition("\n")[0]

    def after(self, prelude: str) -> "Script":
        """This script, with a line of Lua to run first."""
        return Script(self.name, prelude + self._prelude)


def _read(name: str) -> str:
    text = files("pencilpit.store").joinpath("lua", f"{name}.lua").read_text("utf-8")
    return re.sub(r"^--include (\w+)$", lambda line: _read(line[1]), text, flags=re.MULTILINE)

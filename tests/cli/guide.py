"""The code of the bot guides. A block whose first comment is a file's name is that file."""

import re
from pathlib import Path

_DOCS = Path(__file__).parents[2] / "docs"
_PAGES = ("bots.md", "python-bots.md", "programs.md", "sdks.md")
TEXT = "\n".join((_DOCS / page).read_text() for page in _PAGES)
_BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```$", TEXT, re.MULTILINE | re.DOTALL)

FILES = {code.split()[1]: code for kind, code in _BLOCKS if kind not in ("sh", "console")}
COMMANDS = [line for kind, code in _BLOCKS if kind == "sh" for line in code.splitlines()]
(FAILURE,) = [code for kind, code in _BLOCKS if kind == "console"]
WITH_NODE = [command for command in COMMANDS if ".mjs" in command]

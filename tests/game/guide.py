"""The blocks of the pages on adding a game."""

import re
from pathlib import Path

PAGES = [
    Path(__file__).parents[2] / "docs" / f"{n}.md" for n in ("games", "boards", "game-reference")
]
TEXT = "".join(page.read_text(encoding="utf-8") for page in PAGES)
FILES = dict(re.findall(r'^```\w+ title="(.*?)"\n(.*?)^```', TEXT, re.DOTALL | re.MULTILINE))
[COMMANDS] = [block.splitlines() for block in re.findall(r"```sh\n(.*?)```", TEXT, re.DOTALL)]

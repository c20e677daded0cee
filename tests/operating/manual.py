"""What tests take from docs/operating.md, word for word."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "operating.md").read_text()
(ACL_COMMAND,) = re.findall(r"^ACL SETUSER .*", MANUAL, re.MULTILINE)
LOGIN = "pencilpit:PASSWORD"


def add_documented_user(redis):
    redis.call(*ACL_COMMAND.split())

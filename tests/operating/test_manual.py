"""docs/operating.md says what the code does."""

import re

from pencilpit.cli.commands.admin import admin
from pencilpit.cli.commands.serve import serve
from tests.operating.manual import MANUAL


def rows(*headings):
    """The cells of the tables under these headings."""
    sections = {part.partition("\n")[0]: part for part in MANUAL.split("\n## ")}
    lines = [line for each in headings for line in sections[each].splitlines()]
    return [
        [cell.strip().strip("`") for cell in line.strip("|").split("|")]
        for line in lines
        if line.startswith("| `")
    ]


def test_every_setting_is_listed_once_with_its_default(monkeypatch):
    for option in serve.params:
        monkeypatch.delenv(option.envvar, raising=False)
    defaults = serve.make_context("serve", []).params
    shown = {"None": "", "()": "", "False": "off"}
    actual = []
    for option in serve.params:
        (flag,), default = option.opts, str(defaults[option.name])
        assert option.envvar == "PENCILPIT" + flag[1:].replace("-", "_").upper()
        actual.append([flag, shown.get(default, default)])
    listed = [[flag, default] for flag, default, _ in rows("Settings", "Limits", "Records")]
    assert sorted(listed) == sorted(actual)


def test_every_admin_command_is_shown_and_no_other():
    assert set(re.findall(r"pencilpit admin ([a-z-]+)", MANUAL)) == set(admin.commands)

"""Runs the guide to writing a bot. tests/typescript runs the parts that need Node."""

import re

import pytest

from tests.cli import guide
from tests.servers import Server

PRINTS = {
    "arena dice.py": r"\d +dice",
    "games": r"A \*\*bull\*\* is",
    "duel blocker.py": r"^stronger: ",
    "careless.py:slips": r"(?s)(\d +careless-slips-[\d-]+ .*){3}",
    "bot blocker.py": r"^blocker \w+: \d+ won, \d+ drawn, \d+ lost; rating \d+",
    "arena sieve.py": r"\d +sieve",
    "arena speller.py": r"\d +speller",
    "challenge.py": r"\n(win|draw|loss)\n\d wins; \d+",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its own, since the guide enters `main`, and takes names."""
    with Server(tmp_path_factory.mktemp("server"), house=True) as running:
        yield running


@pytest.fixture
def run(author, server):
    for name, code in guide.FILES.items():
        author.write(code, name)
    author.env["PENCILPIT_URL"] = server.url
    author.env["XDG_CONFIG_HOME"] = str(server.folder / "config")  # One reader follows it all.

    return author.run


@pytest.mark.parametrize("command", [c for c in guide.COMMANDS if c not in guide.WITH_NODE])
def test_a_command_of_the_guide_works(run, command):
    (printed,) = [pattern for words, pattern in PRINTS.items() if words in command]
    job = run(command)
    assert re.search(printed, job.stdout), job.stdout
    assert "failed" not in job.stderr


def test_every_file_of_the_guide_is_run():
    used = " ".join([*guide.COMMANDS, guide.FAILURE])
    assert [name for name in guide.FILES if name not in used] == ["corner.mts"]


def test_a_failure_looks_as_the_guide_shows_it(run):
    command, *shown = guide.FAILURE.splitlines()
    job = run(command.removeprefix("$ "), status=1)
    for line in shown:
        assert re.search(re.sub(r"…|\d", ".*", re.escape(line)), job.stderr), job.stderr
    assert "is not a legal move" in run(job.reproducing_command, status=1).stderr

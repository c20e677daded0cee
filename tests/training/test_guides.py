"""Runs each page's commands in order, among its files and those of clients/examples."""

import re
import shutil
from pathlib import Path

import pytest

from tests.training.stand_in import stand_in

ROOT = Path(__file__).parents[2]

PRINTS = {
    "simulation.md": [
        r"after \d+ stones, from 0",
        r"\d +tree.search",
        r"(?s)^\.{9} \{'type': 'mark'.*\nPayoffs: \(",
        r"Wrote \d+ vectors",
    ],
    "training.md": [
        r"(player_\d is paid \S+\n){3}",
        r"^$",
        r"(?m)^stronger: ",
        r"Wrote [\d,]+ rows from \d+ matches",
        r"to moves.parquet",
    ],
    "language-models.md": [r"Retries", r"\d +llm.bot"],
}


@pytest.mark.parametrize("page", PRINTS)
def test_the_examples_of_a_page_work(author, page):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / "docs" / page).read_text(), re.M | re.S)
    commands = [line for kind, code in blocks if kind == "sh" for line in code.splitlines()]
    shutil.copytree(ROOT / "clients/examples", author.folder, dirs_exist_ok=True)
    for code in (code for kind, code in blocks if kind != "sh"):
        assert author.write(code, code.split()[1]) in " ".join(commands)
    with stand_in() as (author.env["OPENAI_BASE_URL"], _):
        for command, printed in zip(commands, PRINTS[page], strict=True):
            job = author.run(command)
            assert re.search(printed, job.stdout + job.stderr), job.stdout + job.stderr
            assert "failed" not in job.stderr

"""pencilpit as its users get it: installed by itself, far from this checkout.

These tests download packages, so they are run by `make test-install` and not by `make test`.
"""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.api.play import WAIT, ok, url_of
from tests.servers import PATIENCE, Server

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
UV = [sys.executable, "-m", "uv", "--quiet"]
NIM_PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "nim"
version = "1.0"
entry-points.pencilpit.nim = "nim"
"""


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it stands, without what git ignores, as a repository of one commit."""
    folder = tmp_path_factory.mktemp("repository")
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "--message=All"]):
        run(*git, *command, cwd=folder)
    return folder


def wheel(repository, folder):
    run(*UV, "build", "--python", sys.executable, "--out-dir", folder, cwd=repository)
    (built,) = folder.glob("*.whl")
    return built


def git_url(repository, folder):
    return f"git+{repository.as_uri()}"


def nim_package(folder):
    folder.mkdir()
    shutil.copy(ROOT / "tests" / "outside" / "nim.py", folder)
    (folder / "pyproject.toml").write_text(NIM_PROJECT)
    return folder


def play_at_random(player, game, seats):
    body = {"players": [player.name, *["house-random"] * (seats - 1)]}
    match = ok(player.post(f"/v1/games/{game}/matches", json=body, params=WAIT), 201)
    url = url_of(match)
    while match["result"] is None:
        (move,) = ok(player.get(f"{url}/legal-moves", params={"sample": 1}))["items"]
        body = {"turn": match["turn"], "move": move}
        match = ok(player.post(f"{url}/moves", json=body, params=WAIT))
    return match["result"]


@pytest.mark.timeout(10 * PATIENCE)
@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_serves_every_game_and_a_plugin_from_another_package(source, repository, tmp_path):
    packages = [source(repository, tmp_path), nim_package(tmp_path / "nim")]
    run(*UV, "venv", "--python", sys.executable, "venv", cwd=tmp_path)
    pinned = ["--constraint", ROOT / "requirements.txt"]
    run(*UV, "pip", "install", "--python", "venv", *pinned, *packages, cwd=tmp_path)

    command = [tmp_path / "venv" / "bin" / "pencilpit"]
    with Server(tmp_path / "run", command=command, env={"PYTHONPATH": ""}, house=True) as server:
        ada = server.player("ada")
        games = {game["name"]: game["seats"] for game in ok(ada.get("/v1/games"))["items"]}
        assert set(games) == {*PROJECT["entry-points"]["pencilpit"], "nim"}
        for game, seats in games.items():
            assert play_at_random(ada, game, min(seats))["reason"] == "rules"
            assert ok(ada.get(f"/v1/games/{game}/ladders/main/standings"))["items"]
    assert "Traceback" not in server.log

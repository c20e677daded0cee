"""`pencilpit new-game` and `pencilpit check`, as a game's author meets them."""

import os
import random
import subprocess
import sysconfig
import tomllib
import venv
from pathlib import Path
from runpy import run_path

import pytest
from click.testing import CliRunner

from pencilpit.cli.main import main
from pencilpit.game.plugin import Plugin
from tests.api.play import WAIT, ok, send, url_of
from tests.game.guide import COMMANDS
from tests.servers import Server, environment


@pytest.fixture
def shell(tmp_path):
    """Runs a command in a new environment, which has this one's packages and no package index."""
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    [packages] = home.glob("lib/python*/site-packages")
    ours = sysconfig.get_path("purelib")
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({ours!r})")
    script = home / "bin" / "pencilpit"
    script.write_text('#!/bin/sh\nexec python -P -m pencilpit "$@"\n')
    script.chmod(0o755)
    path = f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"
    # To pip, a false NO_BUILD_ISOLATION means no isolation.
    env = {"PATH": path, "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}

    def run(command, status=0):
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment(env), capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    run.env = env
    return run


def test_a_scaffolded_game_installs_passes_and_plays_over_http(shell, tmp_path):
    scaffold, install, check, serve = COMMANDS
    printed = [line.strip() for line in shell(scaffold).splitlines() if line.startswith(" ")]
    assert printed == [install, check, serve]
    shell(install)
    assert shell(check).startswith("my-game passes: 40 matches")
    assert "2 passed" in shell("PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python -m pytest my-game")

    with Server(tmp_path / "server", command=["pencilpit"], env=shell.env, house=True) as server:
        ada, game, rng = server.player(), "/v1/games/my-game", random.Random(0)
        assert [each["name"] for each in ok(ada.get(f"{game}/ladders"))["items"]] == ["main"]
        body = {"players": [ada.name, "house-search"], "options": {"counters": 9}}
        url = url_of(ok(ada.post(f"{game}/matches", json=body), 201))
        match = ok(ada.get(url, params={**WAIT, "board": True}))
        assert [button["move"] for button in match["board"][1]["buttons"]] == match["legal_moves"]
        while match["result"] is None:
            match = ok(send(ada, url, match["turn"], rng.choice(match["legal_moves"]), **WAIT))
        assert (match["result"]["reason"], match["view"]["left"]) == ("rules", 0)

    # The install follows the folder, so the author's next change counts at once.
    module = tmp_path / "my-game" / "pencilpit_my_game.py"
    module.write_text(module.read_text().replace("state.left > 0", "state.left >= 0"))
    assert "Seat 1 is to move and has no legal move" in shell(check, status=1)


@pytest.fixture
def pencilpit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, arguments)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Fox & Geese", "fox-and-geese"),
        ("Nine Men\u2019s Morris", "nine-mens-morris"),
        (" Käse_kästchen ", "kase-kastchen"),
        ("./connect-4/", "connect-4"),
        ("grid", "grid"),
        ("none", "none"),
    ],
)
def test_any_ordinary_name_makes_a_game_that_loads(pencilpit, typed, name):
    assert pencilpit("new-game", typed).exit_code == 0
    project = tomllib.loads(Path(name, "pyproject.toml").read_text())["project"]
    module = run_path(f"{name}/{project['entry-points']['pencilpit'][name]}.py")
    [game] = module["register_games"]()
    assert Plugin(game).name == name
    assert game().board(game().start(2, None), 0)
    assert project["dependencies"] == []


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("2048", "Start with a letter"),
        ("../outside", "cannot name a game"),
        ("x" * 33, "at most 32"),
        ("Gomoku", "A game named gomoku is installed"),
        ("client", "The module pencilpit_client exists"),
    ],
)
def test_a_name_that_cannot_work_is_refused_and_nothing_is_written(pencilpit, typed, words):
    result = pencilpit("new-game", typed)
    assert (result.exit_code > 0, list(Path().iterdir())) == (True, [])
    assert words in result.output


def test_a_name_that_was_free_in_the_first_release_still_is(pencilpit):
    result = pencilpit("new-game", "Hex")
    assert result.exit_code == 0 and "in place of the built-in hex" in result.output
    assert run_path("hex/pencilpit_hex.py")["Hex"].name == "hex"


def test_an_authors_work_is_never_written_over(pencilpit):
    pencilpit("new-game", "sprouts")
    (module := Path("sprouts/pencilpit_sprouts.py")).write_text("mine")
    assert "./sprouts already exists" in pencilpit("new-game", "sprouts").output
    assert module.read_text() == "mine"


def test_check_finds_a_game_however_it_is_spelt(pencilpit):
    result = pencilpit("check", "TicTacToe/", "--matches", "2")
    assert (result.exit_code, result.output[:29]) == (0, "tic-tac-toe passes: 2 matches")


def test_check_says_how_to_install_a_game_that_it_cannot_find(pencilpit):
    result = pencilpit("check", "sprouts")
    assert result.exit_code == 1
    assert "must first be installed where pencilpit is" in result.output

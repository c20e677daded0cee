"""The TypeScript client against a real server. `make test-typescript` builds it and runs these."""

import itertools
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.cli import guide
from tests.cli.author import Author
from tests.client.proxy import proxy
from tests.client.test_proxies import CHOICES
from tests.conftest import OUTSIDE
from tests.servers import PATIENCE, environment, eventually, install_plugins

PACKAGE = Path(__file__).parents[2] / "clients" / "typescript"
EXAMPLE = PACKAGE / "dist" / "examples" / "codebreaker.js"
GAME = "/v1/games/bulls-and-cows"
SOLO = Path(__file__).with_name("solo.py")


def run(*command, url="", cwd=PACKAGE):
    env = environment({"PENCILPIT_URL": url})
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def endings(server, player):
    matches = server.public.get(f"{GAME}/matches", params={"player": player}).json()["items"]
    return [match["result"] and match["result"]["reason"] for match in matches]


def test_the_runner(start_server, tmp_path):
    env = install_plugins(
        tmp_path / "plugins", nim=OUTSIDE / "nim.py", tug=OUTSIDE / "tug.py", solo=SOLO
    )
    server = start_server(env=env, house=True)
    report = run(
        "node", "--test", "--test-reporter=tap", "dist/test/runner.test.js", url=server.url
    )
    assert re.search(r"^# pass [1-9]", report, re.MULTILINE)


def test_it_chooses_a_proxy_as_the_python_sdk_does():
    script = """
        import { proxyFor } from "./dist/src/proxies.js";
        for (const [url, env] of JSON.parse(process.argv[1])) {
            process.env = env;
            console.log(proxyFor(new URL(url))?.url.origin ?? "None");
        }"""
    printed = run("node", "--input-type=module", "--eval", script, json.dumps(CHOICES))
    assert printed.split() == [str(expected) for _, _, expected in CHOICES]


def test_the_example_gets_a_rating_through_lost_replies_429s_and_503s(server):
    harms = itertools.cycle(["lose", None, None, 503, None, 429, None])
    with proxy(server, lambda _: next(harms)) as spoilt:
        printed = run("node", EXAMPLE, "unlucky", "4", url=spoilt.url)
    (row,) = server.public.get(f"{GAME}/ladders/main/standings?player=unlucky").json()["items"]
    assert f"{row['wins']} won, {row['draws']} drawn, {row['losses']} lost; rating " in printed
    assert endings(server, "unlucky") == ["rules"] * 4


def test_the_example_plays_through_a_restart_of_the_server(start_server):
    server = start_server(house=True)
    player = server.player()
    env = environment({"PENCILPIT_URL": server.url, "PENCILPIT_TOKEN": player.token})
    with subprocess.Popen(["node", EXAMPLE, player.name, "30"], env=env) as bot:
        try:
            eventually(lambda: "rules" in endings(server, player.name))
            server.kill()
            assert bot.poll() is None
            server.start()
            assert bot.wait(3 * PATIENCE) == 0
        finally:
            bot.kill()
    (row,) = player.get(f"{GAME}/ladders/main/standings?player={player.name}").json()["items"]
    assert row["matches"] == 30
    assert set(endings(server, player.name)) == {"rules"}


def test_the_guides_typescript_compiles_and_plays_in_a_project_of_its_own(server, tmp_path):
    (tmp_path / "package.json").write_text("{}")
    (tmp_path / "corner.mts").write_text(guide.FILES["corner.mts"])
    run("npm", "install", "--no-audit", "--no-fund", PACKAGE, cwd=tmp_path)
    tsc = shutil.which("tsc", path=PACKAGE / "node_modules" / ".bin")
    run(tsc, "--strict", "--module", "nodenext", "--target", "es2022", "corner.mts", cwd=tmp_path)
    assert re.match(r"Won \d of 4\.", run("node", "corner.mjs", url=server.url, cwd=tmp_path))


@pytest.mark.parametrize("command", guide.WITH_NODE)
def test_the_guides_program_plays(server, tmp_path, command):
    author = Author(tmp_path, {})
    for name, code in guide.FILES.items():
        author.write(code, name)
    job = author.run(f"{command} --url {server.url}")
    assert "first" in job.stdout
    assert "failed" not in job.stderr

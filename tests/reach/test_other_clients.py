"""Clients that are not ours: Java's, curl with HTTP/2, and a generated one."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.api.play import NIM, begin, id_of, ok, take
from tests.servers import PATIENCE, environment, reserve_port

ROOT = Path(__file__).parents[2]
JAVA_BOT = ROOT / "clients" / "examples" / "TicTacToeBot.java"
GENERATOR = ROOT / "build" / "generator" / "bin"


def run(*command, status=0, cwd=None, **variables):
    env = environment({"no_proxy": "*"} | variables)
    done = subprocess.run(
        command, env=env, cwd=cwd, capture_output=True, text=True, timeout=3 * PATIENCE
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_java_bot_registers_and_plays_a_match(server):
    printed = run("java", JAVA_BOT, PENCILPIT_URL=server.url)
    played = re.search(r"match (\w+)", printed)[1]
    result = ok(server.public.get(f"/v1/games/tic-tac-toe/matches/{played}"))["result"]
    assert result["reason"] == "rules"
    assert printed.endswith({1: "Won.\n", 0: "Drew.\n", -1: "Lost.\n"}[result["payoffs"][0]])
    assert "upgrade" not in server.log.lower()


def test_the_java_bot_says_when_there_is_no_server():
    with reserve_port() as held:
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        assert run("java", JAVA_BOT, status=1, PENCILPIT_URL=url).startswith("No answer from")


@pytest.mark.parametrize("framing", [[], ["-H", "Transfer-Encoding: chunked"]])
def test_curl_with_http2_makes_its_move(server, ada, bob, framing):
    url = begin(NIM, ada, bob)
    body = json.dumps({"moves": [{"match": id_of(url), "turn": 0, "move": take(2)}]})
    flags = ["--http2", "-fsSv", "--oauth2-bearer", ada.token, *framing, "-d", body]
    assert "> Upgrade: h2c" in run("curl", *flags, f"{server.url}{NIM}/turns")
    assert ok(ada.get(url))["view"]["left"] == 19


def generate(folder, *source):
    """With no warning, or it fails."""
    flags = ["--meta", "none", "--fail-on-warning", "--output-path", folder / "generated"]
    command = [GENERATOR / "openapi-python-client", "generate", *flags, *source]
    assert "warning" not in run(*command, PATH=str(GENERATOR), NO_COLOR="1").lower()


def test_a_client_is_generated_for_all_the_built_in_games(tmp_path):
    generate(tmp_path, "--path", ROOT / "openapi" / "v1.json")
    assert len(list(tmp_path.glob("generated/api/*/*export_records.py"))) == 13


GENERATED_USER = """
import sys
from generated import AuthenticatedClient
from generated.api.nim import nim_enter, nim_export_records, nim_get_turns, nim_move
from generated.models import NewEntry, NimNewMove

client = AuthenticatedClient(*sys.argv[1:])
nim_enter.sync("main", client=client, body=NewEntry(max_matches=2))
me = client.get_httpx_client().get("/v1/me").json()["name"]
while not (lines := nim_export_records.sync("main", client=client, player=me)):
    for match in nim_get_turns.sync(client=client, wait=0.1).turns:
        move = NimNewMove(turn=match.turn, move=match.legal_moves[0])
        nim_move.sync(match.id, client=client, body=move)
print(lines, end="")
"""


def test_a_client_generated_for_one_game_plays_and_exports(server, ada, tmp_path):
    generate(tmp_path, "--url", f"{server.url}/v1/openapi.json?game=nim")
    assert {each.name for each in tmp_path.glob("generated/api/*/")} == {"nim", "server"}
    lines = run(GENERATOR / "python", "-c", GENERATED_USER, server.url, ada.token, cwd=tmp_path)
    assert ada.name in json.loads(lines.splitlines()[0])["players"]

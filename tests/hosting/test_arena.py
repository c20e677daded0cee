"""Source files and folders as the bots of an arena, with a sandbox and without."""

import socket

import pytest

from pencilpit.cli.playing.lineup import labels, line_up
from pencilpit_client.compiling import write_files
from tests.cli.author import DICE, Author
from tests.hosting.sandboxes import playing
from tests.hosting.test_bundles import zipped
from tests.servers import unique

ENGINE = r"""
#include <stdio.h>
#include <string.h>
char line[99], taken[81];
int main(void) {
    for (int x, y; fgets(line, 99, stdin); fflush(stdout)) {
        if (strstr(line, "START")) memset(taken, 0, 81), puts("OK");
        if (sscanf(line, "TURN %d,%d", &x, &y) == 2 || sscanf(line, "%d,%d", &x, &y) == 2)
            taken[y * 9 + x] = 1;
        if (strstr(line, "TURN") || strstr(line, "BEGIN") || strstr(line, "DONE")) {
            x = strlen(taken), taken[x] = 1;
            printf("%d,%d\n", x % 9, x / 9);
        }
    }
}
"""
"""It speaks the Gomocup protocol, and takes the first free square."""
READER = """\
import os
from pencilpit_client import ApiError, Client

def play(match):
    with Client(token=os.environ["PENCILPIT_TOKEN"]) as client:
        assert [game.name for game in client.games()] == ["tic-tac-toe"]
        assert client.match(match.game, match.id).seat == match.seat
        try:
            client.resign(match.game, match.id)
        except ApiError as error:
            print(error)
    return match.legal_moves[0]
"""


@pytest.fixture
def author(tmp_path):
    author = Author(tmp_path, {})
    yield author
    for job in author.started:
        job.process.kill()
        job.process.wait()


def test_each_misbehaving_bot_loses_its_own_matches_and_nothing_else_happens(author, tmp_path):
    (canary := tmp_path / "canary").write_text("sings")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        deeds = {
            "peeker": f"open('{author.folder}/class/honest/bot.py').read()",
            "writer": f"open('{canary}', 'w').write('x')",
            "caller": f"socket.create_connection({listener.getsockname()})",
            "forker": "[subprocess.Popen(['sleep', '100']) for _ in range(200)]",
            "shouter": "[print('x' * 9999) for _ in range(2000)]",
        }
        for name, deed in deeds.items():
            source = playing(f"{deed}\nreturn match.legal_moves[0]")["bot.py"]
            author.write(source, f"class/{name}/bot.py")
        author.write(DICE, "class/honest/bot.py")
        bots = " ".join(f"class/{name}/bot.py" for name in ("honest", *deeds))
        job = author.run(
            f"pencilpit arena {bots} -g tic-tac-toe --sandbox --format gauntlet --groups 1 --json",
            1,
        )
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    rows = {row["player"]: (row["wins"], row["losses"]) for row in job.json["items"]}
    assert rows == {"honest": (10, 0)} | dict.fromkeys(deeds, (0, 2))
    assert canary.read_text() == "sings"
    assert author.leaves_nothing_behind()


def test_a_class_of_files_folders_and_zips_plays_on_without_those_that_do_not_build(author):
    author.write(READER, "class/ada/bot.py")
    author.write(zipped({"work/main.py": DICE}), "class/bob.zip")
    author.write("int main(void) { return nothing; }", "class/cy.c")
    author.write("", "class/dee/notes.txt")
    bots = "class/ada class/bob.zip class/cy.c class/dee"
    job = author.run(f"pencilpit arena {bots} -g tic-tac-toe -n 2 --sandbox --json", 1)
    played = {row["player"]: row["matches"] for row in job.json["items"]}
    assert played == {"ada": 2, "bob": 2, "cy": 0, "dee": 0}
    for words in ("cy.c:1:", "class/dee holds no source file", "may only read its game"):
        assert words in job.stderr
    assert "failed at step" not in job.stderr


def test_an_engine_is_compiled_and_plays_with_a_sandbox_and_without(author, tmp_path):
    author.write(ENGINE, "ada/engine.c")
    author.write(DICE, "bob/agent.py")
    command = (
        "pencilpit arena gomocup:ada bob -g gomoku -o size=9 --openings 0 -n 2 --seed 1 --json"
    )
    sandboxed = author.run(f"{command} --sandbox")
    author.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    for job in (sandboxed, author.run(command)):
        assert {row["player"]: row["matches"] for row in job.json["items"]} == {"ada": 2, "bob": 2}
        assert "failed" not in job.stderr


@pytest.mark.parametrize(
    ("bots", "names"),
    [
        ("class/ada/bot.py class/bob/bot.py solo/agent.py", "ada bob agent"),
        ("class/ada/bot.py class/bob/src/main.py", "ada bob"),
        ("ada/v1/agent.py bob/v1/agent.py", "ada bob"),
        ("bot.py old/bot.py", "bot old"),
        ("old/bot.py old/bot.py", "bot bot-2"),
        ("new/bot.py:depth=1 old/bot.py", "new-depth-1 old"),
    ],
)
def test_files_of_one_name_are_named_after_their_folders(tmp_path, monkeypatch, bots, names):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {bot.partition(":")[0]: DICE.encode() for bot in bots.split()})
    lineup = line_up(bots.split(), [], is_local=True)
    assert [each.name for each in lineup] == names.split()
    assert [each.source.given for each in lineup] == bots.split()
    if names == "ada bob":
        assert not labels({each.name: each.source for each in lineup})


def test_a_folder_of_c_plays_on_a_server_under_its_own_name(author, server, tmp_path):
    source = r"""
        #include <stdio.h>
        #include <string.h>
        int main(void) {
            for (char line[9999]; fgets(line, sizeof line, stdin); fflush(stdout))
                printf("%s}\n", strtok(strchr(strstr(line, "legal_moves"), '{'), "}"));
        }
        """
    author.write(source, f"{(name := unique('ada'))}/main.c")
    author.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    job = author.run(f"pencilpit bot {name} -g tic-tac-toe -n 2 --url {server.url}")
    assert name in job.stdout + job.stderr and "failed" not in job.stderr

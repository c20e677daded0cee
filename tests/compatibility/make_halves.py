"""Made the sample in halves.py: `python -m tests.compatibility.make_halves FIRST_RELEASE`.

The argument is the `pencilpit` command of commit 247034b. Mend a failing test in the server.
"""

import json
import subprocess
import sys
import tempfile

from tests.api.play import ok
from tests.compatibility import halves
from tests.compatibility.halves import BACKUP, NOUGHTS, SAID, play, running
from tests.compatibility.make_sample import SLOW, register
from tests.servers import Server, eventually

STAGES = ("running-owed", "finished-owed", "finished-running")
"""Of the second pair's two halves."""
TERMS = {"clock": SLOW, "max_matches": halves.MATCHES}


def main(command):
    if BACKUP.exists() or SAID.exists():
        sys.exit(f"{BACKUP} exists, and a sample is never overwritten")
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, *halves.PRESENT, command=[command]) as server,
    ):
        players = {name: register(server, name) for name in ("ada", "Bob")}
        cases = {}
        for stage in STAGES:
            for kind, begin in (("ladder", open_ladder), ("duel", open_duel)):
                ladder, *duel = begin(players, stage, 3 if stage == "finished-owed" else 1)
                play_to(stage, players, ladder)
                path = f"{NOUGHTS}/ladders/{ladder}"
                paths = [path, f"{path}/standings", *duel]
                before = halves.replies(players["ada"], paths)
                cases[f"{kind}-{stage}"] = {"ladder": ladder, "paths": paths, "before": before}
        subprocess.run([command, "admin", "backup", BACKUP, "--data", server.data], check=True)
        for case in cases.values():
            halves.finish(players, case["ladder"])
            case["after"] = halves.replies(players["ada"], case["paths"])
    tokens = {name: player.token for name, player in players.items()}
    lines = [f'"{name}": {json.dumps(part)}' for name, part in ({"tokens": tokens} | cases).items()]
    SAID.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def open_ladder(players, name, concurrency):
    ok(players["ada"].post(f"{NOUGHTS}/ladders", json={"name": name, **TERMS}), 201)
    for player in players.values():
        enter(player, name, concurrency)
    return [name]


def open_duel(players, _, concurrency):
    terms = {"players": list(players), "version": "v1", "concurrency": concurrency, **TERMS}
    duel = ok(players["ada"].post(f"{NOUGHTS}/duels", json=terms), 201)
    path = f"{NOUGHTS}/duels/{duel['id']}"
    ok(players["Bob"].post(f"{path}/accept", json={"version": "v1"}))
    return [duel["ladder"], path]


def enter(player, ladder, concurrency):
    wish = {"version": "v1", "concurrency": concurrency}
    ok(player.put(f"{NOUGHTS}/ladders/{ladder}/entry", json=wish))


def play_to(stage, players, ladder):
    if stage == "finished-owed":
        # The first pair runs on, and so leaves no slot for the second's other half.
        eventually(lambda: running(players, ladder)["pair"] == 1)
        for player in players.values():
            enter(player, ladder, 1)
        play(players, running(players, ladder))
    else:
        for _ in range(3 if stage == "finished-running" else 2):
            play(players, running(players, ladder))
    play(players, running(players, ladder), until=2)


if __name__ == "__main__":
    main(*sys.argv[1:])

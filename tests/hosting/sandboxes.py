"""Bots in sandboxes, with no referee: each is handed one fixed turn."""

import json
import textwrap

from pencilpit.hosting.building import build
from pencilpit.hosting.bundles import read_files
from pencilpit.hosting.cores import claim_cores
from pencilpit.hosting.limits import Limits
from pencilpit.hosting.sandboxed_bot import SandboxedBot
from pencilpit.match.refusal import Refusal

PATIENCE = 50
TURN = json.dumps(
    {
        "id": "m1",
        "game": "nim",
        "status": "playing",
        "players": ["ada", "bob"],
        "joined": [True, True],
        "options": {},
        "step": 0,
        "to_move": [0],
        "seat": 0,
        "turn": 0,
        "view": 5,
        "legal_moves": [{"type": "take"}],
        "legal_count": 1,
        "clock": {"move_ms": 1000, "bank_ms": 0, "left_ms": [1000, 1000]},
        "result": None,
    }
).encode()


class OneFile:
    def answer(self, method, target, token):
        if (method, target) != ("GET", "/v1/games/nim/files/words.txt"):
            raise Refusal("not_found", "There is no such thing")
        return b"aardvark"


def bundle_of(files):
    return read_files("ada", {name: textwrap.dedent(text).encode() for name, text in files.items()})


def sandboxed(sandbox, files, **limits):
    built = build(sandbox, bundle_of(files))
    return SandboxedBot(sandbox, built, claim_cores(1)[0], OneFile(), Limits(**limits))


def playing(body):
    """A Python bot whose `play` is this."""
    head = "import os, socket, subprocess, sys, time\ndef play(match):\n"
    return {"bot.py": head + textwrap.indent(textwrap.dedent(body), "    ")}


def first_reply(sandbox, files, seconds=PATIENCE, **limits):
    with sandboxed(sandbox, files, **limits) as bot:
        bot.start()
        return bot.move(TURN, seconds)


def first_move(sandbox, files, **limits):
    reply = first_reply(sandbox, files, **limits)
    assert reply.move is not None, reply.fault
    return json.loads(reply.move)

"""A data folder as the first release wrote it, and what its server said of it.

It has no redis.json, and its append-only file is plain commands, so any Redis or Valkey opens it.
"""

import json
import shutil
from pathlib import Path

SAMPLE = Path(__file__).parent / "format-1"
SAID = Path(__file__).parent / "format-1.json"
BACKUP = Path(__file__).parent / "format-1.backup"
"""What the first release's `admin backup` made of the folder."""


def copy_to(data):
    return shutil.copytree(SAMPLE, data)


def said():
    """`tokens` by name, the `replies` to reading it, and the `sequel` of moves that came next."""
    return json.loads(SAID.read_text())


def clients(server):
    tokens = said()["tokens"]
    return {name: server.client(name, token) for name, token in tokens.items()}


def narrowed(reply, like):
    """`reply` without the fields that the API has gained since `like` was."""
    if isinstance(reply, dict) and isinstance(like, dict):
        return {name: narrowed(reply[name], like[name]) for name in like if name in reply}
    if isinstance(reply, list) and isinstance(like, list) and len(reply) == len(like):
        return list(map(narrowed, reply, like))
    return reply


def check_replies(server):
    players = clients(server)
    for name, path, reply in said()["replies"]:
        assert narrowed(players[name].get(path).json(), reply) == reply, path

"""Data folders as releases wrote them, and what their servers said of them.

They have no redis.json, and their append-only files are plain commands, so any Redis or Valkey
opens them.
"""

import json
import shutil
from pathlib import Path

from redis import Redis

from pencilpit.store.embedded.process import EmbeddedRedis
from tests.cli.admin import admin
from tests.servers import Server

TEN_YEARS_MS = 10 * 365 * 86_400_000


class Sample:
    def __init__(self, number):
        self.folder = Path(__file__).parent / f"format-{number}"
        self.said_file = self.folder.with_suffix(".json")
        self.backup = self.folder.with_suffix(".backup")
        """What that release's `admin backup` made of the folder."""

    def copy_to(self, data):
        return shutil.copytree(self.folder, data)

    def said(self):
        """`tokens` by name, the `replies` to reading it, and the `sequel` of moves after them."""
        return json.loads(self.said_file.read_text())

    def server(self, folder, source, *flags):
        """On the `folder` or the `backup`, as if its last server had stopped ten years earlier."""
        server = Server(folder, *flags)
        if source == "folder":
            self.copy_to(server.data)
        else:
            admin("restore", self.backup, "--data", server.data)
        with EmbeddedRedis(server.data) as embedded, Redis.from_url(embedded.url) as redis:
            clocks = redis.keys("*:uptime")
            assert clocks
            for key in clocks:
                assert redis.hincrby(key, "beat", -TEN_YEARS_MS) > 0
        return server

    def clients(self, server):
        return {name: server.client(name, token) for name, token in self.said()["tokens"].items()}

    def check_replies(self, server):
        players = self.clients(server)
        for name, path, reply in self.said()["replies"]:
            assert narrowed(players[name].get(path).json(), reply) == reply, path

    def check_sequel(self, players):
        for name, path, body, reply in self.said()["sequel"]:
            answer = players[name].post(path, json=body)
            assert answer.status_code == 200, answer.text
            assert narrowed(answer.json(), reply) == reply, path


FORMAT_1, FORMAT_2 = Sample(1), Sample(2)


def narrowed(reply, like):
    """`reply` without the fields that the API has gained since `like` was."""
    if isinstance(reply, dict) and isinstance(like, dict):
        return {name: narrowed(reply[name], like[name]) for name in like if name in reply}
    if isinstance(reply, list) and isinstance(like, list) and len(reply) == len(like):
        return list(map(narrowed, reply, like))
    return reply

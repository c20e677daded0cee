"""Two players and a match, for tests that break things around it."""

import re

from tests.servers import eventually


def ok(reply):
    assert reply.is_success, reply.text
    return reply.json()


def recovered(server):
    eventually(lambda: server.public.get("/health").is_success)


def redis_up(server):
    metrics = server.public.get("/metrics").text
    return float(re.search(r"^pencilpit_redis_up (.*)", metrics, re.MULTILINE)[1])


class Table:
    """By default a long match of Nim, in which each move takes one."""

    def __init__(self, ada, bob, game="nim", **terms):
        self.seats = (ada, bob)
        self.game = f"/v1/games/{game}"
        body = {"players": [ada.name, bob.name], **terms}
        self.id = ok(ada.post(f"{self.game}/matches", json=body))["id"]
        self.path = f"{self.game}/matches/{self.id}"
        self.joined = ok(bob.post(f"{self.path}/join"))

    def get(self, seat=0, route="", **params):
        return ok(self.seats[seat].get(self.path + route, params=params))

    def send(self, step, move=None):
        """The reply to the match's `step`th move, counted from 0."""
        body = {"turn": step // 2, "move": move or {"type": "take", "count": 1}}
        return self.seats[step % 2].post(f"{self.path}/moves", json=body)

    def play(self, steps):
        for step in steps:
            ok(self.send(step))

    def resign(self):
        return ok(self.seats[0].post(f"{self.path}/resign"))

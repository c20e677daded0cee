"""Two players and a match, for tests that break things around it."""

import re
from secrets import token_hex

from tests.servers import eventually


def ok(reply):
    assert reply.is_success, reply.text
    return reply.json()


def recovered(server):
    eventually(lambda: server.public.get("/health").is_success)


def redis_up(server):
    metrics = server.public.get("/metrics").text
    return float(re.search(r"^pencilpit_redis_up (.*)", metrics, re.MULTILINE)[1])


def _post_through_503(client, path, **request):
    """A server's first write after Redis has restarted may be refused, to be sent again."""

    def answered():
        reply = client.post(path, **request)
        return reply.status_code != 503 and reply

    return ok(eventually(answered))


class Table:
    """By default a long match of Nim, in which each move takes one."""

    def __init__(self, ada, bob, game="nim", **terms):
        self.seats = (ada, bob)
        self.game = f"/v1/games/{game}"
        body = {"players": [ada.name, bob.name], **terms}
        key = {"Idempotency-Key": token_hex(16)}
        self.id = _post_through_503(ada, f"{self.game}/matches", json=body, headers=key)["id"]
        self.path = f"{self.game}/matches/{self.id}"
        self.joined = _post_through_503(bob, f"{self.path}/join")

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

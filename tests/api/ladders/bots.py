"""Players on a Nim ladder, driven by hand or left to play in a thread."""

import json
import random
import threading
from contextlib import contextmanager

from tests.servers import eventually, unique

NIM = "/v1/games/nim"


def perfect(match):
    return {"type": "take", "count": match["view"]["left"] % 4 or random.randint(1, 3)}


def erratic(match):
    return random.choice(match["legal_moves"])


def hopeless(match):
    """From a heap of 3 it takes 1 or 2, and so leaves the last to its opponent."""
    return {"type": "take", "count": random.randint(1, 2) if match["view"]["left"] > 2 else 1}


def fixed(match):
    """As `hopeless`, but always in the same way."""
    return {"type": "take", "count": 1}


def silent(match):
    return None


def ok(reply, status=200):
    assert reply.status_code == status, reply.text
    return reply.json()


def refused(reply, status, code):
    problem = ok(reply, status)
    assert problem["code"] == code
    return problem["detail"]


class Ladder:
    """A ladder of very short matches: by default, whoever moves first can win at once."""

    def __init__(self, client, name, game=NIM):
        self.client = client
        self.name = name
        self.game = game
        self.path = f"{game}/ladders/{name}"

    @classmethod
    def open(cls, owner, size=3, **terms):
        body = {"name": unique("ladder"), "options": {"size": size}, **terms}
        return cls(owner, ok(owner.post(f"{NIM}/ladders", json=body), 201)["name"])

    def get(self, route="", **params):
        return ok(self.client.get(self.path + route, params=params))

    def enter(self, player, **entry):
        return ok(player.put(f"{self.path}/entry", json=entry))

    def entries(self, player):
        return ok(player.get(f"{self.path}/entries"))["items"]

    def standings(self, **params):
        return {row["player"]: row for row in self.get("/standings", **params)["items"]}

    def matches(self, **params):
        params = {"ladder": self.name, "limit": 1000, **params}
        return ok(self.client.get(f"{self.game}/matches", params=params))["items"]

    def records(self, **params):
        reply = self.client.get(f"{self.path}/records", params=params)
        assert reply.headers["content-type"] == "application/x-ndjson"
        return [json.loads(line) for line in reply.text.splitlines()]

    def ask(self, player, wait=0, **params):
        params = {"ladder": self.name, "wait": wait, **params}
        return ok(player.get(f"{self.game}/turns", params=params))["turns"]

    def finished(self):
        return eventually(lambda: (got := self.get(wait=5))["status"] == "finished" and got)

    @contextmanager
    def playing(self, *bots, **params):
        """Each bot is a client and a function from a match to a move, or to None for no move."""
        stop, failures = threading.Event(), []

        def run(player, choose):
            query, moves, skip = {"ladder": self.name, "wait": 0.1, **params}, [], []
            try:
                while moves or not stop.is_set():
                    body = {"moves": moves, "skip": skip}
                    turns = ok(player.post(f"{self.game}/turns", params=query, json=body))["turns"]
                    moves = []
                    for match in () if stop.is_set() else turns:
                        turn = {"match": match["id"], "turn": match["turn"]}
                        if move := choose(match):
                            moves.append(turn | {"move": move})
                        else:
                            skip.append(turn)
            except Exception as error:
                failures.append(error)

        threads = [threading.Thread(target=run, args=bot) for bot in bots]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            for thread in threads:
                thread.join()
        assert not failures

    def play_out(self, *bots, **entry):
        for player, _ in bots:
            self.enter(player, **entry)
        with self.playing(*bots):
            return self.finished()

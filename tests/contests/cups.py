"""A tournament on a server, whose bots move only when they are told to."""

from tests.faults.tables import ok
from tests.servers import PATIENCE, eventually, unique

GAME = "tic-tac-toe"


class Cup:
    """Its bots know only what the first release had: entering a ladder, and its turns."""

    def __init__(self, server, size, **terms):
        self.owner, self.name = server.player("owner"), unique("cup")
        self.players = [server.player("bot") for _ in range(size)]
        self.names = [each.name for each in self.players]
        self.path = f"/v1/games/{GAME}/ladders/{self.name}"
        body = {"name": self.name, "players": self.names, "clock": {"move_ms": PATIENCE * 1000}}
        ok(self.owner.post(f"/v1/games/{GAME}/ladders", json=body | terms))
        for each in self.players:
            ok(each.put(f"{self.path}/entry", json={"concurrency": 2}))

    def get(self, route=""):
        return ok(self.owner.get(self.path + route))

    def disqualify(self, player):
        ok(self.owner.post(f"{self.path}/disqualify", json={"player": player}))

    def step(self, players=None):
        """Each resigns to any better seed."""
        for player in players or self.players:
            turns = ok(player.get(f"/v1/games/{GAME}/turns", params={"ladder": self.name}))
            for match in turns["turns"]:
                path = f"/v1/games/{GAME}/matches/{match['id']}"
                if player.name == max(match["players"], key=self.names.index):
                    ok(player.post(f"{path}/resign"))
                else:
                    move = {"turn": match["turn"], "move": match["legal_moves"][0]}
                    ok(player.post(f"{path}/moves", json=move))

    def play(self, until=None, players=None):
        until = until or (lambda: self.get()["status"] == "finished")
        eventually(lambda: self.step(players) or until())
        return self.get("/table")

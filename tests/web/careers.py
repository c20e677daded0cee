"""A ladder on which one player has entered a great many versions."""

from tests.api.ladders.bots import Ladder, fixed, perfect
from tests.servers import eventually

VERSIONS = [f"v1.0.0-nightly.{number}" for number in range(1, 61)]
NEWEST, BEFORE = VERSIONS[-1], VERSIONS[-2]


class Career:
    """Every version of `ada` beats all four `rivals`, but for the newest, which loses to all."""

    def __init__(self, server):
        self.ada = server.player("ada")
        self.rivals = [server.player("rival") for _ in range(4)]
        everyone = [self.ada, *self.rivals]
        self.names = [each.name for each in everyone]
        self.ladder = ladder = Ladder.open(self.ada, players=self.names)
        self.page = f"/games/nim/ladders/{ladder.name}"
        quotas = dict.fromkeys(VERSIONS, 2) | {BEFORE: 40, NEWEST: 40}
        for version, most in quotas.items():
            ladder.enter(self.ada, version=version, max_matches=most, concurrency=2)
        for rival in self.rivals:
            ladder.enter(rival, concurrency=4)

        def has_played_all():
            rows = ladder.get("/versions", player=self.ada.name)["items"]
            return all(row["matches"] == quotas[row["version"]] for row in rows)

        with ladder.playing(*((each, self._choose) for each in everyone)):
            eventually(has_played_all)
            for rival in self.rivals:
                rival.delete(f"{ladder.path}/entry", params={"version": "1"}).raise_for_status()
            eventually(lambda: not ladder.get()["running"])

    def _choose(self, match):
        seats = zip(match["players"], match["versions"], strict=True)
        order = [(version == NEWEST, self.names.index(player)) for player, version in seats]
        return (perfect if order[match["seat"]] == min(order) else fixed)(match)

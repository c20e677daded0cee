"""The contests that a sample holds half played: one of each shape and each kind of schedule."""

from tests.api.ladders.bots import Ladder
from tests.api.play import ok, url_of
from tests.compatibility.random_play import SLOW, play
from tests.hosting.runner.runners import HandRunner, hand_in
from tests.servers import eventually

BOT = "def play(match):\n    return match.legal_moves[0]\n"
BOOK = [[{"type": "mark", "square": 4}], [{"type": "mark", "square": 0}]]
CONTESTS = {
    "table": ("dots-and-boxes", 3, {"seats": 3, "options": {"rows": 2, "columns": 2}}, 9),
    "teams": ("celebrities", 4, {}, 12),
    "roles": ("hangman", 2, {}, 6),
    "solo": ("moo", 2, {}, 8),
    "book": ("tic-tac-toe", 2, {"openings": BOOK}, 8),
    "swiss": ("tic-tac-toe", 5, {"format": "swiss", "rounds": 3}, None),
    "all-play-all": ("tic-tac-toe", 4, {"format": "round-robin"}, None),
    "cup": ("tic-tac-toe", 4, {"format": "knockout"}, None),
}
"""By name: the game, the number of players, the terms and `max_matches`."""
ENDED_FIRST = 5
CLASS = "/v1/games/tic-tac-toe/ladders/class"


def ladder_of(owner, name):
    return Ladder(owner, name, f"/v1/games/{CONTESTS[name][0]}")


def begin_all(server, players):
    """Returns the paths at which the first player reads them."""
    paths = [path for name in CONTESTS for path in begin(name, players)]
    return paths + hold_a_class(server, *players[:4])


def begin(name, players):
    _, count, terms, most = CONTESTS[name]
    owner, entrants, ladder = players[0], players[:count], ladder_of(players[0], name)
    terms = terms | {"players": [each.name for each in entrants], "max_matches": most}
    ok(owner.post(f"{ladder.game}/ladders", json={"name": name, "clock": SLOW, **terms}), 201)
    for each in entrants:
        ladder.enter(each, version="v1", concurrency=1)
    for _ in range(ENDED_FIRST):
        url, seats = play_one(ladder, entrants, 30)
        if not ok(owner.get(url))["result"]:
            ok(seats[0].post(f"{url}/resign"))
    play_one(ladder, entrants, 1)
    routes = ["", "/standings", "/head-to-head", "/entries"]
    routes += ["/table", "/rounds"] if "format" in terms else []
    return [ladder.path + route for route in routes]


def play_one(ladder, entrants, most_moves):
    def running():
        for each in entrants:
            ladder.ask(each)
        return ladder.matches(status="playing")

    match, by_name = eventually(running)[-1], {each.name: each for each in entrants}
    url, seats = url_of(match), [by_name[name] for name in match["players"]]
    play(url, seats, most_moves)
    return url, seats


def hold_a_class(server, owner, pupil, cheat, caller):
    """Hidden, with a roster, two hosted bots and a disqualification. It has not begun."""
    ladder = Ladder(owner, "class", "/v1/games/tic-tac-toe")
    terms = {"name": "class", "clock": SLOW, "hidden": True, "one_entry": True}
    terms |= {"roster": ["Pupil 1", "Pupil 2", "Pupil 3", "Pupil 4"], "max_matches": 2}
    terms |= {"starts_at": "2999-01-01T09:00:00Z"}
    ok(owner.post(f"{ladder.game}/ladders", json=terms), 201)
    codes = [place["code"] for place in ladder.get("/roster")["places"]]
    runner = HandRunner(server)
    runner.claim(wait=0)
    for player, code in zip((pupil, cheat), codes, strict=False):
        assert hand_in(player, ladder, BOT, by=runner, code=code)["status"] == "entered"
    ok(owner.post(f"{ladder.path}/disqualify", json={"player": cheat.name}))
    ladder.enter(caller, code=codes[2])
    return [CLASS + route for route in ("", "/roster", "/standings", "/submissions")]

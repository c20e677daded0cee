"""Forfeits and notes, in the list of moves and in a look back."""

from tests.api.play import begin, id_of, ok

GHOST = "/v1/games/ghost"
NOTE = "private-evaluation"


def add(player, url, letter, **fields):
    body = {"turn": 0, "move": {"type": "add", "letter": letter}, **fields}
    return ok(player.post(f"{url}/moves", json=body))


def test_a_forfeit_is_listed_at_once_and_hides_no_turn_afterwards(server, ada, bob):
    cyd = server.player()
    url = begin(GHOST, ada, bob, cyd)
    ok(ada.post(f"{url}/resign?fault=true"))
    fault = {"seat": 0, "step": 0, "reason": "resigned", "fault": True}
    assert ok(server.public.get(f"{url}/moves")) == {"items": [], "next": None, "forfeits": [fault]}
    add(bob, url, "g")
    ok(cyd.post(f"{url}/resign"))
    assert len(ok(server.public.get(f"{url}/moves?cursor=1"))["forfeits"]) == 2

    def turn(**params):
        match = ok(server.public.get(url, params=params))
        return match["to_move"], match["turn"]

    assert turn(at=0) == turn(at=0, seat=0) == ([1], None)
    assert turn(at=0, seat=1) == ([1], 0)
    assert turn(at=0, seat=0, before_forfeit=True) == ([0], 0)
    assert turn(at=1, seat=2) == turn(at=1, seat=1, before_forfeit=True) == ([], None)
    assert turn(at=1, seat=2, before_forfeit=True) == ([2], 0)


def test_a_note_reaches_nobody_else_until_the_match_is_over(server, ada, bob):
    cyd = server.player()
    url = begin(GHOST, ada, bob, cyd)
    add(ada, url, "g", note=NOTE)
    ok(cyd.post(f"{url}/resign"))
    assert ok(ada.get(f"{url}/moves"))["items"][0]["note"] == NOTE
    tails = ("/moves", "/record", "/legal-moves", "?board=true", "?at=1&seat=0", "?reveal=true")
    paths = [url + tail for tail in tails] + [
        f"{GHOST}/turns",
        f"/games/ghost/matches/{id_of(url)}",
    ]
    paths += [f"{GHOST}/matches?player={ada.name}"]
    others = (bob, cyd, server.public)
    assert not [path for path in paths for other in others if NOTE in other.get(path).text]
    ok(bob.post(f"{url}/resign"))
    assert all(ok(other.get(f"{url}/moves"))["items"][0]["note"] == NOTE for other in others)

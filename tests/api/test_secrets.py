"""No route shows a secret before the end: not as itself, a count, a length or an order."""

import re
from itertools import pairwise

import pytest

from tests.api.play import BULLS, NIM, PITFALL, begin, guess, id_of, ok, refused, secret, send


def hide(red, green):
    return {"type": "hide", "red": red, "green": list(green)}


def step(piece, to):
    return {"type": "step", "piece": piece, "to": to}


# Seat 0's two possible secrets, then what follows. 5678 scores nothing against either code.
# In Pitfall, C stands on the hole at c2, and drops a marble in one match only.
TWINS = {
    BULLS: (
        [secret("1234"), secret("9021")],
        [(1, secret("8045")), (0, guess("0865")), (1, guess("5678")), (0, guess("7890"))],
    ),
    PITFALL: (
        [hide("C", "ABD"), hide("I", "FGH")],
        [
            (1, hide("A", "BCD")),
            (0, step("C", "c2")),
            (0, step("C", "c3")),
            (1, step("A", "a8")),
            (1, step("A", "a7")),
            (0, {"type": "call_game"}),
        ],
    ),
}


def everything_seen(viewer, game, url, names):
    """The text of each reply about a match, less what differs between any two matches."""
    replies = [
        viewer.get(url, params={"board": True}),
        viewer.get(url, params={"board": True, "picks": "a1"}),
        viewer.get(f"{url}/moves", params={"names": True}),
        viewer.get(f"{url}/moves", params={"seat": 0}),
        viewer.get(f"{url}/legal-moves", params={"limit": 10_000}),
        viewer.get(f"{url}/record"),
        viewer.get(url, params={"at": 1, "seat": 0}),
        viewer.get(url, params={"seat": 0}),
        viewer.get(url, params={"reveal": True}),
        viewer.get(f"{game}/matches", params={"player": names[0]}),
        viewer.get(f"{game}/turns"),
        viewer.post(f"{game}/turns", json={"cursor": "0"}),
        send(viewer, url, 0, TWINS[game][0][0] if viewer.name != names[1] else "nonsense"),
        send(viewer, url, 99, TWINS[game][0][0]),
    ]
    seen = []
    for reply in replies:
        text = re.sub(r'"(ms|left_ms|created_at)":("[^"]*"|\[[^]]*]|\d+)', "", reply.text)
        for place, word in enumerate([id_of(url), *names]):
            text = re.sub(rf"\b{word}\b", f"<{place}>", text)
        seen.append((reply.status_code, text))
    return seen


@pytest.mark.parametrize("game", TWINS)
def test_matches_that_differ_only_in_a_secret_look_the_same_to_everyone_else(server, game):
    hidden, moves = TWINS[game]
    stranger, stories = server.player(), []
    for first in hidden:
        players = server.player("keeper"), server.player("seeker")
        url, story = begin(game, *players), []
        for seat, move in [(0, first), *moves]:
            ok(send(players[seat], url, ok(players[seat].get(url))["turn"], move))
            for viewer in (players[1], stranger, server.public):
                story += everything_seen(viewer, game, url, [each.name for each in players])
        own = everything_seen(players[0], game, url, [each.name for each in players])
        stories.append((story, own))
    assert stories[0][0] == stories[1][0]
    assert stories[0][1] != stories[1][1], "the keeper sees the secret, so the comparison can fail"


def test_a_secret_is_in_no_reply_and_no_log_before_the_end(server, ada, bob):
    url = begin(BULLS, ada, bob, options={"digits": 6})
    ok(send(ada, url, 0, secret("918273")))
    ok(send(bob, url, 0, secret("012345")))
    for viewer in (bob, server.public):
        assert "918273" not in str(everything_seen(viewer, BULLS, url, [ada.name, bob.name]))
    assert "918273" not in server.log
    for path in ("/record", "?at=1", "?seat=0", "?reveal=true"):
        refused(ada.get(url + path), 409, "match_not_over")


def test_the_list_of_moves_hides_only_what_the_game_calls_secret(server, ada, bob):
    url = begin(BULLS, ada, bob)
    for player, turn, move in [
        (ada, 0, secret("1234")),
        (bob, 0, secret("8045")),
        (ada, 1, guess("0865")),
    ]:
        ok(send(player, url, turn, move))
    shown = [each["move"] for each in ok(bob.get(f"{url}/moves"))["items"]]
    assert shown == [None, secret("8045"), guess("0865")]


def test_the_seed_is_random_and_hidden_until_the_end(ada, bob):
    seeds = []
    for _ in range(8):
        url = begin(NIM, ada, bob)
        before = ada.get(url).text + ada.get(f"{NIM}/turns").text
        ok(ada.post(f"{url}/resign"))
        seeds.append(ok(ada.get(f"{url}/record"))["seed"])
        assert len(seeds[-1]) == 32
        assert seeds[-1] not in before
    # Seeds that came from the time or the id would share most of their bits.
    for one, other in pairwise(seeds):
        assert (int(one, 16) ^ int(other, 16)).bit_count() > 24

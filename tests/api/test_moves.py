import pytest

from tests.api.play import (
    BULLS,
    NIM,
    PITFALL,
    WAIT,
    begin,
    guess,
    guessing,
    is_held,
    meanwhile,
    ok,
    refused,
    secret,
    send,
    soon,
    take,
)


def test_secret_8045_against_guess_0865_is_one_bull_and_two_cows(ada, bob):
    url = guessing(ada, bob)
    ok(send(ada, url, 1, guess("0865")))
    match = ok(bob.get(url))
    assert match["view"] == {
        "phase": "guessing",
        "secrets": [None, "8045"],
        "guesses": [[{"code": "0865", "bulls": 1, "cows": 2}], []],
    }
    assert (match["step"], match["to_move"], match["turn"]) == (3, [1], 1)


def test_a_refused_move_names_its_rule_and_the_seat_may_try_again(ada, bob):
    url = begin(BULLS, ada, bob)
    assert "repeats the digit 4" in refused(send(ada, url, 0, secret("4724")), 422, "illegal_move")
    assert ok(send(ada, url, 0, secret("4729")))["step"] == 1


def test_a_repeated_move_is_applied_once_even_after_the_end(ada, bob):
    url = guessing(ada, bob)
    copies = [meanwhile(send, ada, url, 1, guess("8045")) for _ in range(5)]
    assert {ok(copy.result())["step"] for copy in copies} == {3}
    ok(send(bob, url, 1, guess("5678")))
    for turn, move in enumerate([secret("1234"), guess("8045")]):
        again = ok(send(ada, url, turn, move))
        assert (again["step"], again["result"]["payoffs"]) == (4, [1, -1])


def test_moves_are_compared_in_their_normal_form(ada, bob):
    url = begin(PITFALL, ada, bob)
    ok(send(ada, url, 0, {"type": "hide", "red": "F", "green": ["A", "C", "E"]}))
    assert (
        ok(send(ada, url, 0, {"green": ["e", "a", "c"], "red": "f", "type": "hide"}))["step"] == 1
    )
    other = send(ada, url, 0, {"type": "hide", "red": "G", "green": ["A", "C", "E"]})
    assert "your next turn is 1" in refused(other, 409, "turn_already_played")


def test_simultaneous_moves_both_count(ada, bob):
    for _ in range(10):
        url = begin(BULLS, ada, bob)
        for sent in [meanwhile(send, each, url, 0, secret("1234")) for each in (ada, bob)]:
            ok(sent.result())
        assert ok(ada.get(url))["view"]["phase"] == "guessing"


def test_a_move_is_judged_in_the_stated_order(server, ada, bob):
    url, stranger, illegal = begin(NIM, ada, bob), server.player(), take(9)
    refused(send(server.public, url, 0, "nonsense"), 401, "unauthorized")
    refused(send(stranger, url, 0, "nonsense"), 400, "invalid_request")
    refused(send(stranger, url, 0, illegal), 403, "not_a_player")
    assert ada.name in refused(send(bob, url, 0, illegal), 409, "not_your_turn")
    assert "Your turn is 0" in refused(send(ada, url, 1, illegal), 409, "not_your_turn")
    ok(send(ada, url, 0, take(1)))
    ok(bob.post(f"{url}/resign"))
    refused(send(ada, url, 0, illegal), 409, "turn_already_played")
    refused(send(ada, url, 1, illegal), 409, "match_over")


def test_a_move_with_a_step_is_refused_if_anyone_has_moved_since(ada, bob):
    url = begin(BULLS, ada, bob)
    ok(send(bob, url, 0, secret("8045")))
    body = {"turn": 0, "move": secret("1234")}
    refused(ada.post(f"{url}/moves", json=body | {"step": 0}), 409, "stale_step")
    for _ in range(2):
        assert ok(ada.post(f"{url}/moves", json=body | {"step": 1}))["step"] == 2


def test_a_move_that_waits_returns_at_the_callers_next_turn_or_the_end(ada, bob):
    url = begin(NIM, ada, bob)
    first = meanwhile(send, ada, url, 0, take(1), **WAIT)
    ok(bob.get(url, params=WAIT))
    assert is_held(first)
    second = meanwhile(send, bob, url, 0, take(2), **WAIT)
    assert soon(first)["view"]["left"] == 18
    ok(ada.post(f"{url}/resign"))
    assert soon(second)["status"] == "finished"


def test_a_spectator_waits_for_the_next_step(server, ada, bob):
    url = begin(NIM, ada, bob)
    watching = meanwhile(server.public.get, url, params=WAIT | {"after": 0})
    assert is_held(watching)
    ok(send(ada, url, 0, take(1)))
    match = soon(watching)
    assert (match["step"], match["seat"], match["turn"], match["legal_moves"]) == (
        1,
        None,
        None,
        [],
    )


def test_a_wait_with_no_news_is_200(ada, bob):
    assert ok(bob.get(begin(NIM, ada, bob), params={"wait": 0.1}))["turn"] is None


def test_the_server_enforces_the_clock_unasked_and_a_late_move_is_told_so(ada, bob):
    url = guessing(ada, bob, clock={"move_ms": 1000, "bank_ms": 2000})
    match = ok(bob.get(url, params=WAIT))
    forfeits = [{"seat": 0, "step": 2, "reason": "timeout"}]
    assert match["result"] == {"reason": "timeout", "payoffs": [-1, 1], "forfeits": forfeits}
    assert match["clock"]["left_ms"][0] == 0
    assert "ran out of time" in refused(send(ada, url, 1, guess("8045")), 409, "match_over")
    ok(send(ada, url, 0, secret("1234")))


def test_a_seat_that_never_moves_is_a_no_show(ada, bob):
    match = ok(bob.get(begin(NIM, ada, bob, clock={"move_ms": 50}), params=WAIT))
    assert (match["status"], match["result"]["reason"]) == ("aborted", "no_show")


@pytest.mark.parametrize(
    ("game", "params", "listed", "count"),
    [(BULLS, {}, None, 5040), (PITFALL, {}, 504, 504), (PITFALL, {"legal": "False"}, None, None)],
)
def test_legal_moves_are_complete_or_null(ada, bob, game, params, listed, count):
    match = ok(ada.get(begin(game, ada, bob), params=params))
    assert (match["legal_moves"] and len(match["legal_moves"]), match["legal_count"]) == (
        listed,
        count,
    )


def test_a_long_list_of_legal_moves_is_paged_jumped_into_and_sampled(ada, bob):
    url = guessing(ada, bob) + "/legal-moves"
    everything = ok(ada.get(url, params={"limit": 10_000}))
    assert len({move["code"] for move in everything["items"]}) == everything["count"] == 5040
    page = ok(ada.get(url, params={"offset": 5035, "limit": 3}))
    rest = ok(ada.get(url, params={"cursor": page["next"]}))
    assert (page["items"] + rest["items"], rest["next"]) == (everything["items"][5035:], None)
    drawn = ok(ada.get(url, params={"sample": 20}))["items"]
    assert len({move["code"] for move in drawn if move in everything["items"]}) == 20
    assert drawn != everything["items"][:20]
    assert ok(bob.get(url)) == {"items": [], "next": None, "count": 0}


@pytest.mark.parametrize("size", [1, 17, 10_000])
def test_a_sample_of_moves_that_cannot_be_listed_is_whole_and_the_match_goes_on(ada, bob, size):
    url = begin("/v1/games/battleship", ada, bob)
    drawn = ok(ada.get(f"{url}/legal-moves", params={"sample": size}))
    assert (len(drawn["items"]), drawn["count"]) == (size, None)
    assert ok(send(ada, url, 0, drawn["items"][-1]))["status"] == "playing"


def test_a_step_of_many_digits_is_still_a_number(ada, bob):
    assert ok(ada.get(begin(NIM, ada, bob), params={"after": 10**40}))["step"] == 0

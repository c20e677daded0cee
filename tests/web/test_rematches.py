"""Play again."""

from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.web.visitors import button, expect_news, start


def ended(game, *players, **terms):
    path = start(game, *players, **terms)
    for player in players[:-1]:
        player.post(f"/v1{path}/resign").raise_for_status()
    return path


def test_the_opponent_is_told_and_accepts(visit, server, ada, bob):
    path = ended("tic-tac-toe", ada, bob)
    hers, his = visit(server, path, ada), visit(server, path, bob)
    button(hers, "Play again").click()
    expect_news(hers, f"Waiting for {bob.name}.")
    expect(his.locator("#offer")).to_have_text(f"{ada.name} wants to play again.")
    assert his.title().startswith("Play again?")

    button(his, "Play again").click()
    expect_news(his, "Your move.")
    expect_news(hers, f"{bob.name} to move.")
    assert hers.url == his.url


def test_an_offer_that_is_called_off_goes_and_another_can_be_made(visit, server, ada, bob):
    path = ended("tic-tac-toe", ada, bob)
    hers, his = visit(server, path, ada), visit(server, path, bob)
    button(hers, "Play again").click()
    expect(his.locator("#offer")).not_to_be_empty()
    button(hers, "Call it off").click()
    expect(his.locator("#offer")).to_be_empty()

    button(his, "Play again").click()
    expect(hers.locator("#offer")).to_have_text(f"{bob.name} wants to play again.")
    button(hers, "Play again").click()
    expect_news(his, "Your move.")


def test_presses_at_once_make_one_match_on_the_same_terms(server, ada, bob):
    players = [ada, bob, server.player("cy")]
    path = ended("ghost", *players, options={"lives": 2}, clock={"move_ms": 500_000})
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda each: each.post(f"{path}/rematch").json(), players * 2))
    again, _ = ada.get("/v1/games/ghost/matches", params={"player": ada.name}).json()["items"]
    assert {reply["id"] for reply in replies} == {again["id"]}
    assert again["players"] == [each.name for each in (*players[1:], ada)]
    terms = again["status"], again["options"], again["clock"]["move_ms"]
    assert terms == ("playing", {"lives": 2}, 500_000)


def test_only_a_player_of_an_ended_match_may_ask(server, ada, bob):
    assert ada.post(f"{start('nim', ada, bob)}/rematch").json()["code"] == "match_not_over"
    refused = server.player("cy").post(f"{ended('nim', ada, bob)}/rematch")
    assert refused.json()["code"] == "not_a_player"

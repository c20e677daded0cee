import re

import pytest
from playwright.sync_api import expect

from tests.api.ladders.bots import Ladder
from tests.servers import eventually
from tests.web.odd_games import MARKUP
from tests.web.visitors import button, expect_news, member, send, square, start


def secrets(page):
    return page.locator("#board table").first.locator("td")


def test_a_spectators_page_moves_and_holds_no_secret_until_the_end(visit, server, ada, bob):
    path = start("bulls-and-cows", ada, bob, options={"digits": 6})
    send(ada, path, type="secret", code="908172")
    page = visit(server, path)
    expect_news(page, f"{bob.name} to move.")
    running, stopped = page.get_by_role("timer").nth(1), page.get_by_role("timer").nth(0)
    expect(running).not_to_have_text(running.inner_text())
    expect(stopped).to_have_text("10:00")

    send(bob, path, type="secret", code="354609")
    send(ada, path, type="guess", code="354690")
    row = page.get_by_role("table", name=f"{ada.name}'s guesses").locator("td")
    expect(row).to_have_text(["1", "354690", "4", "2"])
    said = [f"{ada.name}: a secret move", f"{bob.name}: a secret move", f"{ada.name}: guess 354690"]
    expect(page.locator("#moves .said")).to_have_text(said)
    expect(page.locator("#last-move")).to_contain_text(said[-1])
    assert not re.search("908172|354609", page.content())
    assert not page.locator("#board input, #actions button").count()

    bob.post(f"/v1{path}/resign").raise_for_status()
    expect_news(page, f"{ada.name} won. {bob.name} resigned.")
    expect(secrets(page)).to_have_text(["908172", "354609"])


def test_a_replay_steps_by_key_slider_and_link_as_either_seat_saw_it(visit, server, ada, bob):
    path = start("bulls-and-cows", ada, bob)
    send(ada, path, type="secret", code="4729")
    send(bob, path, type="secret", code="8045")
    for player, code in [(ada, "1234"), (bob, "5678"), (ada, "8045"), (bob, "0123")]:
        send(player, path, type="guess", code=code)
    page = visit(server, path)
    guesses = page.locator("#board table:has(caption) td:nth-child(2)")
    expect(guesses).to_have_text(["1234", "8045", "5678", "0123"])

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(guesses).to_have_text(["1234", "5678"])
    expect(page.locator("#moves [aria-current]")).to_contain_text("guess 5678")
    page.get_by_role("slider").fill("3")
    expect(guesses).to_have_text(["1234"])
    expect(secrets(page)).to_have_text(["4729", "8045"])

    page.get_by_label("Point of view").select_option(f"As {bob.name} saw it")
    expect(secrets(page)).to_have_text(["8045", "Hidden"])
    page.get_by_role("link", name="guess 5678").click()
    expect(page).to_have_url(f"{path}?at=4&seat=1")

    page.reload()
    expect(secrets(page)).to_have_text(["8045", "Hidden"])
    expect(guesses).to_have_text(["5678", "1234"])
    button(page, "Play").click()
    expect(page.get_by_text("Step 6 of 6")).to_be_visible()


def test_a_move_made_while_the_server_is_down_is_played_when_it_is_back(visit, closed_server):
    ada, bob = member(closed_server, "ada"), member(closed_server, "bob")
    path = start("tic-tac-toe", ada, bob)
    page = visit(closed_server, path, ada, excused="net::ERR|503")
    expect_news(page, "Your move.")
    expect(page.get_by_text("No moves yet.")).to_be_visible()

    closed_server.stop()
    try:
        square(page, "b2").click()
        expect(page.locator("#connection")).to_contain_text("out of reach")
        expect(page.locator(".pending")).to_have_text("Sending your move…")
        expect(page.locator(".cell.held")).to_have_accessible_name("b2, empty")
    finally:
        closed_server.start()
    expect(square(page, "b2, X")).to_be_visible()
    send(bob, path, type="mark", square=0)
    expect(square(page, "a3, O")).to_be_visible()
    expect(page.locator("#connection")).to_be_empty()
    expect(page.locator("#moves li")).to_have_count(2)
    expect(page.locator(".pending")).to_be_empty()


@pytest.mark.parametrize("status", [500, 408])
def test_a_poll_that_fails_is_tried_again(visit, server, ada, bob, status):
    path = start("tic-tac-toe", ada, bob)
    page = visit(server, "/", excused=f"500|{status}")
    page.route("**/scene?*", lambda route: route.fulfill(status=status), times=1)
    page.route("**/moves?*", lambda route: route.fulfill(status=500), times=1)
    with page.expect_response(lambda reply: reply.status == status):
        page.goto(path)
    send(ada, path, type="mark", square=4)
    expect(square(page, "b2, X")).to_be_visible()
    expect(page.locator("#moves li")).to_have_count(1)
    expect(page.locator("#trouble")).to_be_empty()


def test_forfeits_show_among_the_moves_and_notes_as_text_once_it_is_over(visit, server, ada, bob):
    cyd = server.player("cyd")
    path = start("ghost", ada, bob, cyd)
    ada.post(f"/v1{path}/resign?fault=true").raise_for_status()
    body = {"turn": 0, "move": {"type": "add", "letter": "g"}, "note": MARKUP}
    bob.post(f"/v1{path}/moves", json=body).raise_for_status()
    page = visit(server, path)
    said = [f"{ada.name} resigned after a bot\u2019s fault", f"{bob.name}: G"]
    expect(page.locator("#moves .said")).to_have_text(said)
    assert "onerror" not in page.content()

    cyd.post(f"/v1{path}/resign").raise_for_status()
    expect(page.locator("#moves .said")).to_have_text([*said, f"{cyd.name} resigned"])
    expect(page.locator("#moves .noted")).to_have_text(f"Note: {MARKUP}")
    button(page, "First step").click()
    expect(page.locator("#board").get_by_role("cell", name="out", exact=True)).to_have_count(1)


def test_a_solo_resignation_is_a_loss(visit, closed_server):
    ada = member(closed_server, "ada")
    path = start("menu", ada)
    ada.post(f"/v1{path}/resign").raise_for_status()
    page = visit(closed_server, path, ada)
    expect_news(page, "You lost. You resigned.")
    expect(page.locator("#seats small")).to_have_text("Seat 0 · you · resigned")


def test_an_opening_is_marked_and_an_abort_is_explained(visit, server, ada, bob):
    book = [[{"type": "take", "count": 1}, {"type": "take", "count": 2}]]
    ladder = Ladder.open(ada, size=9, openings=book, players=[ada.name, bob.name], max_matches=2)
    for player in (ada, bob):
        ladder.enter(player, version="v1")
        ladder.ask(player)
    match, *_ = eventually(ladder.matches)
    page = visit(server, f"/games/nim/matches/{match['id']}")
    expect(page.locator("#moves small")).to_have_text(["opening", "opening"])
    ada.post(f"{ladder.path}/abort").raise_for_status()
    expect(page.locator("#news")).to_contain_text("Aborted by its contest")


def test_a_move_that_a_proxy_fails_at_is_pending_until_it_gets_through(visit, server, ada, bob):
    page = visit(server, start("tic-tac-toe", ada, bob), ada, excused="500")
    expect_news(page, "Your move.")
    page.route("**/moves?legal=false", lambda route: route.fulfill(status=500, body="Oops"))
    square(page, "b2").click()
    expect(page.locator(".pending")).to_have_text("Sending your move…")
    page.unroute("**/moves?legal=false")
    expect(square(page, "b2, X")).to_be_visible()
    expect(page.locator("#refusal")).to_be_empty()


def test_a_step_of_a_replay_is_copied_as_a_link(visit, server, ada, bob):
    path = start("tic-tac-toe", ada, bob)
    send(ada, path, type="mark", square=4)
    send(bob, path, type="mark", square=0)
    ada.post(f"/v1{path}/resign").raise_for_status()
    page = visit(server, path, permissions=["clipboard-read", "clipboard-write"])
    button(page, "Previous step").click()
    button(page, "Copy a link to this step").click()
    link = f"{server.url}{path}?at=1"
    eventually(lambda: page.evaluate("navigator.clipboard.readText()") == link)
    # With no secrets, every seat saw the same.
    expect(page.get_by_label("Point of view")).to_have_count(0)

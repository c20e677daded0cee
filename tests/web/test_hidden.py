from playwright.sync_api import expect

from tests.api.ladders.bots import Ladder, erratic
from tests.web.visitors import button

CODE = "open-sesame"


def test_a_hidden_ladder_and_its_matches_are_shown_to_members_alone(visit, server, ada, bob):
    ladder = Ladder.open(server.player("owner"), hidden=True, code=CODE, max_matches=2)
    ladder.play_out((ada, erratic), (bob, erratic), code=CODE)
    path = f"/games/nim/ladders/{ladder.name}"

    page = visit(server, path, excused="404")
    button(page, "Sign in").click()
    page.get_by_text("I already have a token").click()
    page.get_by_label("Token").fill(ada.token)
    button(page, "Use this token").click()
    expect(page.locator("#standings")).to_contain_text(bob.name)
    assert page.url == server.url + path
    page.goto(f"/games/nim/matches/{ladder.matches()[0]['id']}")
    expect(page.locator("#replay")).to_be_visible()

    page = visit(server, path, server.player("late"), excused="404")
    page.get_by_label("Your code").fill("wrong")
    button(page, "Join").click()
    expect(page.locator("#join .problem")).to_contain_text("that takes this code")
    page.get_by_label("Your code").fill(CODE)
    button(page, "Join").click()
    expect(page.locator("#standings")).to_contain_text(bob.name)

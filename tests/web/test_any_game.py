"""A new game needs no web code."""

from playwright.sync_api import expect

from tests.web.odd_games import MARKUP
from tests.web.visitors import button, expect_news, is_my_turn, member, record_of, start


def test_a_game_with_no_board_shows_its_view_and_its_legal_moves(visit, server, ada):
    page = visit(server, start("nim", ada, "house-random", options={"size": 2}), ada)
    expect(page.locator(".view")).to_have_text("Left2Seat0")
    expect(page.locator(".move-form .buttons button")).to_have_text(["take 1", "take 2"])
    button(page, "take 2").click()
    expect_news(page, "You won.")


def test_a_move_that_cannot_be_listed_is_made_on_a_form_from_its_schema(visit, closed_server):
    page = visit(closed_server, "/games/menu", member(closed_server, "ada"), excused="422")
    button(page, "Play").click()
    page.get_by_label("Dish").select_option("pie")
    page.get_by_label("Hot").check()
    button(page, "Play").click()
    expect(page.locator("#refusal")).to_have_text("Order at least one size.")

    page.get_by_label("Sizes").fill("3, 12")
    page.get_by_label("Note").select_option("String")
    page.get_by_label("Value").fill(MARKUP)
    button(page, "Play").click()
    expect(page.locator(".view")).to_contain_text(MARKUP)
    expect(page.locator("#moves")).to_contain_text(MARKUP)

    assert is_my_turn(page)
    page.locator("#board select").first.select_option("Leave")
    button(page, "Play").click()
    expect_news(page, "Finished with a score of 2.")
    order = {"type": "order", "dish": "pie", "sizes": [3, 12], "note": MARKUP, "hot": True}
    moves = [each["move"] for each in record_of(closed_server, page)["moves"]]
    assert moves == [order, {"type": "leave"}]


def test_lines_are_drawn_by_mouse_or_key_and_a_plugins_text_stays_text(visit, closed_server):
    ada, bob = member(closed_server, "ada"), member(closed_server, "bob")
    path = start("triangle", ada, bob)
    page = visit(closed_server, path, ada)
    page.get_by_role("button", name="line from 4, 0 to 0, 0").click()
    expect(page.get_by_role("img", name=f"line from 4, 0 to 0, 0, {ada.name}")).to_be_visible()
    bob.post(f"/v1{path}/moves", json={"turn": 0, "move": 2}).raise_for_status()
    page.get_by_role("button", name="line from 0, 0 to 2, 3").press("Enter")
    expect_news(page, "You won.")
    expect(page.locator("#board").get_by_text(MARKUP, exact=True)).to_have_count(4)

    for address in (path, "/", "/games/triangle", "/docs?game=triangle", "/games/triangle/matches"):
        page.goto(address)
        expect(page.locator("main")).to_contain_text(f"Triangle {MARKUP}")
        expect(page.locator("#who")).to_have_text(ada.name)
        assert not page.locator('main :is(img, script, [href^="javascript"])').count()

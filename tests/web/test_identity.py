from types import SimpleNamespace

from playwright.sync_api import expect

from tests.servers import unique
from tests.web.visitors import KEY, PHONE, button, expect_news, member, square, start


def test_a_friend_joins_by_link_with_the_registration_key(visit, closed_server):
    ada = member(closed_server, "ada")
    host = visit(closed_server, "/games/tic-tac-toe", ada)
    button(host, "Play").click()
    link = host.get_by_role("group", name="Invitation link").locator("code").inner_text()

    friend, name = visit(closed_server, link, excused="403|409"), unique("Zoe-")
    button(friend, "Take the seat").click()
    problem = friend.locator("#by-name").get_by_role("alert")
    for typed, key, refusal in [(name, "a guess", "key"), (ada.name, KEY, "is taken")]:
        friend.get_by_label("Your name").fill(typed)
        friend.get_by_label("Registration key").fill(key)
        button(friend, "Continue").click()
        expect(problem).to_contain_text(refusal)
    expect(problem).to_contain_text("If it is yours, give its token")
    expect(friend.get_by_label("Token", exact=True)).to_be_visible()
    friend.get_by_label("Your name").fill(name.replace("Zoe-", " Zoë "))
    friend.keyboard.press("Enter")

    expect(host.locator("#seats .name")).to_have_text([ada.name, name])
    square(host, "a3").click()
    expect_news(friend, "Your move.")
    friend.goto("/")
    expect(friend.get_by_role("region", name="Your matches")).to_contain_text("Your move")


def test_a_stale_token_leaves_a_spectator_who_can_come_back_with_a_good_one(visit, server, ada):
    path = start("tic-tac-toe", ada, None)
    stale = SimpleNamespace(name=ada.name, token="pp_" + "x" * 32)
    page = visit(server, path, stale, excused="401")
    expect(page.get_by_role("heading", name=f"Play with {ada.name}?")).to_be_visible()

    button(page, "Pick a name").click()
    page.get_by_text("I already have a token").click()
    page.get_by_label("Token").fill(f" Bearer {ada.token} ")
    button(page, "Use this token").click()
    button(page, "Call it off").click()
    expect_news(page, "Called off.")

    page.locator("#who a").click()
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Forget me in this browser").click()
    expect(button(page, "Pick a name")).to_be_visible()
    assert ada.token not in page.evaluate("JSON.stringify(localStorage)")


def test_the_token_is_where_signing_in_says_that_it_is(visit, server, ada, bob):
    page = visit(server, "/", ada, **PHONE)
    page.locator("#who a").tap()
    expect(page.get_by_role("link", name="Your token")).to_be_in_viewport()
    page.get_by_role("link", name="Your token").tap()
    expect(page.get_by_role("group", name="Your token")).to_be_in_viewport()
    page.goto(f"/players/{bob.name}")
    expect(page.locator("#about")).not_to_be_empty()
    expect(page.get_by_role("link", name="Your token")).to_have_count(0)

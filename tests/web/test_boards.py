"""What boards can draw and take, on a phone and by keyboard."""

import re

from playwright.sync_api import expect

from tests.web.visitors import (
    PHONE,
    button,
    expect_news,
    expect_to_fit,
    is_my_turn,
    member,
    record_of,
    send,
    square,
    start,
)

SHORT_PHONE = PHONE | {"viewport": {"width": 360, "height": 600}}


def moves_of(server, page):
    return [each["move"] for each in record_of(server, page)["moves"]]


def test_a_move_is_built_by_clicks_with_a_preview_and_undone(visit, closed_server):
    ada = member(closed_server, "ada")
    page = visit(closed_server, start("word", ada), ada)

    def expect_spelt(letters):
        expect(page.locator(".words")).to_have_text(f"{ada.name} spells {letters}…")

    for letters in ("B", "BA", "BAD"):
        square(page, letters[-1]).click()
        expect_spelt(letters)
    button(page, "Start again").click()
    expect_spelt("")
    square(page, "F").focus()
    page.keyboard.type("fad")
    expect_spelt("FAD")
    page.keyboard.press("Escape")
    expect_spelt("FA")
    button(page, "Undo").click()
    expect_spelt("F")
    page.keyboard.type("ee")
    button(page, "Send").click()
    expect_news(page, "Finished with a score of 1.")
    assert moves_of(closed_server, page) == ["FEE"]


def test_a_sealed_bid_is_named_once_revealed_live_and_in_a_replay(visit, closed_server):
    ada, bob = member(closed_server, "ada"), member(closed_server, "bob")
    path = start("sealed-bids", ada, bob)
    page, said = visit(closed_server, path, ada), "#moves .said > span:last-child"
    bob.post(f"/v1{path}/moves", json={"turn": 0, "move": 3}).raise_for_status()
    expect(page.locator(said)).to_have_text(["a secret move"])
    button(page, "Bid 1").click()
    expect(page.locator(said)).to_have_text(["3 for lot 1", "1 for lot 1"])

    bob.post(f"/v1{path}/resign").raise_for_status()
    page.get_by_label("Point of view").select_option(f"As {ada.name} saw it")
    button(page, "Previous step").click()
    expect(page.locator(said)).to_have_text(["a secret move", "1 for lot 1"])
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, "Copy a link to this step").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").endswith(f"{path}?at=1&seat=0")
    button(page, "Next step").click()
    expect(page.locator(said)).to_have_text(["3 for lot 1", "1 for lot 1"])


def test_shapes_have_labels_and_one_tab_stop_and_a_field_sends_a_number(visit, closed_server):
    ada = member(closed_server, "ada")
    page = visit(closed_server, start("sampler", ada), ada)
    expect(page.get_by_role("img", name=f"arch, {ada.name}")).to_be_visible()
    assert page.locator(".monospaced").inner_text() == " o\n/|\\"
    left, right = (
        page.get_by_role("grid", name=name).bounding_box() for name in ("Ours", "Theirs")
    )
    assert left["y"] == right["y"]
    assert page.locator(".dot.open .ring").count() == page.locator(".dot .stone").count() == 1

    page.get_by_label("Any number").fill("many")
    page.keyboard.press("Enter")
    expect(page.locator("#refusal")).to_have_text("That takes a number.")
    page.get_by_label("Any number").fill(" -12")
    page.keyboard.press("Enter")
    expect(page.locator("#moves .said")).to_have_count(1)
    assert is_my_turn(page)
    page.locator('.drawing [tabindex="0"]').focus()
    for key, name in (("Left", "west"), ("Down", "spot"), ("Left", "east")):
        page.keyboard.press(f"Arrow{key}")
        expect(button(page, name)).to_be_focused()
    page.keyboard.press("Enter")
    expect_news(page, "Finished with a score of 1.")
    assert moves_of(closed_server, page) == [-12, 2]


def test_a_small_square_takes_two_taps_and_a_large_one_takes_one(visit, server, ada, bob):
    path = start("gomoku", ada, bob)
    page = visit(server, path, ada, **PHONE)
    assert is_my_turn(page)
    square(page, "row 7, column 6").tap()
    square(page, "row 7, column 7").tap()
    button(page, "Play row 7, column 7").tap()
    send(bob, path, type="place", row=0, column=0)
    expect(square(page, "row 0, column 0, O")).to_be_visible()
    for _ in range(2):
        square(page, "row 8, column 8").tap()
    names = [re.compile(f": row {n}, column {n}$") for n in (7, 0, 8)]
    expect(page.locator("#moves .said")).to_have_text(names)

    page.goto(start("tic-tac-toe", ada, bob))
    assert is_my_turn(page)
    square(page, "b2").tap()
    expect(page.locator("#moves .said")).to_have_text(f"{ada.name}: b2")


def test_controls_are_in_view_on_a_phone_and_a_chosen_piece_is_put_back(visit, server, ada, bob):
    path = start("pitfall", ada, bob)
    page = visit(server, path, ada, **SHORT_PHONE)
    expect(button(page, "Hide")).to_be_in_viewport(ratio=1)
    expect(page.locator(".grid")).to_be_in_viewport(ratio=0.99)
    for name in ("b1", "a1", "b1", "c1", "d1", "b1"):
        square(page, name).tap()
    expect(page.locator("#typed")).to_have_value("ACDB")
    button(page, "Hide").tap()
    send(bob, path, type="hide", red="A", green=["B", "C", "D"])
    for to in ("a2", "a3"):
        send(ada, path, type="step", piece="A", to=to)
    expect(page.get_by_text(f"{bob.name} has 2 moves left.")).to_be_visible()
    page.evaluate("scrollTo(0, 0)")
    send(bob, path, type="call_game")
    expect(button(page, "Challenge")).to_be_in_viewport(ratio=1)

    path = start("mastermind", ada, bob)
    for kind in ("secret", *["guess"] * 6):
        for player in (ada, bob):
            send(player, path, type=kind, code="RRRR" if kind == "guess" else "GGGG")
    page.goto(path)
    expect(button(page, "Guess")).to_be_in_viewport(ratio=1)
    expect_to_fit(page)
    bob.post(f"/v1{path}/resign").raise_for_status()
    expect(button(page, "Play again")).to_be_in_viewport(ratio=1)


def test_a_board_opens_with_visible_focus_and_ends_a_tab_from_play_again(visit, server, ada, bob):
    path = start("tic-tac-toe", ada, bob)
    page = visit(server, path, ada)
    expect(page.locator(".cell:focus-visible")).to_have_accessible_name("b2, empty")
    page.keyboard.press("Enter")
    send(bob, path, type="mark", square=0)
    bob.post(f"/v1{path}/resign").raise_for_status()
    expect_news(page, re.compile("You won"))
    page.keyboard.press("Tab")
    expect(button(page, "Play again")).to_be_focused()


def test_the_home_page_makes_one_request_however_many_games_there_are(visit, server, ada, bob):
    start("ghost", ada, bob)
    page = visit(server, "/", ada)
    expect(page.locator("#your-matches")).to_contain_text("Your move")
    fetched = page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    assert [url for url in fetched if "/static/" not in url] == [f"{server.url}/overview"]


def test_small_cells_can_be_enlarged_on_a_phone(visit, server, ada, bob):
    page = visit(server, start("hex", ada, bob), ada, **PHONE)
    button(page, "Enlarge").tap()
    assert button(page, "f6").bounding_box()["width"] > 35
    expect(button(page, "f6")).to_be_in_viewport(ratio=0.99)
    expect_to_fit(page)
    button(page, "k11").tap()
    button(page, "Play k11").tap()
    expect(page.locator("#moves .said")).to_have_text(f"{ada.name}: k11")
    button(page, "Show the whole board").tap()
    expect(page.locator(".drawing")).to_be_in_viewport(ratio=0.99)


def test_the_button_that_confirms_a_tap_keeps_clear_of_the_square(visit, server, ada, bob):
    page = visit(server, start("gomoku", ada, bob), ada, **SHORT_PHONE)
    assert is_my_turn(page)
    corner = square(page, "row 14, column 7")
    corner.evaluate("(each) => each.scrollIntoView({block: 'end'})")
    corner.tap()
    confirm, aimed = button(page, "Play row 14, column 7").bounding_box(), corner.bounding_box()
    assert confirm["y"] + confirm["height"] + 40 <= aimed["y"]


def test_whose_move_it_is_and_the_clock_stay_in_view_over_a_long_board(visit, server, ada, bob):
    path = start("mastermind", ada, bob)
    for kind in ("secret", *["guess"] * 6):
        for player in (ada, bob):
            send(player, path, type=kind, code="RRRR" if kind == "guess" else "GGGG")
    page = visit(server, path, ada, **SHORT_PHONE)
    ribbon = page.locator("#ribbon")
    expect(ribbon).to_be_in_viewport()
    expect(ribbon).to_have_text(re.compile(r"Your move\.\d+:\d\d"))
    send(ada, path, type="guess", code="RRRR")
    expect(ribbon).to_contain_text(f"{bob.name} to move.")
    page.evaluate("scrollTo(0, 0)")
    expect(ribbon).to_be_hidden()


def test_a_score_under_a_board_is_brought_into_view_with_it(visit, server, ada, bob):
    phone = PHONE | {"viewport": {"width": 375, "height": 667}}
    page = visit(server, start("dots-and-boxes", ada, bob), ada, **phone)
    for part in (".drawing", ".sheet"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_missing_letter_is_read_out_and_the_word_shows_at_the_end(visit, server, ada, bob):
    path = start("hangman", ada, bob)
    send(ada, path, type="word", word="noon")
    page = visit(server, path, bob, **SHORT_PHONE)
    button(page, "O").tap()
    expect(page.get_by_role("img", name="blank")).to_have_count(2)
    expect(page.get_by_text(re.compile(r"You have \d+ lives left"))).to_be_visible()
    bob.post(f"/v1{path}/resign").raise_for_status()
    expect(page.get_by_text("The word is NOON.")).to_be_in_viewport()


def test_a_swap_in_hex_is_told(visit, server, ada, bob):
    path = start("hex", ada, bob)
    send(ada, path, type="place", row=2, column=5)
    button(visit(server, path, bob), "Swap: take over that stone").click()
    expect(visit(server, path, ada).get_by_text(f"{bob.name} swapped")).to_be_visible()

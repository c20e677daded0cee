import re
from itertools import permutations

from playwright.sync_api import expect

from tests.web.visitors import (
    OVER,
    PHONE,
    button,
    expect_news,
    expect_to_fit,
    is_my_turn,
    record_of,
    send,
    square,
    start,
)


def own_moves(record):
    return [each["move"] for each in record["moves"] if each["seat"] == 0]


def test_a_stranger_plays_tic_tac_toe_to_its_end_and_then_again(visit, server):
    page = visit(server, "/")
    page.get_by_role("link", name="Play Tic-tac-toe").click()
    page.get_by_label("Opponent").select_option("house-random")
    button(page, "Play").click()
    button(page, "Continue").click()

    clicked = []
    while is_my_turn(page):
        squares = page.locator(".grid .cell")
        offered = squares.evaluate_all("all => all.map(each => each.matches('.offered'))")
        clicked.append(offered.index(True))
        squares.nth(clicked[-1]).click()

    record = record_of(server, page)
    assert [move["square"] for move in own_moves(record)] == clicked
    news = {1: "You won.", 0: "A draw.", -1: "house-random won."}[record["result"]["payoffs"][0]]
    expect_news(page, news)

    button(page, "Play again").click()
    expect(page.locator("#seats .name")).to_have_text(record["players"][::-1])
    expect_news(page, "Your move.")


def test_bulls_and_cows_is_played_to_its_end_from_the_keyboard(visit, server, ada):
    page = visit(server, start("bulls-and-cows", ada, "house-solver"), ada)
    codes, typed = ("".join(each) for each in permutations("0123456789", 4)), []
    while is_my_turn(page):
        typed.append(next(codes))
        expect(page.locator("#typed")).to_be_focused()
        page.keyboard.type(typed[-1])
        page.keyboard.press("Enter")

    expect_news(page, OVER)
    record = record_of(server, page)
    assert record["result"]["reason"] == "rules"
    assert [move["code"] for move in own_moves(record)] == typed
    sheet = page.get_by_role("table", name="Your guesses")
    expect(sheet.locator("td:nth-child(2)")).to_have_text(typed[1:])
    expect(page.locator("#moves")).not_to_contain_text("a secret move")


def test_pitfall_is_played_to_its_end_by_touch_on_a_phone(visit, server, ada):
    page = visit(server, "/games/pitfall", ada, **PHONE)
    page.get_by_text("Seat, clock and options").tap()
    page.get_by_label("Max turns").fill("6")
    page.get_by_label("Opponent").select_option("house-racer")
    button(page, "Play").tap()

    assert is_my_turn(page)
    for name in ("b1", "a1", "d1", "e1"):
        square(page, name).tap()
    button(page, "Hide").tap()
    expect(square(page, "b1, your B, red marble")).to_be_visible()
    expect(square(page, "a3, hole")).to_be_visible()
    expect(page.get_by_text("You have 2 moves left.")).to_be_visible()
    button(page, "Game").tap()
    for rank in range(1, 7):
        assert is_my_turn(page)
        square(page, f"i{rank}" if rank < 3 else f"a{rank - 2}").tap()
        square(page, f"i{rank + 1}" if rank < 3 else f"a{rank - 1}").tap()

    expect_news(page, OVER)
    expect(square(page, "a5, your A")).to_have_accessible_name(re.compile("emptied"))
    expect_to_fit(page)
    record = record_of(server, page)
    assert record["result"]["reason"] == "rules"
    hide, call, *steps = own_moves(record)
    assert (hide["red"], hide["green"], call["type"]) == ("B", ["A", "D", "E"], "call_game")
    assert [step["to"] for step in steps] == ["i2", "i3", "a2", "a3", "a4", "a5"]


def test_pitfall_takes_a_word_for_marbles_keys_for_steps_and_an_answer(visit, server, ada, bob):
    path = start("pitfall", ada, bob)
    page = visit(server, path, ada)
    expect(page.locator("#typed")).to_be_focused()
    page.keyboard.type("fac\n")
    expect(page.locator("#refusal")).to_have_text("That takes 4 characters.")
    page.keyboard.type("e\n")
    send(bob, path, type="hide", red="A", green=["B", "C", "D"])
    expect(square(page, "f1, your F, red marble, can move")).to_be_visible()

    for keys in (["d", "ArrowUp", "Enter"], ["Enter", "ArrowRight", " "]):
        assert is_my_turn(page)
        for key in keys:
            page.keyboard.press(key)
    expect(square(page, "e2, your D")).to_be_focused()

    send(bob, path, type="call_game")
    expect(button(page, "Challenge")).to_be_enabled()
    button(page, "Accept").click()
    expect_news(page, f"{bob.name} won.")


def test_a_refused_move_shows_its_reason_and_keeps_what_was_typed(visit, server, ada, bob):
    page = visit(server, start("bulls-and-cows", ada, bob), ada, excused="400|422")
    field = page.get_by_label("Your secret: four different digits")
    field.fill("4724")
    field.press("Enter")
    expect(page.locator("#board").get_by_role("alert")).to_contain_text("4724 repeats the digit 4")
    expect(field).to_have_value("4724")

    field.fill("abcd")
    field.press("Enter")
    expect(page.locator("#refusal")).to_contain_text("does not fit")
    expect(page.locator("#refusal")).not_to_contain_text("$.move")

    field.fill(" 4 7 2 9 ")
    field.press("Enter")
    expect(page.get_by_role("cell", name="4729")).to_be_visible()
    expect(page.locator("#refusal")).to_be_empty()


def test_with_three_seats_the_others_play_on_when_one_resigns(visit, server, ada, bob):
    cy = server.player("cy")
    path = start("ghost", bob, ada, cy)
    page = visit(server, path, ada)
    expect_news(page, f"{bob.name} to move.")
    expect(button(page, "G")).to_be_disabled()

    bob.post(f"/v1{path}/resign").raise_for_status()
    expect_news(page, f"{bob.name} resigned. Your move.")
    assert is_my_turn(page)
    page.keyboard.press("g")
    expect(page.get_by_text("G…")).to_be_visible()

    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Resign").click()
    expect_news(page, f"{cy.name} won. {bob.name} and you resigned.")
    expect(page.locator("#seats .payoff")).to_have_count(3)

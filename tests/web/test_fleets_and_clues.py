"""Battleship's fleet and Celebrities' free text, as a person plays them on a phone."""

import re

from playwright.sync_api import expect

from tests.web.visitors import (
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


def test_a_fleet_is_laid_out_by_clicks_and_then_fires(visit, server, ada):
    path = start("battleship", ada, "house-hunter")
    page = visit(server, path, ada, viewport=PHONE["viewport"])
    assert is_my_turn(page)
    square(page, "b2").click()
    expect(square(page, "b2, end of the carrier")).to_be_visible()
    square(page, "b4").click()
    expect(square(page, "b6, carrier")).to_be_visible()
    button(page, "Place the rest at random").click()
    button(page, "Deploy the fleet").click()
    page.get_by_role("grid", name="house-hunter's fleet").locator('[aria-label^="g4"]').click()
    expect(page.get_by_text(re.compile(f"{ada.name} (hit|missed) at g4"))).to_be_visible()
    expect_to_fit(page)

    ada.post(f"/v1{path}/resign").raise_for_status()
    fleet, shot = (each["move"] for each in record_of(server, page)["moves"] if each["seat"] == 0)
    assert fleet["ships"][0] == {"name": "carrier", "row": 1, "column": 1, "direction": "down"}
    assert shot == {"type": "fire", "row": 3, "column": 6}


def test_a_name_and_a_clue_stay_text_and_a_clue_may_not_give_the_name_away(visit, server, ada):
    bots, name, clue = ["house-novice"] * 3, "<img src=x>", "<b>bold</b> & $0 {0}"
    path = start("celebrities", ada, *bots, options={"names": 1, "any_names": True})
    page = visit(server, path, ada, excused="422", **PHONE)
    page.get_by_label("Name 1 of 1").fill(name)
    button(page, "Put in the hat").tap()
    expect(page.get_by_text(f"You wrote: {name}.")).to_be_visible()

    expect(page.get_by_label("Your clue")).to_be_visible()
    page.get_by_label("Your clue").fill(ada.get(f"/v1{path}").json()["view"]["slips"][0]["name"])
    button(page, "Give the clue").tap()
    expect(page.locator("#refusal")).to_contain_text("part of the name")
    page.get_by_label("Your clue").fill(clue)
    button(page, "Give the clue").tap()
    expect(page.locator("#board").get_by_text(clue)).to_be_visible()
    expect(page.locator("#board img, #board b")).to_have_count(0)
    expect_to_fit(page)


def test_a_giver_keeps_the_keyboard_and_hears_of_a_right_guess(visit, server, ada, bob):
    players = [ada, server.player("cy"), bob, server.player("di")]
    path = start("celebrities", *players, options={"names": 1, "any_names": True})
    for player, name in zip(players, ["Tom", "Dick", "Harry", "Sally"], strict=True):
        send(player, path, type="write", name=name)
    page = visit(server, path, ada, **PHONE)
    page.get_by_label("Your clue").fill("a friend")
    page.keyboard.press("Enter")
    expect_news(page, f"{bob.name} to move.")
    drawn = ada.get(f"/v1{path}").json()["view"]["slips"][0]["name"]
    send(bob, path, type="guess", name=drawn)
    expect(page.get_by_text(f"Right: it was {drawn}.")).to_be_visible()
    expect(page.get_by_label("Your clue")).to_be_focused()


def test_the_page_stays_put_when_a_pressed_button_is_redrawn(visit, server, ada, bob):
    phone = PHONE | {"viewport": {"width": 375, "height": 667}}
    page = visit(server, start("battleship", ada, bob), ada, **phone)
    button(page, "Place the rest at random").tap()
    expect(button(page, "Deploy the fleet")).to_be_in_viewport(ratio=1)

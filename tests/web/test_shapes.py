"""Teams and roles on the pages."""

from playwright.sync_api import expect

from tests.api.ladders.test_shaped_standings import played
from tests.web.visitors import button, expect_news, start


def test_seats_go_by_their_roles(visit, server, ada):
    page = visit(server, "/games/hilo", ada)
    page.get_by_label("Players").select_option("3")
    seats = page.get_by_label("Your seat").locator("option")
    expect(seats).to_have_text(["Setter", "Guesser 1", "Guesser 2", "At random"])
    page.get_by_label("Opponent 1").select_option("house-hunch")
    page.get_by_label("Opponent 2").select_option("house-hunch")
    button(page, "Play").click()
    expect(page.locator(".sitter > small")).to_have_text(["Setter · you", "Guesser 1", "Guesser 2"])


def test_a_ladder_and_its_matches_go_by_roles(visit, server):
    ladder = played(server, "hilo", 2, 4)
    page = visit(server, f"/games/hilo/ladders/{ladder.name}")
    expect(page.locator("#splits thead th")).to_have_text(["Setter", "Guesser"])
    button(page, "Guesser").click()
    expect(page.locator("#standings .played")).to_have_text(["2", "2"])
    page.get_by_role("link", name="4 matches").click()
    expect(page.locator("#matches .role")).to_have_text(["setter", "guesser"] * 4)


def test_solo_play_is_shown_by_mean_payoff_and_has_no_wins(visit, server):
    ladder = played(server, "safe", 2, 8)
    page = visit(server, f"/games/safe/ladders/{ladder.name}")
    expect(page.locator("#standings th.rating")).to_have_text("Mean payoff")
    expect(page.locator("#standings th.tally")).to_have_text(["Played", "Forfeits", "Over next"])
    page.locator("#standings .name").first.click()
    expect(page.locator("#ratings dt")).to_have_text("Mean payoff")


def test_a_team_wins_and_loses_together(visit, server, ada):
    path = start("tug", ada, "house-steady", "house-random", "house-steady")
    ada.post(f"/v1{path}/resign").raise_for_status()
    page = visit(server, path, ada)
    expect_news(page, "house-steady (seat 1) and house-steady (seat 3) won. You resigned.")
    expect(page.locator(".sitter > small").nth(2)).to_have_text("Seat 2 · team 0")
    page.goto(f"/games/tug/matches?player={ada.name}")
    sides = f"{ada.name} & house-random v house-steady & house-steady"
    expect(page.locator(".matches .who")).to_have_text(sides)

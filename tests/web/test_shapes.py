"""Teams and roles on the pages."""

from playwright.sync_api import expect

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


def test_a_team_wins_and_loses_together(visit, server, ada):
    path = start("tug", ada, "house-steady", "house-random", "house-steady")
    ada.post(f"/v1{path}/resign").raise_for_status()
    page = visit(server, path, ada)
    expect_news(page, "house-steady (seat 1) and house-steady (seat 3) won. You resigned.")
    expect(page.locator(".sitter > small").nth(2)).to_have_text("Seat 2 · team 0")
    page.goto(f"/games/tug/matches?player={ada.name}")
    sides = f"{ada.name} & house-random v house-steady & house-steady"
    expect(page.locator(".matches .who")).to_have_text(sides)

"""What the home page lists."""

from playwright.sync_api import expect

from tests.servers import eventually
from tests.web.visitors import button, member, start


def test_a_match_that_waits_for_you_stays_first_however_many_are_newer(visit, server, ada, bob):
    oldest = start("tic-tac-toe", ada, bob)
    invited = bob.post("/v1/games/hex/matches", json={"players": [bob.name, ada.name]}).json()
    for _ in range(11):
        start("tic-tac-toe", bob, ada)
        ada.post(f"/v1{start('tic-tac-toe', ada, bob)}/resign").raise_for_status()
    page = visit(server, "/", ada)
    lines = page.locator("#your-matches a")
    expect(lines.locator(".state")).to_have_text(["Your move", "You are invited", *["Live"] * 5])
    expect(lines.nth(0)).to_have_attribute("href", oldest)
    expect(lines.nth(1)).to_have_attribute("href", f"/games/hex/matches/{invited['id']}")

    button(page, "Show 6 more").click()
    lines.last.click()
    page.go_back()
    expect(lines).to_have_count(13)


def test_no_turn_of_yours_is_folded_away_and_the_most_urgent_leads(visit, server, ada, bob):
    urgent = start("gomoku", ada, bob, clock={"move_ms": 300_000})
    for _ in range(9):
        start("tic-tac-toe", ada, bob)
    page = visit(server, "/", ada)
    expect(page.locator("#your-matches .state")).to_have_text(["Your move"] * 10)
    expect(page.locator("#your-matches a").first).to_have_attribute("href", urgent)


def test_what_is_kept_of_an_idle_game_gives_way_when_it_is_played(closed_server):
    ada, bob = member(closed_server, "ada"), member(closed_server, "bob")

    def listed(part):
        return [match["id"] for match in ada.get("/overview").json()[part]]

    assert listed("yours") == []
    match_id = (path := start("ultimate-tic-tac-toe", ada, bob)).rpartition("/")[2]
    assert listed("yours") == [match_id]
    eventually(lambda: match_id in listed("latest"))
    ada.post(f"/v1{path}/resign").raise_for_status()
    assert listed("yours") == []

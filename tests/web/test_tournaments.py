import re

from playwright.sync_api import expect

from tests.contests.cups import GAME, Cup
from tests.web.visitors import PHONE, expect_to_fit


def page_of(visit, server, cup, **device):
    return visit(server, f"/games/{GAME}/ladders/{cup.name}", **device)


def test_a_round_robin_fills_its_crosstable_as_it_is_played(visit, server):
    cup = Cup(server, 3, format="round-robin", closes_at="2999-01-02T03:04:00Z")
    page = page_of(visit, server, cup, timezone_id="Europe/Paris", **PHONE)
    expect(page.locator("#terms")).to_contain_text(re.compile("closes 2 Jan 2999, 04:04 CET"))
    expect(page.locator("#standing")).to_have_text("Round 1 of 3")
    cup.play()
    expect(page.locator("#standing")).to_have_text(f"Won by {cup.names[0]}")
    expect(page.locator("#crosstable tbody td")).to_have_text([*" 220 200 "])
    expect_to_fit(page)

    page.get_by_label("Round", exact=True).select_option("Round 2")
    (pairing,) = cup.get("/rounds")["items"][1]["pairings"]
    expect(page.locator("#round .name")).to_have_text(pairing["players"])
    page.get_by_role("link", name="Match 2").click()
    expect(page).to_have_url(re.compile(pairing["matches"][1]))
    page.go_back()
    expect(page.locator("#round .name")).to_have_text(pairing["players"])
    expect(page.locator("#tags")).to_contain_text("finished")


def test_a_swiss_shows_its_byes_and_who_is_disqualified(visit, server):
    cup = Cup(server, 3, format="swiss", rounds=3)
    cup.play()
    cup.disqualify(cup.names[0])
    page = page_of(visit, server, cup)
    expect(page.locator("#places .name")).to_have_text([*cup.names[1:], cup.names[0]])
    for part in ("#places", "#standings"):
        expect(page.locator(f"{part} tbody tr").last).to_contain_text("disqualified")
    expect(page.locator("#crosstable").get_by_text("bye")).to_have_count(3)
    expect(page.locator("#crosstable-legend")).to_contain_text("struck out, and counts as a bye")
    with page.expect_download() as download:
        page.get_by_role("button", name="Standings as CSV").click()
    assert cup.names[1] in download.value.path().read_text()


def test_a_bracket_shows_who_is_through_before_their_next_round_is_drawn(visit, server):
    cup = Cup(server, 3, format="knockout", grace_seconds=3600)
    page = page_of(visit, server, cup, **PHONE)
    final = page.locator(".bracket > div").last
    expect(final.locator("p")).to_have_text([f"1{cup.names[0]}", "To be decided"])
    expect(page.locator("#terms")).to_contain_text(f"Waiting for {' and '.join(cup.names[1:])}")
    cup.play()
    expect(final.locator(".won .name")).to_have_text(cup.names[0])
    expect_to_fit(page)

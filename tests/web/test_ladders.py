from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.servers import eventually, unique
from tests.web.visitors import PHONE, expect_to_fit

NIM = "/v1/games/nim"


def play_on(client, ladder, version, counts, is_enough):
    """Takes the first of `counts` that is legal, until the ladder or duel has had enough."""
    query = {"ladder": ladder, "version": version, "wait": 0.2}

    def has_had_enough():
        for match in client.get(f"{NIM}/turns", params=query).json()["turns"]:
            count = next(each for each in counts if each <= match["view"]["left"])
            move = {"turn": match["turn"], "move": {"type": "take", "count": count}}
            client.post(f"{NIM}/matches/{match['id']}/moves", json=move)
        return is_enough()

    eventually(has_had_enough)


@pytest.fixture
def ladder(ada):
    """Two versions of ada's bot have played house-random."""
    name = unique("web")
    terms = {"options": {"size": 3}, "clock": {"move_ms": 600_000}}
    body = {"name": name, "players": [ada.name, "house-random"], **terms}
    ada.post(f"{NIM}/ladders", json=body).raise_for_status()
    route = f"{NIM}/ladders/{name}"
    for version, counts in [("meek", [1]), ("greedy", [3, 2, 1])]:
        ada.put(f"{route}/entry", json={"version": version, "concurrency": 2}).raise_for_status()
        goal = ada.get(route).json()["ended"] + 6
        play_on(ada, name, version, counts, lambda n=goal: ada.get(route).json()["ended"] >= n)
        ada.delete(f"{route}/entry", params={"version": version}).raise_for_status()
        play_on(ada, name, version, counts, lambda: not ada.get(route).json()["running"])
    return name


def test_a_ladder_draws_its_figures_and_each_leads_to_its_matches(visit, server, ada, ladder):
    rows = ada.get(f"{NIM}/ladders/{ladder}/standings").json()["items"]
    by_version = {row["version"]: row for row in rows}
    greedy, meek = by_version["greedy"], by_version["meek"]
    page = visit(server, f"/games/nim/ladders/{ladder}?view=every")
    expect(page.locator("#standings .name")).to_have_text([row["player"] for row in rows])

    bars = page.locator(".interval").evaluate_all(
        """all => all.map(each => getComputedStyle(each, "::before"))
            .map(bar => [parseFloat(bar.left), parseFloat(bar.width)])"""
    )
    scale = bars[0][1] / (rows[0]["high"] - rows[0]["low"])
    for (left, width), row in zip(bars, rows, strict=True):
        assert width == pytest.approx(scale * (row["high"] - row["low"]), abs=2)
        assert left - bars[0][0] == pytest.approx(scale * (row["low"] - rows[0]["low"]), abs=2)
    overlaps = sum(row["high"] >= above["low"] for above, row in pairwise(rows))
    expect(page.get_by_role("img", name="cannot yet be told apart")).to_have_count(overlaps)

    def follow(link, matches):
        link.click()
        expect(page.locator("#matches li")).to_have_count(min(matches, 30))
        page.go_back()

    follow(page.locator("#standings tr", has_text="greedy").locator(".won a"), greedy["wins"])
    against_house = page.locator("#meetings tbody tr", has_text=ada.name).locator("a")
    follow(against_house, meek["matches"] + greedy["matches"])
    expect(page.locator("#history svg a")).to_contain_text(["meek", "greedy"])
    follow(page.locator("#history circle").last, greedy["matches"])

    phone = visit(server, f"/games/nim/ladders/{ladder}", **PHONE)
    expect(phone.locator("#history svg a")).to_have_count(2)
    expect_to_fit(phone)


def test_a_ladder_has_a_row_a_player_and_shows_the_unplayed_as_unrated(visit, server, ada, ladder):
    route = f"{NIM}/ladders/{ladder}"
    ada.put(f"{route}/entry", json={"version": "unborn", "concurrency": 0}).raise_for_status()
    rows = ada.get(f"{route}/standings").json()["items"]
    page = visit(server, f"/games/nim/ladders/{ladder}?view=every")
    lines = page.locator("#standings tbody tr")
    expect(lines.last).to_contain_text("unborn")
    expect(lines.last.locator(".rating")).to_have_text("unrated")
    expect(page.locator("#standings .interval")).to_have_count(3)
    expect(page.locator("#standings .chance")).to_have_count(2)
    records = ["{wins}\u2013{draws}\u2013{losses}".format(**seat) for seat in rows[0]["by_seat"]]
    expect(page.locator("#splits tbody tr").first.locator("td")).to_have_text(records)

    best = next(row["version"] for row in rows if row["player"] == ada.name)
    for view, version in (("newest", "unborn"), ("best", best)):
        page.locator("#views").get_by_role("button", name=view).click()
        expect(lines.filter(has_text=ada.name)).to_contain_text([version])
        expect(lines).to_have_count(2)


def test_a_duel_is_followed_to_its_verdict(visit, server, ada):
    terms = {"options": {"size": 3}, "clock": {"move_ms": 600_000}, "max_matches": 4}
    body = {"players": [ada.name, "house-random"], **terms}
    duel = ada.post(f"{NIM}/duels", json=body).raise_for_status().json()
    page = visit(server, "/games/nim/ladders/main")
    page.get_by_role("link", name=f"Is {ada.name} stronger than house-random?").click()
    expect(page.locator("#duel .state")).to_have_text("Idle")

    route = f"{NIM}/duels/{duel['id']}"
    play_on(ada, duel["ladder"], "1", [3, 2, 1], lambda: ada.get(route).json()["verdict"])
    expect(page.locator("#duel .state")).to_have_text("Undecided")
    expect(page.locator("#duel")).to_contain_text(f"{ada.get(route).json()['wins']} won")
    expect(page.locator("#matches li")).to_have_count(4)


def test_an_aborted_duel_says_so(visit, server, ada):
    body = {"players": [ada.name, "house-random"], "openings": 2}
    duel = ada.post(f"{NIM}/duels", json=body).raise_for_status().json()
    ada.post(f"{NIM}/duels/{duel['id']}/abort").raise_for_status()
    for route in (f"ladders/{duel['ladder']}", f"duels/{duel['id']}"):
        page = visit(server, f"/games/nim/{route}")
        expect(page.locator("#terms")).to_contain_text(
            f"openings of 2 moves · aborted by {ada.name}"
        )
    expect(page.locator("#duel .state")).to_have_text("Aborted")

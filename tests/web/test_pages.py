import json
import os
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.servers import PATIENCE, environment
from tests.web.visitors import PHONE, button, expect_to_fit, member


def test_empty_pages_say_so_and_fit_a_phone(visit, closed_server):
    player = member(closed_server, "x" * 26)
    page = visit(closed_server, "/", player, color_scheme="dark", **PHONE)
    for path, words in {
        "/": "Nobody is on its ladder yet.",
        "/games/pitfall": "A friend, by link",
        "/games/gomoku/ladders/main": "Nobody has entered yet.",
        "/games/gomoku/matches": "No match of this game has been played yet.",
        f"/players/{player.name}": "has played no matches yet.",
        "/docs?game=pitfall#Pitfall_move": "Try it",
    }.items():
        page.goto(path)
        expect(page.locator("main")).to_contain_text(words)
        expect_to_fit(page)


def test_the_front_pages_two_commands_put_a_bot_on_the_ladder(visit, server, tmp_path):
    page = visit(server, "/")
    page.get_by_label("choose a game").select_option("nim")
    write, enter = page.locator(".steps code").all_inner_texts()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = environment({"PATH": path, "XDG_CONFIG_HOME": str(tmp_path)})
    script = f"{write}\nexec {enter} --matches 2"
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, check=True, timeout=PATIENCE)

    words = enter.split()
    page.goto(f"/players/{words[words.index('--name') + 1]}")
    expect(page.locator("#ratings")).to_contain_text("Nim")
    expect(page.locator("#matches li").first).to_contain_text("Nim")


def test_the_reference_sends_a_request_and_leads_to_its_schema(visit, server, ada):
    page = visit(server, "/docs?game=nim", ada)
    entry = page.locator("#Nim_create_match")
    entry.get_by_text("Make a match").click()
    button(entry, "Send").click()
    expect(entry.get_by_role("status")).to_contain_text("201 Created")
    assert json.loads(entry.locator("pre").inner_text())["players"] == [ada.name, "house-random"]

    entry.get_by_role("link", name="NimOptions").click()
    expect(
        page.locator("#schema-NimOptions").get_by_text("at least 1, at most 100")
    ).to_be_visible()


def test_registering_in_the_reference_carries_over_and_so_does_a_match(visit, server):
    page = visit(server, "/docs?game=nim")
    expect(page.locator(".card.prose")).to_contain_text("Authorization: Bearer TOKEN")
    entries = [page.locator(f"#{each}") for each in ("register", "Nim_create_match", "Nim_resign")]
    for entry in entries:
        entry.locator("summary").click()
        expect(button(entry, "Send")).to_be_visible()
    replies = []
    for entry in entries:
        button(entry, "Send").click()
        replies.append(json.loads(entry.locator("pre").inner_text()))
    player, made, resigned = replies
    expect(page.locator("#who")).to_have_text(player["name"])
    assert (made["players"][0], resigned["id"]) == (player["name"], made["id"])

    button(entries[0], "Send").click()
    expect(entries[0].get_by_role("button", name="instead")).to_be_visible()
    expect(page.locator("#who")).to_have_text(player["name"])


def test_a_stranger_who_tries_a_match_first_is_named_in_its_body(visit, server):
    page = visit(server, "/docs?game=nim#Nim_create_match")
    button(page, "Send").click()
    button(page, "Continue").click()
    expect(page.locator("#Nim_create_match").get_by_role("status")).to_contain_text("201 Created")


def test_a_refused_option_is_named_as_its_field_is(visit, server, ada):
    page = visit(server, "/games/pitfall", ada, excused="400|422")
    page.get_by_text("Seat, clock and options").click()
    page.get_by_label("Holes").fill("a3 z9")
    button(page, "Play").click()
    problem = page.locator("#start").get_by_role("alert")
    expect(problem).to_contain_text('Holes, item 2: "z9"')
    assert not {"$", "`"} & set(problem.inner_text())


def test_your_seat_outlasts_a_change_of_players_or_you_are_told(visit, server):
    page = visit(server, "/games/ghost")
    page.get_by_text("Seat, clock and options").click()
    players, seat = page.get_by_role("combobox", name="Players"), page.get_by_label("Your seat")
    players.select_option("4")
    seat.select_option("2")
    for count, kept, is_told in [("3", "2", False), ("2", "0", True), ("5", "2", False)]:
        players.select_option(count)
        expect(seat).to_have_value(kept)
        expect(page.get_by_text("so you now have Seat 0")).to_have_count(int(is_told))


def test_a_teammate_is_not_called_an_opponent(visit, server):
    page = visit(server, "/games/celebrities")
    page.get_by_text("Seat, clock and options").click()
    for seat, labels in [
        ("0", ["Opponent 1", "Teammate", "Opponent 2"]),
        ("2", ["Teammate", "Opponent 1", "Opponent 2"]),
        ("any", ["Other player 1", "Other player 2", "Other player 3"]),
    ]:
        page.get_by_label("Your seat").select_option(seat)
        expect(page.locator("#table label")).to_contain_text(["Players", *labels])


def test_the_reference_tries_the_main_ladder_until_another_is_made(visit, server, ada):
    page = visit(server, "/docs?game=nim", ada)
    standings, making = (
        page.locator(f'details:has([data-method="{method}"][data-path$="{end}"])')
        for method, end in [("GET", "/standings"), ("POST", "/ladders")]
    )
    for each in (standings, making):
        each.locator("summary").first.click()
    path = standings.get_by_label("Path and query")
    expect(path).to_have_value("/v1/games/nim/ladders/main/standings")
    making.get_by_label("Body").fill(f'{{"name": "{ada.name}"}}')
    button(making, "Send").click()
    expect(path).to_have_value(f"/v1/games/nim/ladders/{ada.name}/standings")

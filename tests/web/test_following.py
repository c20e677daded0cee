"""Following a bot: over its versions, its ladders, its duels and its losses."""

import math
import re
import secrets

import pytest
from playwright.sync_api import expect

from tests.api.ladders.bots import NIM, Ladder, erratic, fixed, ok, perfect, silent
from tests.compatibility.sample import FORMAT_1
from tests.contests.cups import Cup
from tests.servers import Server, eventually
from tests.web.careers import NEWEST, VERSIONS, Career
from tests.web.visitors import PHONE, button, close_tabs, expect_to_fit

MINUS = "\u2212"


@pytest.fixture(scope="module")
def career(server):
    return Career(server)


def rounded(number):
    return str(math.floor(number + 0.5)).replace("-", MINUS)


def test_sixty_versions_are_one_row_and_all_within_reach(visit, server, career):
    page = visit(server, career.page)
    lines = page.locator("#standings tbody tr")
    expect(lines).to_have_count(5)
    own = lines.filter(has_text=career.ada.name)
    expect(own).to_contain_text(f"newest, {NEWEST}")

    button(own, "60 versions").click()
    expect(page.locator("#history svg")).to_be_in_viewport()
    expect(page.locator("#history circle")).to_have_count(60)
    labels = [f"…{number}" for number in (1, 16, 31, 45, 60)]
    expect(page.locator("#history .label")).to_have_text(labels)
    for shown in range(10, 60, 10):
        expect(page.locator("#history tbody tr")).to_have_count(shown)
        button(page.locator("#history"), "Show more").click()
    expect(page.locator("#history tbody th")).to_have_text(VERSIONS[::-1])
    expect(page.locator("#history .more")).to_have_count(0)


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["a", "b"], ["a", "b"]),
        (["nightly.51", "nightly.59"], ["…51", "…59"]),
        (["v1.0.7-3fa9c1d2", "v1.0.12-77aa01bc"], ["…7-3fa9…", "…12-77a…"]),
        (["v1.0.7-nightly", "v1.0.12-nightly"], ["v1.0.7…", "v1.0.12…"]),
        (["release.7-nightly", "release.12-nightly"], ["…7…", "…12…"]),
        (["other", "nightly-build-1", "nightly-build-2"], ["other", "…build-1", "…build-2"]),
        (["other", "nightly-1-release", "nightly-2-release"], None),
    ],
)
def test_long_versions_are_cut_where_they_differ(visit, server, names, labels):
    cut = """async (names) => {
        const url = new URL("ladder/version_labels.js", document.querySelector("script").src);
        return (await import(url)).versionLabels(names, 8);
    }"""
    assert visit(server, "/games/nim/ladders").evaluate(cut, names) == labels


def test_head_to_head_adds_up_versions_and_keeps_its_names_on_a_phone(visit, server, career):
    ada, rival = career.names[:2]
    records = career.ladder.get("/head-to-head", player=ada, opponent=rival)["items"]
    assert len(records) > 1
    sums = [str(sum(each[kind] for each in records)) for kind in ("wins", "draws", "losses")]
    page = visit(server, career.page, **PHONE)
    names = page.locator("#meetings tbody .name")
    expect(names).to_have_count(5)
    cell = page.locator(f'#meetings a[href$="player={ada}&opponent={rival}"]')
    expect(cell.locator("small")).to_have_text("\u2013".join(sums))

    names.last.scroll_into_view_if_needed()
    assert page.locator("#meetings").evaluate("grid => grid.scrollBy(999, 0) ?? grid.scrollLeft")
    expect(names.last).to_be_in_viewport(ratio=1)
    expect_to_fit(page)

    button(page, "Newest against newest").click()
    newest = page.locator("#meetings tbody tr", has_text=NEWEST)
    expect(newest.locator("td b").first).to_have_text("0%")
    expect(newest.locator("a").first).to_have_attribute("href", re.compile(f"version={NEWEST}"))


def test_head_to_head_has_a_row_for_the_reader_who_is_not_among_the_ten_best(visit, server):
    players = [server.player("bot") for _ in range(12)]
    ladder = Ladder.open(players[0])
    for each in players:
        ladder.enter(each)
    with ladder.playing(*((each, erratic) for each in players)):
        eventually(lambda: all(row["rated"] for row in ladder.get("/standings")["items"]))
        ok(players[0].post(f"{ladder.path}/close"))
        eventually(lambda: ladder.get()["status"] == "finished")
    rated = [row["player"] for row in ladder.get("/standings")["items"]]
    last = next(each for each in players if each.name == rated[-1])
    page = visit(server, f"/games/nim/ladders/{ladder.name}", last)
    expect(page.locator("#meetings tbody .name")).to_have_text([*rated[:10], last.name])
    for part in ("#standings", "#meetings"):
        expect(page.locator(f"{part} .followed .name")).to_have_text(last.name)
    page.goto(f"/games/nim/ladders/{ladder.name}?player={rated[0]}")
    expect(page.locator("#meetings tbody .name")).to_have_text(rated[:10])


def test_back_returns_to_the_view_the_length_and_the_place_that_were_left(visit, server, career):
    page = visit(server, career.page)
    button(page, "Every version").click()
    button(page.locator("#standings"), "Show more").click()
    lines = page.locator("#standings tbody tr")
    expect(lines).to_have_count(64)
    lines.filter(has_text=NEWEST).locator(".played a").click()

    button(page, "Older matches").click()
    matches = page.locator("#matches li")
    expect(matches).to_have_count(40)
    matches.last.click()
    expect(page.locator("#replay")).to_be_visible()
    page.go_back()
    expect(matches).to_have_count(40)
    expect(matches.last).to_be_in_viewport()
    page.go_back()
    expect(lines).to_have_count(64)
    expect(lines.filter(has_text=NEWEST)).to_be_in_viewport()


def test_a_players_page_sets_its_newest_version_against_the_one_before(visit, server, career):
    before, newest = career.ladder.get("/versions", player=career.ada.name)["items"][-2:]
    page = visit(server, f"/players/{career.ada.name}", **PHONE)
    summary = page.locator("#ratings .career")
    expect(summary.locator("h3")).to_have_text(f"Nim · {career.ladder.name} private")
    expect(summary).to_contain_text(re.compile(r"Rank \d of 5"))
    for line, row in enumerate([newest, before]):
        expect(summary.locator("dt").nth(line)).to_contain_text(row["version"])
        expect(summary.locator("dd").nth(line)).to_contain_text(rounded(row["rating"]))
    doubt = "≈ " if newest["high"] >= before["low"] else ""
    fall = rounded(before["rating"] - newest["rating"])
    expect(summary.locator(".change")).to_have_text(doubt + MINUS + fall)
    expect_to_fit(page)

    for chip, result in [("Wins", f"{career.ada.name} won."), ("Losses", re.compile("^rival"))]:
        button(page, chip).click()
        expect(page.locator("#matches .state")).to_have_text([result] * 10)
    expect(page.locator("#matches small").first).to_contain_text(f"Nim · {career.ladder.name} · ")
    summary.get_by_role("link", name="losses").click()
    expect(page.get_by_label("Outcome")).to_have_value("loss")
    expect(page.locator("#matches li", has_text=NEWEST)).to_have_count(30)


def test_a_players_page_has_its_tournaments_and_duels_of_every_game(visit, server):
    cup = Cup(server, 3, format="round-robin")
    cup.play()
    second = cup.players[1]
    ok(second.post(f"{NIM}/duels", json={"players": cup.names[1:]}), 201)
    page = visit(server, f"/players/{second.name}")
    expect(page.locator("#ratings h3")).to_contain_text(f"{cup.name} tournament")
    expect(page.locator("#ratings")).to_contain_text("Place 2 of 3 · 2 points")
    expect(page.locator("#duels")).to_contain_text("Nim")
    expect(page.locator("#duels")).to_contain_text(f"Waiting for {cup.names[2]} to accept.")


def test_a_player_is_given_no_place_or_rivals_that_no_result_supports(visit, server, ada, bob):
    cup = Cup(server, 3, format="round-robin", grace_seconds=3600)
    page = visit(server, f"/players/{cup.names[0]}")
    expect(page.locator("#ratings .waiting")).to_contain_text(cup.names[1])
    expect(page.locator("#ratings")).not_to_contain_text("Place")

    ladder = Ladder.open(ada, max_matches=2)
    ladder.enter(server.player("idle"), concurrency=0)
    ladder.play_out((ada, perfect), (bob, fixed))
    page.goto(f"/players/{ada.name}")
    expect(page.locator("#ratings")).to_contain_text("Rank 1 of 2")


def test_a_hidden_ladder_is_in_no_list_but_its_members(visit, server, ada, bob):
    ladder = Ladder.open(ada, hidden=True, players=[ada.name, bob.name], max_matches=2)
    ladder.play_out((ada, perfect), (bob, fixed))
    stranger = server.player("stranger")
    for reader in (server.public, stranger):
        for name in ("ladders", "duels", "matches", "matches?outcome=loss"):
            assert ok(reader.get(f"/data/players/{bob.name}/{name}"))["items"] == []
        assert ladder.name not in reader.get("/data/games/nim/ladders?limit=1000").text
        for name in ("standings", "grid", "absent"):
            hidden = reader.get(f"/data/games/nim/ladders/{ladder.name}/{name}")
            unknown = reader.get(f"/data/games/nim/ladders/none/{name}")
            assert hidden.status_code == 404
            assert hidden.text.replace(ladder.name, "none") == unknown.text

    page = visit(server, f"/players/{bob.name}?outcome=loss", ada, excused="404")
    expect(page.locator("#matches li")).to_have_count(2)
    page.locator("#ratings").get_by_role("link", name=ladder.name).click()
    expect(page.locator("#ladder-name")).to_have_text(f"{ladder.name} hidden closed")


def test_what_the_first_release_stored_is_on_a_players_page_and_found_by_outcome(visit, tmp_path):
    old = Server(tmp_path)
    FORMAT_1.copy_to(old.data)
    with old:
        route = "/v1/games/tic-tac-toe/matches"
        played = ok(old.public.get(route, params={"player": "ada", "status": "finished"}))["items"]
        payoffs = {m["id"]: m["result"]["payoffs"][m["players"].index("ada")] for m in played}
        assert len(set(payoffs.values())) > 1
        page = visit(old, "/players/ada")
        expect(page.locator("#ratings")).to_contain_text("league")
        page.goto("/games/tic-tac-toe/matches?player=ada")
        for outcome, payoff in [("Won", 1), ("Drawn", 0), ("Lost", -1)]:
            page.get_by_label("Outcome").select_option(outcome)
            with page.expect_navigation():
                button(page, "Show").click()
            expect(page.locator("#matches")).not_to_contain_text("Looking")
            links = page.locator("#matches a").evaluate_all("all => all.map(each => each.href)")
            found = [link.rpartition("/")[2] for link in links]
            assert found == [each for each in payoffs if payoffs[each] == payoff]
        close_tabs(page.context.browser)


def test_closed_arenas_leave_the_switcher_to_named_ladders(visit, server, ada):
    named = Ladder.open(ada, name=f"zebra-{ada.name}")
    arenas = [f"arena-{secrets.token_hex(6)}" for _ in range(30)]
    for name in arenas:
        ok(ada.post(f"{Ladder.open(ada, name=name).path}/close"))
    page = visit(server, "/games/nim/ladders/main")
    expect(page.locator("#ladders .chip").nth(1)).to_have_text(named.name)
    expect(page.locator("#ladders")).not_to_contain_text("arena-")

    page.get_by_role("link", name="All ladders").click()
    button(page, "Show more").click()
    page.get_by_role("link", name=arenas[-1]).click()
    expect(page.locator("#ladders [aria-current]")).to_have_text(arenas[-1])


def test_a_ladder_says_its_name_who_may_enter_and_whom_it_waits_for(visit, server, ada, bob):
    ladder = Ladder.open(ada, players=[ada.name, bob.name])
    page = visit(server, f"/games/nim/ladders/{ladder.name}")
    expect(page.get_by_role("heading", name=f"{ladder.name} private")).to_be_visible()
    expect(page.locator("#terms")).to_contain_text(f"only {ada.name} and {bob.name} may enter")
    ladder.enter(ada)
    with ladder.playing((ada, erratic)):
        expect(page.locator("#terms").get_by_role("status")).to_have_text(
            f"Waiting for 1 more player to enter and ask for turns. Not here: {bob.name}."
        )


def test_a_ladder_waits_for_nobody_whom_it_has_disqualified(visit, server, ada, bob):
    ladder = Ladder.open(ada, players=[ada.name, bob.name])
    ladder.enter(bob)
    ok(ada.post(f"{ladder.path}/disqualify", json={"player": bob.name}))
    page = visit(server, f"/games/nim/ladders/{ladder.name}")
    expect(page.locator("#terms")).to_contain_text(f"Not here: {ada.name}.")
    expect(page.locator("#standings")).to_contain_text("disqualified")


def test_a_ladder_says_how_to_enter_for_as_long_as_one_can(visit, server, ada):
    ladder = Ladder.open(ada, code="open-sesame")
    page = visit(server, f"/games/nim/ladders/{ladder.name}", **PHONE)
    page.get_by_text("Enter a bot", exact=True).click()
    expect(page.locator("#ways code")).to_have_text(
        f"pencilpit bot bot.py --game nim --ladder {ladder.name} --url {server.url}"
        " --name NAME --code CODE"
    )
    expect_to_fit(page)
    ok(ada.post(f"{ladder.path}/close"))
    expect(page.locator("#terms")).to_contain_text("It takes no more entries.")
    expect(page.locator("#entering")).to_be_hidden()


def test_the_oldest_of_a_hundred_duels_can_be_reached(visit, server, ada, bob):
    made = []
    for _ in range(100):
        made.append(ok(ada.post(f"{NIM}/duels", json={"players": [ada.name, bob.name]}), 201)["id"])
        ok(ada.post(f"{NIM}/duels/{made[-1]}/call-off"))
    page = visit(server, "/games/nim/ladders/main", **PHONE)
    page.get_by_role("link", name="All duels").click()
    page.get_by_label("Player").fill(bob.name.upper())
    with page.expect_navigation():
        button(page, "Show").click()
    for shown in range(20, 100, 20):
        expect(page.locator(".duel")).to_have_count(shown)
        button(page, "Show more").click()
    expect(page.locator(".duel")).to_have_count(100)
    expect_to_fit(page)
    page.locator(".question").last.click()
    expect(page).to_have_url(re.compile(min(made)))
    page.go_back()
    expect(page.locator(".question").nth(99)).to_be_in_viewport()


def test_a_duel_is_playing_only_while_its_bots_are_there(visit, server, ada, bob):
    body = {"players": [ada.name, bob.name], "clock": {"move_ms": 600_000}}
    duel = ok(ada.post(f"{NIM}/duels", json=body), 201)
    ok(bob.post(f"{NIM}/duels/{duel['id']}/accept", json={}))
    page = visit(server, f"/games/nim/duels/{duel['id']}")
    expect(page.locator("#duel .state")).to_have_text("Idle")
    ladder = Ladder(ada, duel["ladder"])
    with ladder.playing((ada, silent)):
        expect(page.locator("#duel .waiting")).to_have_text(
            f"Waiting for {bob.name} to ask for turns."
        )
        with ladder.playing((bob, silent)):
            expect(page.locator("#duel .state")).to_have_text("Playing")
    ok(ada.post(f"{NIM}/duels/{duel['id']}/abort"))

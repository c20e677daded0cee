"""Seats that are slow, give up, go out, or leave before the start."""

from playwright.sync_api import expect

from tests.web.visitors import button, expect_news, send, start


def test_a_person_who_is_slow_to_open_loses_on_time_and_the_others_play_on(visit, server, ada, bob):
    cy = server.player("cy")
    path = start("ghost", ada, bob, None, clock={"move_ms": 2000})
    page = visit(server, "/", ada)
    with page.expect_response("**/attend"):
        page.goto(path)
    cy.post(f"/v1{path}/join").raise_for_status()

    # The next seat is a program that never moves, which voids the match as it always has.
    expect_news(page, f"{bob.name} made no move in time.")
    expect(page.locator("#seats small").first).to_have_text("Seat 0 · you · ran out of time")
    result = ada.get(f"/v1{path}").json()["result"]
    assert [each["reason"] for each in result["forfeits"]] == ["timeout", "no_show"]


def test_a_guest_who_is_slow_to_open_is_told_so(visit, server, ada, bob):
    path = start("ghost", None, ada, None, clock={"move_ms": 1000})
    page = visit(server, path, bob)
    with page.expect_response("**/attend"):
        button(page, "Take the seat").click()
    server.player("cy").post(f"/v1{path}/join").raise_for_status()
    expect(page.locator("#seats small").first).to_have_text("Seat 0 · you · ran out of time")


def test_a_resignation_is_announced_and_shows_to_the_end(visit, server, ada, bob):
    cy = server.player("cy")
    path = start("ghost", ada, bob, cy)
    hers, his = visit(server, path, ada), visit(server, path, bob)
    his.on("dialog", lambda dialog: dialog.accept())
    button(his, "Resign").click()
    expect_news(hers, f"{bob.name} resigned. {cy.name} to move.")
    expect(hers.locator("#seats small").nth(1)).to_have_text("Seat 1 · resigned")
    expect_news(his, f"You are out. {cy.name} to move.")
    expect(his.get_by_role("button")).to_have_count(0)

    cy.post(f"/v1{path}/resign").raise_for_status()
    expect(hers.locator("#board td:last-child")).to_have_text(["5", "out", "out"])


def test_a_player_who_has_lost_every_life_cannot_resign(visit, server, ada, bob):
    path = start("ghost", ada, bob, cy := server.player("cy"), options={"lives": 1})
    page = visit(server, path, bob)
    send(ada, path, type="add", letter="c")
    button(page, "Challenge").click()
    expect_news(page, f"You are out. {cy.name} to move.")
    expect(page.locator("#actions > *")).to_have_text(["New match"])
    assert not ada.get(f"{path}/scene").json()["is_out"]


def test_a_guest_leaves_a_lobby_and_the_others_go_on_waiting(visit, server, ada, bob):
    path = start("ghost", ada, None, None)
    host, guest = visit(server, path, ada), visit(server, path, bob)
    button(guest, "Take the seat").click()
    expect(host.locator("#seats .name")).to_have_text([ada.name, bob.name])
    button(guest, "Leave my seat").click()
    expect(button(guest, "Take the seat")).to_be_visible()
    expect(host.locator("#seats .name")).to_have_text([ada.name])
    assert bob.get("/overview").json()["yours"] == []

    for name in ("cy", "di"):
        server.player(name).post(f"/v1{path}/join").raise_for_status()
    expect_news(host, "Your move.")


def test_a_seat_is_kept_for_a_guest_who_was_named_and_nobody_leaves_in_play(server, ada, bob):
    path = start("ghost", ada, bob, None)
    bob.post(f"{path}/leave").raise_for_status()
    match = ada.get(f"/v1{path}").json()
    assert (match["players"][1], match["joined"]) == (bob.name, [True, False, False])
    assert "call it off" in ada.post(f"{path}/leave").json()["detail"]
    assert "resign" in bob.post(f"{start('nim', ada, bob)}/leave").json()["detail"]

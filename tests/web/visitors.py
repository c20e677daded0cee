"""A person at a browser, and the things that tests have them do."""

import json
import re
from contextlib import suppress

from playwright.sync_api import Error, expect

from tests.servers import PATIENCE, eventually, unique

KEY = "open sesame"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
OVER = re.compile(r"won\.|A draw\.")


class Visitor:
    """`excused` matches what Chromium logs of the failed requests that the test brings about."""

    def __init__(self, browser, url, player, excused=None, **device):
        origins = []
        if player:
            kept = json.dumps({"name": player.name, "token": player.token})
            origins = [
                {"origin": url, "localStorage": [{"name": "pencilpit.player", "value": kept}]}
            ]
        self._context = browser.new_context(
            base_url=url, storage_state={"origins": origins}, reduced_motion="reduce", **device
        )
        self._context.set_default_timeout(PATIENCE * 1000)
        self._url, self._excused, self._faults = url, excused, []
        self._context.on("console", self._on_console)
        self._context.on("weberror", lambda error: self._faults.append(str(error.error)))
        self._context.on("request", self._on_request)
        self.page = self._context.new_page()

    def _on_console(self, message):
        is_excused = self._excused and re.search(f"Failed to load.*({self._excused})", message.text)
        if message.type in ("error", "warning") and not is_excused:
            self._faults.append(f"{message.text} at {message.location['url']}")

    def _on_request(self, request):
        if not request.url.startswith(f"{self._url}/"):
            self._faults.append(f"An outside request: {request.url}")

    def leave(self):
        self._context.close()
        return self._faults


def close_tabs(browser):
    """Close every tab, asking until it has gone. Do so before closing a context.

    Chromium forgets a request to close if a navigation commits meanwhile. Playwright's `close`, of
    a page or a context, asks once and then waits without limit.
    """
    devtools = browser.new_browser_cdp_session()

    def are_gone():
        tabs = devtools.send("Target.getTargets", {"filter": [{"type": "page"}]})["targetInfos"]
        for tab in tabs:
            with suppress(Error):  # It has just gone.
                devtools.send("Target.closeTarget", {"targetId": tab["targetId"]})
        return not tabs

    eventually(are_gone)
    devtools.detach()


def member(server, stem):
    """A new player of the server that has a registration key."""
    body = {"name": unique(stem), "registration_key": KEY}
    return server.client(**server.public.post("/v1/players", json=body).json())


def start(game, *players, **terms):
    """The page of a new match. A player is a client, a house bot's name, or None."""
    clients = [each for each in players if hasattr(each, "token")]
    body = {"players": [getattr(each, "name", each) for each in players], **terms}
    reply = clients[0].post(f"/v1/games/{game}/matches", json=body).raise_for_status()
    path = f"/games/{game}/matches/{reply.json()['id']}"
    for client in clients[1:]:
        client.post(f"/v1{path}/join").raise_for_status()
    return path


def send(client, path, **move):
    """Make a move through the API, as soon as it is this player's turn."""
    turn = client.get(f"/v1{path}", params={"wait": PATIENCE}).json()["turn"]
    client.post(f"/v1{path}/moves", json={"turn": turn, "move": move}).raise_for_status()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def square(page, label):
    """The square whose label for screen readers starts so."""
    return page.locator(f'.grid .cell[aria-label^="{label}"]')


def is_my_turn(page):
    """Waits until the board takes a move, or is a replay."""
    page.locator("#board.to-move, #replay:visible").wait_for()
    return page.locator("#replay").is_hidden()


def expect_news(page, text):
    expect(page.locator("#news")).to_have_text(text)


def record_of(server, page):
    path = re.search(r"/games/[^?]+", page.url)[0]
    return server.public.get(f"/v1{path}/record").raise_for_status().json()


def expect_to_fit(page):
    widths = page.evaluate("[document.documentElement.scrollWidth, visualViewport.width]")
    assert widths[0] <= min(widths[1], page.viewport_size["width"]), f"{page.url} is too wide"

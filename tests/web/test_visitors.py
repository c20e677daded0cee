"""What the site's other tests rely on when they end."""

from tests.web.visitors import Visitor, close_tabs

LEAVE_SLOWLY = """() => {
    onpagehide = () => {
        for (const end = Date.now() + 400; Date.now() < end; );
    };
    setTimeout(() => location.assign("/games/nim"));
}"""


def test_a_tab_closes_while_a_navigation_commits(visit, browser, server):
    page = visit(server, "/")
    with page.expect_request("**/games/nim"):
        page.evaluate(LEAVE_SLOWLY)
    page.wait_for_timeout(150)  # Into the commit. A miss can only let the test pass.
    close_tabs(browser)
    assert page.is_closed()


def test_an_error_just_before_the_tabs_close_is_a_fault(browser, server):
    visitor = Visitor(browser, server.url, None)
    visitor.page.evaluate("console.error('Last words')")
    close_tabs(browser)
    assert [fault.partition(" at ")[0] for fault in visitor.leave()] == ["Last words"]

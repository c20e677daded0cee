"""Both SDKs, and the `bot` command, with nginx between them and the server."""

import pytest

from tests.cli.author import Author
from tests.servers import PATIENCE, eventually


@pytest.mark.parametrize("prefix", ["", "/302", "/307", "/308"])
def test_a_bot_plays_through_a_redirect_to_https(user, front, prefix):
    assert user.does("play", front.http + prefix) == "rules"
    assert sum(line.startswith("http ") for line in front.seen()) == 1


def test_a_token_does_not_follow_to_another_host_but_a_spectator_does(user, front, ada):
    elsewhere = front.https.replace("localhost", "127.0.0.1")
    for action, variables in [("me", {"TOKEN": ada.token}), ("play", {})]:
        told = user.fails(action, f"{front.http}/away", **variables)
        assert f"redirects to {elsewhere}, and a token does not follow" in told
    assert not any(" 127.0.0.1 " in line for line in front.seen())
    assert user.does("watch", f"{front.http}/away".replace("//", "//ada:pw@")) == "nim"
    eventually(lambda: "https 127.0.0.1 200 GET /v1/games/nim -" in front.seen())


def test_a_token_does_not_follow_out_of_https(user, front, ada):
    assert "does not follow" in user.fails("me", f"{front.https}/down", TOKEN=ada.token)
    assert not any(line.startswith("http ") for line in front.seen())


def test_a_redirect_that_leads_to_no_api_is_named(user, front):
    assert "redirects in a circle" in user.fails("watch", f"{front.http}/circle")
    assert "/sign-in, which is not its API" in user.fails("watch", f"{front.http}/portal")


@pytest.mark.parametrize("status", ["500", "522", "302"])
def test_a_running_bot_outlasts_the_proxys_own_pages(user, front, status):
    bot = user.start("play", f"{front.https}/flaky")
    assert bot.stdout.readline() == "thinking\n"
    (front.folder / status).touch()
    bot.stdin.close()
    eventually(lambda: bot.poll() is not None or "".join(front.seen()).count(f" {status} GET ") > 2)
    (front.folder / status).unlink()
    assert bot.wait(PATIENCE) == 0, bot.stderr.read()
    assert bot.stdout.read() == "rules\n"


def test_a_bad_certificate_is_named_with_its_cure(user, front):
    del user.env["SSL_CERT_FILE"], user.env["NODE_EXTRA_CA_CERTS"]
    for url in (front.https, front.http):
        told = user.fails("watch", url)
        assert f"The certificate of {front.https} is not trusted: self-signed certificate" in told
        assert "SSL_CERT_FILE" in told or "NODE_EXTRA_CA_CERTS" in told


def test_https_to_a_plain_port_is_named(user, front):
    assert "does not speak TLS" in user.fails("watch", front.http.replace("http", "https"))


def test_a_password_in_the_url_serves_a_spectator_and_is_refused_beside_a_token(user, front, ada):
    url = front.https.replace("//", "//ada:p%40ss@")
    assert user.does("watch", f"{url}/members") == "nim"
    for told in (user.fails("me", f"{url}/members", TOKEN=ada.token), user.fails("play", url)):
        assert f"Take the user and password out of the URL of {front.https}" in told
        assert "p%40ss" not in told


@pytest.mark.parametrize("first", ["before the move", "by https"])
def test_the_commands_kept_token_survives_a_move_to_https(server, front, tmp_path, first):
    author = Author(tmp_path, {"SSL_CERT_FILE": front.certificate})
    bot = author.write()

    def play(url):
        author.run(f"pencilpit bot {bot} --game nim --url {url} --matches 2")

    if first == "by https":
        play(front.https)
    else:
        (front.folder / "plain").touch()
        play(front.http)
        (front.folder / "plain").unlink()
    play(front.http)
    play(front.https)

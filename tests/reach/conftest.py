"""Reaching a server with real clients, and through real proxies. `make test-reach` runs these."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.reach.nginx import nginx
from tests.servers import PATIENCE, environment

HERE = Path(__file__).parent
COMMANDS = {
    "python": [sys.executable, "-P", HERE / "user.py"],
    "typescript": ["node", HERE / "user.mjs"],
}


@pytest.fixture
def front(server, tmp_path_factory):
    with nginx(tmp_path_factory.mktemp("nginx"), server.url) as running:
        yield running


class User:
    """Runs a program of one SDK. It trusts nginx's certificate, and has no proxy unless given."""

    def __init__(self, command, certificate, stack):
        self._command, self._stack = command, stack
        self.env = {k: v for k, v in environment().items() if not k.lower().endswith("_proxy")}
        self.env |= {"SSL_CERT_FILE": certificate, "NODE_EXTRA_CA_CERTS": certificate}

    def start(self, action, url, **variables):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        env = self.env | variables | {"PENCILPIT_URL": url}
        process = subprocess.Popen([*self._command, action], env=env, text=True, **pipes)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def does(self, action, url, **variables):
        """The last word that it prints."""
        process = self.start(action, url, **variables)
        printed, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == 0, errors
        return printed.split()[-1]

    def fails(self, action, url, **variables):
        """The message of its `Unreachable`."""
        _, errors = self.start(action, url, **variables).communicate(timeout=PATIENCE)
        assert errors.startswith("Unreachable: "), errors
        return errors


@pytest.fixture(params=COMMANDS)
def user(request, front):
    with ExitStack() as stack:
        yield User(COMMANDS[request.param], front.certificate, stack)

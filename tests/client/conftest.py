import sys

import pytest

from pencilpit_client import Client
from tests.servers import unique


@pytest.fixture
def sdk(server):
    """A registered player's client."""
    with Client(server.url) as client:
        client.name = client.register(unique("sdk")).name
        yield client


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Loading takes over the interpreter, so this puts it back."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "argv", [*sys.argv])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name, module in list(sys.modules.items()):
            if str(vars(module).get("__file__")).startswith(str(tmp_path)):
                del sys.modules[name]

    def write(source, name="mine.py"):
        forget()
        (tmp_path / name).write_bytes(source if isinstance(source, bytes) else source.encode())
        return name

    yield write
    forget()

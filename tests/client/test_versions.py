import os
import shutil
import sys
from pathlib import Path

import pytest

from pencilpit_client.source import Source, find
from pencilpit_client.versions import program_version

IMPORTS = {
    "ES module": ("node a.mjs", 'import { x } from "./lib/b.mjs";', "lib/b.mjs"),
    "bare import": ("node a.mjs", "import './b.mjs'", "b.mjs"),
    "dynamic import": ("node a.mjs", "await import(`./b.mjs`)", "b.mjs"),
    "CommonJS folder": ("node a.js", "const b = require('./b')", "b/index.js"),
    "JSON": ("node a.js", "require('./b.json')", "b.json"),
    "TypeScript": ("node a.ts", 'export * from "./b.js"', "b.ts"),
    "Python": ("python a.py", "def f():\n  import b.c", "b/c.py"),
    "Python, from": ("python a.py", "from b import c", "b/c.py"),
    "Python, -m": ("python -m a", "import b", "b.py"),
    "sourced shell": ("sh a.sh", '. "$(dirname "$0")/settings"', "settings"),
    "wrapped script": ("sh a.sh", 'exec python3 "$HERE/b.py"', "b.py"),
    "wrapped executable": ("sh a.sh", "exec ./b --fast", "b"),
    "Ruby": ("ruby a.rb", "require_relative 'lib/b'", "lib/b.rb"),
    "Perl": ("perl a.pl", 'use lib "$FindBin::Bin/mine";\nuse B::C;', "mine/B/C.pm"),
    "PHP": ("php a.php", "<?php require_once __DIR__ . '/b.php';", "b.php"),
    "Lua": ("lua a.lua", 'local b = require("lib.b")', "lib/b.lua"),
}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    Path(name).chmod(0o755)


def version(command):
    """Without looking for the interpreter, which need not be installed."""
    return program_version(Source(command, None, tuple(command.split())))


@pytest.mark.parametrize(("command", "code", "imported"), IMPORTS.values(), ids=IMPORTS)
def test_a_version_follows_what_is_imported_and_nothing_else(command, code, imported):
    main = command.split()[-1]
    save(main if "." in main else f"{main}.py", code)
    save(imported, "1")
    before = version(command)
    save(f"other{Path(imported).suffix}", "1")
    assert version(command) == before
    save(imported, "2")
    assert version(command) != before


def test_imports_are_followed_through_cycles_and_wherever_the_folder_is():
    save("one/a.py", "import pack.b")
    save("one/pack/b.py", "from . import c")
    save("one/pack/c.py", "from .b import x")
    shutil.copytree("one", "two")
    assert version("python one/a.py") == version("python two/a.py")
    save("two/pack/c.py", "from .b import y")
    assert version("python one/a.py") != version("python two/a.py")


@pytest.mark.parametrize("command", ["./bin/engine", "./bin/engine weights", "engine --depth 3"])
def test_a_version_follows_the_executable(command, monkeypatch):
    monkeypatch.setenv("PATH", str(Path("bin").absolute()), prepend=os.pathsep)
    save("weights", "1")
    save("bin/engine", "1")
    before = program_version(find(command))
    save("bin/engine", "2")
    assert program_version(find(command)) != before


def test_a_version_follows_javas_classes():
    save("out/Main.class", "1")
    before = version("java -cp out Main")
    save("out/Main$Search.class", "2")
    assert version("java -cp out Main") != before


def test_a_scripts_log_is_no_part_of_its_version():
    save("a.sh", "tee moves.log")
    before = version("sh a.sh")
    save("moves.log", "1")
    assert version("sh a.sh") == before


@pytest.mark.parametrize(
    ("given", "released"),
    [
        ("a.sh", "21c3b2df"),
        ("sh a.sh --deep", "d2b23225"),
        (f"{sys.executable} b.py", "45e5ffe9"),
        ("./c", "4e0b3054"),
    ],
    ids=["script", "arguments", "interpreter's path", "executable"],
)
def test_a_program_keeps_the_version_that_the_first_release_gave_it(given, released):
    for name, text in {"a.sh": "#!/bin/sh\ncat", "b.py": "import json", "c": "ELF"}.items():
        save(name, text)
    assert program_version(find(given)) == released

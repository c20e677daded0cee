import json
import subprocess

import pytest

from pencilpit.hosting import building
from pencilpit.hosting.building import BuildFailed, build
from pencilpit.hosting.bundles import pack, read_files
from pencilpit.hosting.cores import claim_cores
from pencilpit.hosting.sandbox import NoSandbox, Sandbox
from pencilpit.hosting.sandboxed_bot import SandboxedBot
from pencilpit_client import BotError
from pencilpit_client.compiling import write_files
from pencilpit_client.source import find
from pencilpit_client.versions import program_version
from tests.hosting.programs import PROGRAMS
from tests.hosting.sandboxes import PATIENCE, TURN, OneFile, bundle_of, first_move, sandboxed

TAKE = {"type": "take", "count": 1}


@pytest.fixture(scope="module")
def sandbox():
    """With rlimits, which are what a runtime that reserves much memory may not bear."""
    with Sandbox(use_cgroups=False) as made:
        yield made


@pytest.fixture
def write(tmp_path, monkeypatch, sandbox):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def write(files):
        write_files(tmp_path / "ada", bundle_of(files).files())
        return tmp_path / "ada"

    return write


def test_this_machine_has_every_language(sandbox):
    assert sandbox.languages == list(PROGRAMS)


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_bot_of_several_files_is_built_and_moves(sandbox, language):
    assert bundle_of(PROGRAMS[language]).language == language
    assert first_move(sandbox, PROGRAMS[language]) == TAKE


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_file_brings_the_neighbours_that_it_uses_and_no_others(write, language):
    files = PROGRAMS[language]
    folder = write(files | {"secrets.txt": "", "other.c": "", "Other.java": "", "other.py": ""})
    assert pack(str(folder / next(iter(files)))).digest == bundle_of(files).digest


@pytest.mark.parametrize(
    ("language", "given"), [("c", ""), ("java", "bot.java"), ("rust", "bot.rs")]
)
def test_the_same_source_runs_with_no_sandbox(write, language, given):
    source = find(str(write(PROGRAMS[language]) / given))
    said = subprocess.run(source.command, input=TURN + b"\n", capture_output=True).stdout
    assert json.loads(said) == TAKE
    assert source.file_stem == ("bot" if given else "ada")


def test_an_edit_to_any_source_file_is_compiled_and_is_a_new_version(write):
    folder = write(PROGRAMS["c"])
    before = find(str(folder / "bot.c"))
    version = program_version(before)
    (folder / "words.c").write_text('const char *verb(void) { return "give"; }')
    after = find(str(folder / "bot.c"))
    assert program_version(after) != version
    assert b"give" in subprocess.run(after.command, input=b"\n", capture_output=True).stdout


def test_the_author_gets_the_compilers_words_in_either_place(sandbox, write):
    files = {"bot.c": "int main(void) {\n  return nothing;\n}"}
    words = r"(?s)bot.c does not compile:.*bot.c:2:\d+: error: .*nothing"
    with pytest.raises(BuildFailed, match=words):
        build(sandbox, bundle_of(files))
    with pytest.raises(BotError, match=words):
        find(str(write(files)))


def test_a_build_cannot_read_this_machines_files(sandbox, tmp_path):
    (canary := tmp_path / "canary.h").write_text("#error canary-sings")
    with pytest.raises(BuildFailed, match="No such file") as failed:
        build(sandbox, bundle_of({"bot.c": f'#include "{canary}"\nint main(void) {{}}'}))
    assert "canary-sings" not in str(failed.value)


def test_a_crate_is_refused_by_name(sandbox):
    files = {"Cargo.toml": '[dependencies]\nserde = "1"', "src/main.rs": "fn main() {}"}
    with pytest.raises(BuildFailed, match="depends on serde"):
        build(sandbox, bundle_of(files))


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"bot.py": "def play(match)\n"}, "SyntaxError in /bot/bot.py, line 1"),
        (
            {"bot.py": "import no_such_module\ndef play(match): 0"},
            "No module named 'no_such_module'",
        ),
        ({"bot.js": "process.stdin; nothing();"}, "ReferenceError: nothing is not defined"),
    ],
)
def test_a_bot_that_does_not_start_says_why_in_its_own_words(sandbox, files, words):
    with sandboxed(sandbox, files) as bot, pytest.raises(BotError, match=words):
        bot.start()


def test_parameters_travel_in_the_bundle(sandbox, write):
    folder = write({"bot.py": "def play(match, depth=1):\n    return depth"})
    built = build(sandbox, pack(f"{folder}/bot.py:depth=3"))
    with SandboxedBot(sandbox, built, claim_cores(1)[0], OneFile()) as bot:
        assert bot.move(TURN, PATIENCE).move == b"3"


def test_a_missing_toolchain_is_the_machines_fault(sandbox, monkeypatch):
    with Sandbox() as fresh:
        monkeypatch.setenv("PATH", "")
        with pytest.raises(NoSandbox, match="Rust needs rustc, which is not installed"):
            build(fresh, bundle_of(PROGRAMS["rust"]))


def test_the_oldest_builds_are_deleted_once_they_all_take_too_much(sandbox, monkeypatch):
    monkeypatch.setattr(building, "_KEPT_BYTES", 25_000)
    sources = (b"def play(match): ...\n#" + each * 10_000 for each in (b"a", b"b", b"c"))
    folders = [build(sandbox, read_files("bot", {"bot.py": each})).folder for each in sources]
    assert [each.exists() for each in folders] == [False, True, True]

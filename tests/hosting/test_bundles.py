import io
import stat
import zipfile
from random import Random

import pytest

from pencilpit.hosting.bundles import BundleError, pack, read_files, read_upload
from pencilpit_client.compiling import write_files

PLAY = b"def play(match):\n    return 1\n"
MAIN = b"int main(void) {}\n"
FILES = {"bot.py": PLAY, "data/caf\u00e9.txt": b"1 2 3"}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


FINDERS = zipped(
    {
        "ada/": b"",
        "ada/.DS_Store": b"x",
        "ada/data/cafe##.txt": b"1 2 3",
        "ada/bot.py": PLAY,
        "ada/__pycache__/bot.cpython-311.pyc": b"x",
        "ada/Icon\r": b"",
        "ada/env/pyvenv.cfg": b"",
        link("ada/env/bin/python"): b"/usr/bin/python3",
        "ada/.git/" + "long/" * 60 + "name": b"",
        "__MACOSX/ada/._Icon\r": b"x",
        "ada/env/lib/main.py": PLAY,
        "__MACOSX/ada/._bot.py": b"x",
    }
).replace(b"##", "\u0301".encode())
WINDOWS = zipped(
    {
        "My Bot\\ada\\": b"",
        "My Bot\\ada\\bot.py": PLAY,
        "My Bot\\ada\\data\\caf#.txt": b"1 2 3",
        "My Bot\\Thumbs.db": b"x",
        "desktop.ini": b"x",
    }
).replace(b"caf#", "caf\u00e9".encode("cp437"))


def test_a_folder_and_every_zip_of_it_are_one_bundle(tmp_path):
    write_files(tmp_path / "ada", FILES | {".env": b"KEY=1", ".git/config": b"", "Icon\r": b""})
    (tmp_path / "ada.ZIP").write_bytes(FINDERS)
    bundle = pack(f"{tmp_path}/ada/")
    assert (bundle.files(), bundle.entry, bundle.name) == (FILES, "bot.py", "ada")
    assert bundle == pack(str(tmp_path / "ada.ZIP")) == read_files("ada", FILES)
    assert (
        bundle == read_upload("C:\\fakepath\\ada.zip", WINDOWS) == read_upload("ada", bundle.data)
    )
    assert bundle.digest != read_files("ada", FILES | {"data/more.txt": b""}).digest


def test_a_bundle_keeps_the_entry_and_the_parameters_that_were_given(tmp_path):
    write_files(tmp_path, {"House-Zo\u00eb.py": b"import bot\n" + PLAY, "bot.py": PLAY})
    bundle = pack(f"{tmp_path}/House-Zo\u00eb.py:depth=3")
    again = read_upload("upload.zip", bundle.data)
    assert (again.digest, again.entry) == (bundle.digest, "House-Zo\u00eb.py")
    assert again.manifest.parameters == (("depth", "3"),)
    assert bundle.name == "my-House-Zoe"


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        ({"agent.py": PLAY, "board.py": b"", "test_agent.py": PLAY}, "agent.py"),
        ({"agent.py": PLAY, "old/bot.py": PLAY}, "agent.py"),
        ({"agent.py": PLAY, "Bot.PY": b"from agent import play"}, "Bot.PY"),
        ({"bot.js": b"", "index.js": b"process.stdin", "node_modules/a/main.js": b""}, "index.js"),
        (
            {"engine.cc": b"int\nmain()\n{}", "search.cc": b"// main() calls", "gen.py": b""},
            "engine.cc",
        ),
        (
            {"Cargo.toml": b"", "src/main.rs": b"fn main() {}", "build.rs": b"fn main() {}"},
            "src/main.rs",
        ),
        ({"agent.py": PLAY.decode().encode("utf-16"), "board.py": b""}, "agent.py"),
    ],
)
def test_a_folder_starts_from_the_file_that_its_author_would_expect(files, entry):
    assert read_files("ada", files).entry == entry


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({"bot.py": PLAY, "../out.py": b""}), r"ada.zip, \.\./out.py lies outside"),
        (zipped({"bot.py": PLAY, "a\\..\\..\\out.py": b""}), "out.py lies outside"),
        (zipped({"/tmp/out.py": PLAY}), "/tmp/out.py lies outside"),
        (zipped({"C:\\out.py": PLAY}), "out.py lies outside"),
        (zipped({"bot.py": PLAY, link("key"): b"../key"}), "ada.zip, key is a link"),
        (zipped({"bot.py": PLAY, link("keys/"): b".."}), "keys is a link"),
        (zipped({"bot.py": PLAY, ".git/../../x": b""}), "x lies outside"),
        (zipped({"bot.py": PLAY, "big": bytes(2 << 20)}), "2.0 MB unpacked.* largest file is big"),
        (zipped({f"{n}.txt": b"" for n in range(1001)}), "holds 1,001 files"),
        (zipped({"bot.py": PLAY, "./bot.py": PLAY}), "holds bot.py twice"),
        (zipped({"bot.py": PLAY, "bot.py/x": b""}), "holds bot.py twice"),
        (zipped({"a\nb.py": PLAY}), r"the name 'a\\nb.py'"),
        (zipped({"a" * 300: PLAY}), "over 255 bytes"),
        (zipped({"bot.py": PLAY}, zipfile.ZIP_BZIP2), "bot.py is compressed in an unusual way"),
        (zipped({"a.py": PLAY, "b.c": MAIN}), "not clear which file of ada.zip .*: a.py, b.c"),
        (zipped({"Bot.class": b""}), "ada.zip holds no source file in Python, "),
        (zipped({}), "holds no source file"),
        (zipped({"bot.py": PLAY})[:-30], "ada.zip is not a zip, or is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_by_name(data, message):
    with pytest.raises(BundleError, match=message):
        read_upload("ada.zip", data, largest=1 << 20)


def test_a_zip_that_understates_a_size_is_not_unpacked_in_full():
    size = (2 << 20).to_bytes(4, "little")
    data = zipped({"bot.py": bytes(2 << 20)}).replace(size, (9).to_bytes(4, "little"))
    with pytest.raises(BundleError, match="damaged"):
        read_upload("ada.zip", data, largest=1 << 20)


def test_any_damage_to_a_zip_is_harmless_or_is_refused():
    rng, refused = Random(1), 0
    for _ in range(1500):
        data = bytearray(FINDERS)
        for _ in range(rng.randint(1, 4)):
            data[rng.randrange(len(data))] = rng.choice([0, 1, 255, rng.randrange(256)])
        try:
            bundle = read_upload("ada.zip", bytes(data))
        except BundleError:
            refused += 1
        else:
            assert read_upload("ada.zip", bundle.data) == bundle
    assert 0 < refused < 1500


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("linked", "In linked, key is a link"),
        ("notes.txt", "notes.txt is not a folder, a zip, or a source file in Python"),
        ("nots.txt", "did you mean notes.txt"),
        ("java -jar bot.jar", "give a bot's source, not its command"),
        ("inner/bot.js", "imports .*shared.js; give a folder that holds them both"),
    ],
)
def test_an_argument_that_cannot_be_handed_in_says_why(tmp_path, monkeypatch, given, message):
    monkeypatch.chdir(tmp_path)
    files = {"notes.txt": b"", "shared.js": b"", "inner/bot.js": b"require('../shared.js')"}
    write_files(tmp_path, files | {"linked/bot.py": PLAY})
    (tmp_path / "linked" / "key").symlink_to(tmp_path / "notes.txt")
    with pytest.raises(BundleError, match=message):
        pack(given)

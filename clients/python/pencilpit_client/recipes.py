"""How a bot in C, C++, Java or Rust is compiled: alike on its author's machine and in a sandbox."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from pencilpit_client.errors import BotError
from pencilpit_client.languages import can_start, language_of, own_sources
from pencilpit_client.python_file import decode_text

PROGRAM = ".program"
"""The one file that a build makes: an executable, or a jar."""
TOOLS = {
    "c": ("cc",),
    "c++": ("c++",),
    "java": ("javac", "jar", "java"),
    "rust": ("rustc", "cc"),
}

_STANDARDS = {"c": "-std=gnu17", "c++": "-std=gnu++20"}
_JAVA_TYPE = r"(?:class|record|enum|interface)\s+([\w$]+)"
_JAVA_MODIFIERS = r"(?:(?:public|final|abstract|sealed)[ \t]+){0,3}"


@dataclass(frozen=True)
class Recipe:
    files: Mapping[str, bytes]
    """What the folder must hold that the commands are run in."""
    commands: list[list[str]]


def make_recipe(entry: str, files: Mapping[str, bytes], out: str) -> Recipe:
    """Its commands leave `PROGRAM` in the folder `out`. Raises `BotError`."""
    language, program = language_of(entry), f"{out}/{PROGRAM}"
    texts = {name: decode_text(files[name]) for name in files if language_of(name) == language}
    staged = {**files, **{name: text.encode() for name, text in texts.items()}}
    if language == "rust":
        flags = ["--edition", _rust_edition(files), "-O", "-Cstrip=debuginfo", "--crate-name=bot"]
        return Recipe(staged, [["rustc", *flags, "-o", program, f"./{entry}"]])
    others = [name for name in own_sources(texts) if name != entry]
    if language == "java":
        return _java(entry, others, texts, out)
    assert language is not None
    included = {
        PurePosixPath(name).name
        for text in texts.values()
        for name in re.findall(r'#[ \t]*include[ \t]*"([^"\n]{1,255})"', text)
    }
    units = [entry] + [
        name
        for name in others
        if not can_start(name, texts[name]) and PurePosixPath(name).name not in included
    ]
    flags = [_STANDARDS[language], "-O2", "-pthread", "-I.", "-Iinclude", "-x", language]
    sources = [f"./{name}" for name in units]
    return Recipe(staged, [[*TOOLS[language], *flags, "-o", program, *sources, "-lm"]])


def run_command(entry: str, program: str) -> tuple[str, ...]:
    return ("java", "-jar", program) if language_of(entry) == "java" else (program,)


def _java(entry: str, others: list[str], texts: Mapping[str, str], out: str) -> Recipe:
    """A file is renamed after its public class, since authors name theirs after the bot."""
    text = texts[entry]
    used = [n for n in others if not can_start(n, texts[n]) or PurePosixPath(n).stem in text]
    staged = {}
    for name in (entry, *used):
        public = re.search(rf"(?m)^public[ \t]+{_JAVA_MODIFIERS}{_JAVA_TYPE}", texts[name])
        path = PurePosixPath(name).with_suffix(".java")
        renamed = str(path.with_stem(public[1][:200]) if public else path)
        staged[name if renamed in staged else renamed] = texts[name].encode()
    before_main = re.split(r"\bvoid\s+main\s*\(", text, maxsplit=1)[0]
    types = re.findall(rf"(?m)^{_JAVA_MODIFIERS}{_JAVA_TYPE}", before_main)
    types = types or re.findall(rf"(?m)^[ \t]+{_JAVA_MODIFIERS}{_JAVA_TYPE}", before_main)[:1]
    package = re.search(r"(?m)^[ \t]*package[ \t]+([\w.$]+)", text)
    main = (f"{package[1]}." if package else "") + (types or [PurePosixPath(entry).stem])[-1]
    classes, sources = f"{out}/.classes", [f"./{name}" for name in staged]
    commands = [
        ["javac", "-encoding", "UTF-8", "-proc:none", "-d", classes, *sources],
        ["jar", "-c", f"--file={out}/{PROGRAM}", f"--main-class={main}", "-C", classes, "."],
    ]
    return Recipe(staged, commands)


def _rust_edition(files: Mapping[str, bytes]) -> str:
    try:
        manifest = tomllib.loads(decode_text(files.get("Cargo.toml", b"")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BotError(f"Cargo.toml cannot be read: {error}") from None
    if (crates := manifest.get("dependencies")) and isinstance(crates, dict):
        raise BotError(
            f"Cargo.toml depends on {', '.join(crates)}, but a bot is built with no crates but "
            "the standard library"
        )
    package = manifest.get("package")
    edition = package.get("edition") if isinstance(package, dict) else None
    return edition if isinstance(edition, str) and edition.isdecimal() else "2021"

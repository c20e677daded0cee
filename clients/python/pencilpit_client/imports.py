"""The local files that a program's code imports, found by reading it and not by running it."""

import ast
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from pencilpit_client.languages import INTERPRETERS, SUFFIXES
from pencilpit_client.python_file import read_text

_Reader: TypeAlias = Callable[[Path, str, Path], Iterable[Path]]
"""From a file, its text and the program's folder, the paths that it may import."""

_JS = re.compile(r"""\b(?:from|import|require|new URL)\s*\(?\s*["'`](\.\.?(?:/[^"'`\n]*)?)["'`]""")
_JS_ENDINGS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".json", ".node")
_JS_IMPORTED = (*_JS_ENDINGS, ".wasm", ".jsx", ".tsx")
_LOADS = re.compile(
    r"\b(?:require(?:_relative|_once)?|include(?:_once)?|load(?:file)?|do(?:file)?)\b"
    r"""[^"'\n;]*["']([^"'\n]+)["']"""
)
_PERL_LIBRARIES = re.compile(r"""\buse\s+lib\b[^"'\n;]*["']([^"'\n]+)["']""")
_PERL_MODULES = re.compile(r"\b(?:use|require)\s+([A-Za-z_][\w:]*)")
_SHELL_COMMENT = re.compile(r"^\s*#.*", re.MULTILINE)
_SHELL_WORD = re.compile(r"[\w@+./-]+")
_SOURCED = re.compile(r"(?:^|[;&|]|\bthen|\bdo)\s*(?:\.|source)\s+([^;&|\n]+)", re.MULTILINE)
_VARIABLE_FOLDER = re.compile(r"^(?:[$#]\{?[\w:]+\}?)?/")
_SHEBANG = re.compile(rb"#!.*?\b(python|node|ruby|perl|php|lua|(?:ba|da|k|z)?sh)")
_C_INCLUDES = r'#\s*include\s*"([^"\n]+)"'
_RUST_INCLUDES = r'include(?:_str|_bytes)?!\s*\(\s*"([^"\n]+)"'
_HEADERS = (".h", ".hpp", ".hh")
_LANGUAGES = {**SUFFIXES, ".cts": "node", ".pm": "perl", **INTERPRETERS}
_LANGUAGES |= dict.fromkeys(_HEADERS, "c")


def imported_by(files: Iterable[Path]) -> list[Path]:
    """Directly or not, in an order that depends on the code alone."""
    queue = [(file.resolve(), file.resolve().parent) for file in files]
    seen, given = {file for file, _ in queue}, len(queue)
    for file, folder in queue:
        if (reader := _reader(file)) is None:
            continue
        for path in reader(file, read_text(file), folder):
            if _is_file(path) and (path := path.resolve()) not in seen:
                seen.add(path)
                # What a shell starts is a program of its own, and imports from its own folder.
                queue.append((path, path.parent if reader is _shell else folder))
    return [file for file, _ in queue[given:]]


def python_module(name: str, folder: Path) -> Iterator[Path]:
    """Where the module, and the packages on the way to it, would be."""
    for part in name.split("."):
        folder /= part
        yield folder / "__init__.py"
        yield folder.parent / f"{part}.py"


def _is_file(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113 - Path's own raises


def _reader(file: Path) -> _Reader | None:
    suffix = file.suffix.lower()
    language = _LANGUAGES.get(suffix)
    if language is None:
        with file.open("rb") as stream:
            named = _SHEBANG.match(stream.readline(256))
        language = named[1].decode() if named else "sh" if suffix in (".bash", ".zsh") else None
    return None if language is None else _READERS.get(language, _shell)


def _python(file: Path, text: str, folder: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for each in node.names:
                yield from python_module(each.name, folder)
        elif isinstance(node, ast.ImportFrom):
            base = file.joinpath(*[".."] * node.level).resolve() if node.level else folder
            for each in node.names:
                yield from python_module(f"{node.module or ''}.{each.name}".strip("."), base)


def _javascript(file: Path, text: str, folder: Path) -> Iterator[Path]:
    for name in _JS.findall(text):
        # TypeScript names a file by what it compiles to.
        names = [name, re.sub(r"\.([cm]?)js$", r".\1ts", name)]
        names += [stem + end for stem in (name, f"{name}/index") for end in _JS_ENDINGS]
        paths = (file.parent / each for each in names if each.endswith(_JS_IMPORTED))
        yield from [path for path in paths if _is_file(path)][:1]


def _loaded(file: Path, text: str, folders: Iterable[Path], ending: str) -> Iterator[Path]:
    """Ruby, Perl, PHP and Lua all name a file in quotes, perhaps after its folder's variable."""
    bases = (file.parent, *folders, Path())
    for typed in _LOADS.findall(text):
        name = _VARIABLE_FOLDER.sub("", typed)
        names = [name, name + ending]
        if ending == ".lua":
            names += [name.replace(".", "/") + each for each in (ending, "/init.lua")]
        yield from (base / each for base in bases for each in names)


def _perl(file: Path, text: str, folder: Path) -> Iterator[Path]:
    libraries = [_VARIABLE_FOLDER.sub("", each) for each in _PERL_LIBRARIES.findall(text)]
    folders = [folder, *(folder / each for each in (*libraries, "lib"))]
    yield from _loaded(file, text, folders, ".pl")
    for name in _PERL_MODULES.findall(text):
        yield from (base / f"{name.replace('::', '/')}.pm" for base in (*folders, Path()))


def _shell(file: Path, text: str, folder: Path) -> Iterator[Path]:
    """What it sources, and the local code that it names. Other files may well be its logs."""
    text = _SHELL_COMMENT.sub("", text)
    sourced = set(_SHELL_WORD.findall(" ".join(_SOURCED.findall(text))))
    for word in _SHELL_WORD.findall(text):
        name = word.lstrip("/")
        for path in (file.parent / name, Path(name), file.parent / name.partition("/")[2]):
            is_code = path.suffix.lower() in (".py", ".jar", *INTERPRETERS) or word in sourced
            if _is_file(path) and (is_code or ("/" in word and os.access(path, os.X_OK))):
                yield path
                break


def _c(file: Path, text: str, folder: Path) -> Iterator[Path]:
    """A header comes with the source file of its name."""
    for name in re.findall(_C_INCLUDES, text):
        for path in (file.parent / name, folder / name, folder / "include" / name):
            yield path
            if path.suffix in _HEADERS:
                yield from (path.with_suffix(each) for each in (".c", ".cpp", ".cc", ".cxx"))


def _java(file: Path, text: str, folder: Path) -> Iterator[Path]:
    declared = set(re.findall(r"\b(?:class|record|enum|interface)\s+(\w+)", text))
    for name in sorted(set(re.findall(r"\b[A-Z]\w*", text)) - declared):
        yield file.parent / f"{name}.java"
    for name in re.findall(r"\bimport\s+([\w.]+)\s*;", text):
        yield folder / f"{name.replace('.', '/')}.java"


def _rust(file: Path, text: str, folder: Path) -> Iterator[Path]:
    for name in re.findall(r"\bmod\s+(\w+)\s*;", text):
        for base in (file.parent, file.with_suffix("")):
            yield from (base / f"{name}.rs", base / name / "mod.rs")
    yield from (file.parent / name for name in re.findall(_RUST_INCLUDES, text))


_READERS: dict[str, _Reader] = {
    "c": _c,
    "c++": _c,
    "java": _java,
    "rust": _rust,
    "python": _python,
    "node": _javascript,
    "perl": _perl,
    "ruby": lambda file, text, folder: _loaded(file, text, (folder, folder / "lib"), ".rb"),
    "php": lambda file, text, folder: _loaded(file, text, (folder,), ".php"),
    "lua": lambda file, text, folder: _loaded(file, text, (folder,), ".lua"),
}

"""Where each language's programs are on this machine, and what of it a sandbox must show them."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from pencilpit.hosting.limits import NoSandbox
from pencilpit_client.languages import TITLES

_SYSTEM_PATH = "/usr/bin:/bin"
_OF_A_PREFIX = ("bin", "lib", "lib64", "libexec", "include")
"""Never the whole of one, which may be someone's home, and hold anything."""
_ASK_SECONDS = 30


@dataclass(frozen=True)
class Toolchain:
    programs: Mapping[str, Path] = field(default_factory=dict)
    """By the names that commands call them."""
    shown: tuple[Path, ...] = ()
    """Besides the system's own programs and libraries."""
    variables: Mapping[str, str] = field(default_factory=dict)
    check: tuple[str, ...] = ("true",)
    """A command that succeeds if it works."""


def find_toolchain(language: str) -> Toolchain:
    """Raises `NoSandbox`."""
    try:
        return _FINDERS[language]()
    except FileNotFoundError as error:
        raise NoSandbox(f"{TITLES[language]} needs {error}, which is not installed") from None


def own_packages() -> list[Path]:
    """The folders of pencilpit and of its games, wherever they are installed."""
    from importlib.metadata import entry_points

    plugins = {point.module.partition(".")[0] for point in entry_points(group="pencilpit")}
    found = []
    for name in sorted({"pencilpit", "pencilpit_client", "pencilpit_games"} | plugins):
        if spec := find_spec(name):
            found += spec.submodule_search_locations or ([spec.origin] if spec.origin else [])
    return [Path(each).resolve() for each in found]


def _python() -> Toolchain:
    """The interpreter and the libraries, but of a checkout only its packages."""
    python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    prefix, standard = Path(sys.base_prefix).resolve(), Path(sysconfig.get_path("stdlib")).resolve()
    libraries = [
        Path(each).resolve()
        for each in sys.path
        if Path(each).name in ("site-packages", "dist-packages") and Path(each).is_dir()
    ]
    packages = own_packages()
    # The standard library comes first, or each of its modules would be sought in all the others.
    path = [standard, standard / "lib-dynload", *(each.parent for each in packages), *libraries]
    variables = {
        "PYTHONPATH": os.pathsep.join(dict.fromkeys(map(str, path))),
        "PYTHONUTF8": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    shown = (python, prefix / "lib", prefix / "lib64", *libraries, *packages)
    check = ("python", "-S", "-c", "import pencilpit_client.hosted_worker")
    return Toolchain({"python": python}, shown, variables, check)


def _javascript() -> Toolchain:
    node = _ask("node", "--print", "process.execPath")
    shown = (node, node.parents[1] / "lib", Path("/usr/share/nodejs"), Path("/usr/share/icu"))
    return Toolchain({"node": node}, shown, check=("node", "--eval", "0"))


def _compiler(name: str) -> Toolchain:
    # The system's comes first, as the one on PATH may be a cache that needs a home.
    found = shutil.which(name, path=_SYSTEM_PATH) or _which(name)
    program = Path(found).resolve()
    if "clang" in program.name:  # It goes by the name that it is called.
        program = program.with_name("clang++" if name == "c++" else "clang")
    shown = (*_within(Path("/usr"), program.parents[1]), Path("/etc/alternatives"))
    return Toolchain({name: program}, shown, check=(name, "--version"))


def _java() -> Toolchain:
    homes = [Path(_which("javac")).resolve().parents[1], Path(os.environ.get("JAVA_HOME", "/"))]
    if (home := next((h.resolve() for h in homes if (h / "release").is_file()), None)) is None:
        raise FileNotFoundError("a JDK")
    programs = {name: home / "bin" / name for name in ("java", "javac", "jar")}
    settings = (*Path("/etc").glob("java*"), Path("/etc/crypto-policies"), Path("/usr/share/java"))
    return Toolchain(programs, (home, *settings), check=("javac", "-version"))


def _rust() -> Toolchain:
    root, linker = _ask("rustc", "--print", "sysroot"), _compiler("cc")
    programs = {"rustc": root / "bin" / "rustc", **linker.programs}
    return Toolchain(programs, (*_within(root), *linker.shown), check=("rustc", "--version"))


def _within(*prefixes: Path) -> Iterator[Path]:
    return (prefix / name for prefix in prefixes for name in _OF_A_PREFIX)


def _which(name: str) -> str:
    if (found := shutil.which(name)) is None:
        raise FileNotFoundError(name)
    return found


def _ask(name: str, *arguments: str) -> Path:
    """What is on PATH may be a version manager's stand-in, so the program says where it is."""
    command = [_which(name), *arguments]
    with suppress(OSError, subprocess.SubprocessError):
        said = subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=_ASK_SECONDS
        )
        if (path := Path(os.fsdecode(said.strip()))).is_absolute():
            return path.resolve()
    raise FileNotFoundError(f"a {name} that runs")


_FINDERS: dict[str, Callable[[], Toolchain]] = {
    "python": _python,
    "javascript": _javascript,
    "c": partial(_compiler, "cc"),
    "c++": partial(_compiler, "c++"),
    "java": _java,
    "rust": _rust,
}

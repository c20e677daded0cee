"""From a bundle to a folder and a command that are ready to play. Compilers run in a sandbox."""

import shlex
import shutil
import tempfile
import threading
import weakref
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pencilpit.hosting.bundles import Bundle
from pencilpit.hosting.limits import Limits, NoSandbox
from pencilpit.hosting.mounts import BOT, HOME
from pencilpit.hosting.sandbox import Job, Sandbox
from pencilpit_client.compiling import write_files
from pencilpit_client.errors import BotError
from pencilpit_client.languages import COMPILED, is_python_program, language_of
from pencilpit_client.python_file import decode_text
from pencilpit_client.recipes import PROGRAM, make_recipe

BUILD_LIMITS = Limits(memory_mb=2048, disk_mb=256, cpu_seconds=120)
BUILD_SECONDS = 120

_LARGEST_PROGRAM = 64 << 20
_LONGEST_REPORT = 1 << 14
_BUILDS_KEPT = 256
_KEPT_BYTES = 1 << 30


class BuildFailed(BotError):
    """Its text is the compiler's own."""


@dataclass(frozen=True)
class Built:
    """Its folder lasts for as long as it does."""

    folder: Path
    language: str
    entry: str
    version: str
    parameters: tuple[tuple[str, str], ...]
    protocol: str
    has_play: bool
    """Whether it is a Python file that defines `play`, and not a program."""
    wants_legal: bool
    """Of one that has: a guess, which saves it a request at its first turn."""
    size: int
    """Its files' bytes."""


_kept: OrderedDict[tuple[Path, str], Built] = OrderedDict()
_keeping = threading.Lock()


def build(sandbox: Sandbox, bundle: Bundle, core: int | None = None) -> Built:
    """Raises `BuildFailed` or `NoSandbox`. The latest builds are kept, and not made again."""
    key = sandbox.folder, bundle.digest
    with _keeping:
        built = _kept.pop(key, None)
        if built is not None:
            _kept[key] = built
            return built
    sandbox.require(bundle.language)
    files, manifest = bundle.files(), bundle.manifest
    python = {n: decode_text(files[n]) for n in files if language_of(n) == "python"}
    has_play = bundle.language == "python" and not (
        manifest.protocol or is_python_program(python[bundle.entry])
    )
    if manifest.parameters and not has_play:
        raise BuildFailed(f"{bundle.entry} is a program, which takes no parameters")
    if bundle.language in COMPILED:
        files[PROGRAM] = _compile(sandbox, bundle, files, core)
    built = Built(
        _unpack(sandbox, files),
        bundle.language,
        bundle.entry,
        bundle.version,
        manifest.parameters,
        manifest.protocol,
        has_play,
        any("legal_" in text for text in python.values()),
        sum(map(len, files.values())),
    )
    weakref.finalize(built, shutil.rmtree, built.folder, ignore_errors=True)
    with _keeping:
        _kept[key] = built
        while len(_kept) > _BUILDS_KEPT or sum(each.size for each in _kept.values()) > _KEPT_BYTES:
            _kept.popitem(last=False)
    return built


def java_options(limits: Limits) -> list[str]:
    """Left to itself, a JVM takes its sizes from the whole machine."""
    return [f"-Xmx{limits.memory_mb * 5 // 8}m", "-Xms16m", "-XX:+UseSerialGC", "-XX:-UsePerfData"]


def _compile(
    sandbox: Sandbox, bundle: Bundle, files: Mapping[str, bytes], core: int | None
) -> bytes:
    """The program comes out on stdout, so that a build can write nowhere on this machine."""
    try:
        recipe = make_recipe(bundle.entry, files, HOME)
    except BotError as error:
        raise BuildFailed(str(error)) from None
    steps = [f"cd {BOT}"]
    for name, *arguments in recipe.commands:
        if bundle.language == "java":
            arguments[:0] = [f"-J{option}" for option in java_options(BUILD_LIMITS)]
        steps.append(f"{shlex.join([sandbox.program(bundle.language, name), *arguments])} >&2")
    script = " && ".join([*steps, f"cat {HOME}/{PROGRAM}"])
    folder = _unpack(sandbox, {**recipe.files, ".build": script.encode()})
    try:
        job = Job(bundle.language, ["sh", f"{BOT}/.build"], folder, core, BUILD_LIMITS)
        finished = sandbox.run(job, BUILD_SECONDS)
    finally:
        shutil.rmtree(folder)
    if finished.failure is not None:
        sandbox.check(bundle.language, core)
        words = finished.stderr[:_LONGEST_REPORT].rstrip()
        is_plain = words and finished.failure.startswith("exited")
        how = (
            "does not compile:" if is_plain else f"was not built: the compiler {finished.failure}."
        )
        raise BuildFailed(f"{bundle.entry} {how}\n{words}".rstrip())
    if len(finished.stdout) > _LARGEST_PROGRAM:
        raise BuildFailed(f"{bundle.entry} compiles to more than {_LARGEST_PROGRAM >> 20} MB")
    return finished.stdout


def _unpack(sandbox: Sandbox, files: Mapping[str, bytes]) -> Path:
    """Readable by all, since a bot may run as another user. The folder above keeps others out."""
    try:
        folder = Path(tempfile.mkdtemp(dir=sandbox.folder))
        write_files(folder, files)
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755 if path.is_dir() or path.name == PROGRAM else 0o644)
    except OSError as error:
        raise NoSandbox(f"Cannot unpack a bot into {sandbox.folder}: {error.strerror}") from None
    return folder

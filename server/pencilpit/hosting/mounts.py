"""The files that a sandbox sees, as arguments for bubblewrap."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

BOT = "/bot"
"""The bot's own files, which it cannot change."""
HOME = "/tmp"
"""Where it starts, and may write. It begins with a link to each of its own files."""

_SYSTEM = ("/usr/bin", "/usr/lib", "/usr/lib64", "/bin", "/lib", "/lib64", "/etc/ld.so.cache")
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
"""bubblewrap's own /dev adds terminals, of which the whole machine has only so many."""
_SHARED_MEMORY_BYTES = 1 << 20


def private_paths() -> Iterator[Path]:
    """Those that may hold the runner's keys and data, or other bots."""
    with suppress(OSError):
        yield Path.cwd()
    with suppress(RuntimeError):
        yield Path.home()
    yield Path(tempfile.gettempdir())
    own = platformdirs.PlatformDirs("pencilpit")
    yield from (own.user_data_path, own.user_config_path, own.user_state_path, own.user_cache_path)
    for folder in Path(__file__).resolve().parents:
        if (folder / "pyproject.toml").exists():
            yield folder
            break


class Mounts:
    """What is hidden stays so though it lies within what is shown, and the other way round."""

    def __init__(self, shown: Iterable[Path], hidden: Iterable[Path]) -> None:
        wanted = {path for path in (*map(Path, _SYSTEM), *shown) if path.exists()}
        real, covered = {path.resolve() for path in wanted}, {path.resolve() for path in hidden}
        self._steps: list[tuple[Path, bool]] = []
        """Each a path, and whether to show it. An outer one comes before those within it."""
        for path in sorted(real | covered):
            if (path in real) != self._shows(path):
                self._steps.append((path, path in real))
        self._links: list[str] = []
        for path in sorted(wanted):
            if path.is_symlink() and not self._shows(path.parent.resolve()):
                self._links += ["--symlink", str(path.resolve()), str(path)]

    def arguments(self, folder: Path | None, disk_mb: int) -> list[str]:
        words = ["--proc", "/proc", "--dir", "/dev", "--symlink", "/proc/self/fd", "/dev/fd"]
        for number, stream in enumerate(("stdin", "stdout", "stderr")):
            words += ["--symlink", f"/proc/self/fd/{number}", f"/dev/{stream}"]
        for device in _DEVICES:
            words += ["--dev-bind", device, device]
        for path, size in ((HOME, disk_mb << 20), ("/dev/shm", _SHARED_MEMORY_BYTES)):
            words += ["--perms", "0777", "--size", str(size), "--tmpfs", path]
        sealed, made = ["/"], {Path("/"), Path(HOME)}
        for step, is_shown in self._steps:
            if is_shown:
                # Left to bubblewrap, the folders on the way would be closed to another user.
                for parent in reversed(step.parents):
                    if parent not in made:
                        made.add(parent)
                        words += ["--dir", str(parent)]
                words += ["--ro-bind", str(step), str(step)]
            elif step.is_dir():
                words += ["--tmpfs", str(step)]
                sealed.append(str(step))
            elif step.exists():
                words += ["--ro-bind", os.devnull, str(step)]
        words += self._links
        if folder is not None:
            words += ["--ro-bind", str(folder), BOT]
            for each in folder.iterdir():
                if Path(HOME, each.name) not in made:
                    words += ["--symlink", f"{BOT}/{each.name}", f"{HOME}/{each.name}"]
        return [*words, *(word for path in sealed for word in ("--remount-ro", path))]

    def _shows(self, path: Path) -> bool:
        outer = (is_shown for step, is_shown in reversed(self._steps) if path.is_relative_to(step))
        return next(outer, False)

"""A bot's file, folder or zip, as one canonical zip that is named by its hash.

It holds the bot's files, sorted and uncompressed, with no dates. Its comment is the `Manifest`.
"""

import hashlib
import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import msgspec
from msgspec import Struct

from pencilpit_client.errors import BotError
from pencilpit_client.imports import imported_by
from pencilpit_client.languages import (
    ALL_TITLES,
    files_in,
    find_entry,
    is_made_by_a_tool,
    is_stray,
    language_of,
    own_sources,
)
from pencilpit_client.parameters import WITH_PARAMETERS, parse
from pencilpit_client.player_names import player_name
from pencilpit_client.python_file import decode_text
from pencilpit_client.source import WITH_PROTOCOL, missing_file

LARGEST = 16 << 20
"""Bytes, unpacked."""
MOST_FILES = 1000

_MOST_WITH_STRAYS = 20 * MOST_FILES
_LONGEST_PATH = 255
_LONGEST_MANIFEST = 4096
_VERSION_DIGITS = 8
_IS_ENCRYPTED = 0x1
_IS_UTF_8 = 0x800
_UNIX = 3


class BundleError(BotError):
    """What was handed in cannot be a bot."""


class Manifest(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    entry: str
    """The file that the bot starts from."""
    parameters: tuple[tuple[str, str], ...] = ()
    protocol: str = ""


@dataclass(frozen=True)
class Bundle:
    data: bytes
    manifest: Manifest
    name: str
    """The player's name that `pencilpit bot` would give it. It is no part of the hash."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def version(self) -> str:
        return self.digest[:_VERSION_DIGITS]

    @property
    def entry(self) -> str:
        return self.manifest.entry

    @property
    def language(self) -> str:
        return str(language_of(self.entry))

    def describe_size(self) -> str:
        sizes = {name: len(data) for name, data in self.files().items()}
        return f"{_size(sum(sizes.values()))} unpacked; its largest file is {_largest_file(sizes)}"

    def files(self) -> dict[str, bytes]:
        with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}


def pack(given: str, largest: int = LARGEST) -> Bundle:
    """A BOT argument: a folder, a zip, or a source file with those beside it that it imports."""
    rest, protocol, parameters = split_argument(given)
    try:
        bundle = _pack(rest, Path(os.path.abspath(Path(rest).expanduser())), largest)  # noqa: PTH100
    except OSError as error:
        raise BundleError(f"Cannot read {error.filename or rest}: {error.strerror}") from None
    if not (protocol or parameters):
        return bundle
    return _seal(bundle.files(), Manifest(bundle.entry, parameters, protocol), bundle.name)


def split_argument(given: str) -> tuple[str, str, tuple[tuple[str, str], ...]]:
    """The path, and the protocol before it or the parameters after it."""
    if not os.path.lexists(Path(given).expanduser()):
        if prefixed := WITH_PROTOCOL.fullmatch(given):
            return prefixed[2], prefixed[1].lower(), ()
        if parts := WITH_PARAMETERS.fullmatch(given):
            return parts[1], "", parse(parts[2])
    return given, "", ()


def read_upload(filename: str, data: bytes, largest: int = LARGEST) -> Bundle:
    """One source file, or a zip. A bundle's own data gives that bundle again."""
    path = PurePosixPath(filename.replace("\\", "/"))
    if path.suffix.lower() == ".zip" or data.startswith((b"PK\3\4", b"PK\5\6")):
        files, manifest = _unzip(path.name, data, largest)
        return _gather(path.name, path.stem, files, largest, manifest)
    _require_source(path.name)
    return _gather(path.name, path.stem, [(path.name, data)], largest, Manifest(path.name))


def read_files(name: str, files: Mapping[str, bytes], largest: int = LARGEST) -> Bundle:
    """The files of a folder of that name, by their paths."""
    return _gather(name, name, files.items(), largest)


def _pack(given: str, path: Path, largest: int) -> Bundle:
    if given and path.is_dir():
        files = _read(given, path, list(files_in(path)), largest)
        return _gather(given, path.name, files, largest)
    if not path.is_file():
        if " " in given.strip() and not os.path.lexists(path):
            raise BundleError(f"There is no file {given}; give a bot's source, not its command")
        raise BundleError(missing_file(given, Path(given).expanduser()))
    if path.suffix.lower() == ".zip":
        return read_upload(path.name, path.read_bytes(), largest)
    _require_source(given)
    file = path.resolve()
    names = [file.name]
    for each in imported_by([file]):
        if not each.is_relative_to(file.parent):
            raise BundleError(f"{given} imports {each}; give a folder that holds them both")
        names.append(each.relative_to(file.parent).as_posix())
    if language_of(file.name) == "javascript" and file.with_name("package.json").is_file():
        names.append("package.json")
    files = _read(given, file.parent, list(dict.fromkeys(names)), largest)
    return _gather(given, path.stem, files, largest, Manifest(file.name))


def _read(given: str, folder: Path, names: list[str], largest: int) -> list[tuple[str, bytes]]:
    found = {name: (folder / name).lstat() for name in names}
    for name, status in found.items():
        _refuse_link(given, name, status.st_mode)
        if not stat.S_ISREG(status.st_mode):
            raise BundleError(f"In {given}, {name} is not an ordinary file")
    _require_fit(given, {name: status.st_size for name, status in found.items()}, largest)
    return [(name, (folder / name).read_bytes()) for name in names]


def _unzip(
    given: str, data: bytes, largest: int
) -> tuple[list[tuple[str, bytes]], Manifest | None]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if len(archive.infolist()) > _MOST_WITH_STRAYS:
                raise BundleError(f"{given} holds far more than {MOST_FILES:,} files")
            members = []
            for member in archive.infolist():
                typed = _decode_name(member)
                name = _normal_path(given, typed)
                if not typed.endswith(("/", "\\")) or stat.S_ISLNK(member.external_attr >> 16):
                    members.append((name, member))
            kept = _without_strays(name for name, _ in members)
            members = [(name, member) for name, member in members if name in kept]
            _require_good_names(given, [name for name, _ in members])
            for name, member in members:
                _refuse_link(given, name, member.external_attr >> 16)
            _require_fit(given, {name: member.file_size for name, member in members}, largest)
            files = [(name, _extract(given, name, archive, member)) for name, member in members]
            with suppress(ValueError, RecursionError):
                return files, msgspec.json.decode(archive.comment, type=Manifest)
            return files, None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise BundleError(f"{given} is not a zip, or is damaged: {error}") from None


def _extract(given: str, name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _IS_ENCRYPTED:
        raise BundleError(f"In {given}, {name} has a password; make the zip without one")
    # The other methods unpack without bound, whatever size is declared.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BundleError(f"In {given}, {name} is compressed in an unusual way; use Deflate")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _decode_name(member: zipfile.ZipInfo) -> str:
    """Finder writes UTF-8 without saying so. Older Windows writes its DOS code page."""
    if not member.flag_bits & _IS_UTF_8:
        with suppress(UnicodeError):
            return member.orig_filename.encode("cp437").decode()
    return member.orig_filename


def _normal_path(given: str, typed: str) -> str:
    name = unicodedata.normalize("NFC", typed).replace("\\", "/")
    if re.match(r"/|[A-Za-z]:", name) or ".." in name.split("/"):
        _require_good_name(given, typed)
        raise BundleError(f"In {given}, {typed} lies outside the bot's folder")
    return str(PurePosixPath(name))


def _require_good_name(given: str, name: str) -> None:
    if re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", name):
        raise BundleError(f"In {given}, the name {name!a} has a character that no file's may")
    if len(name.encode()) > _LONGEST_PATH:
        raise BundleError(f"In {given}, the path {name[:60]}… is over {_LONGEST_PATH} bytes long")


def _without_strays(names: Iterable[str]) -> set[str]:
    paths = {tuple(name.split("/")) for name in names}
    held: dict[tuple[str, ...], set[str]] = {}
    for path in paths:
        held.setdefault(path[:-1], set()).add(path[-1])
    return {
        "/".join(path)
        for path in paths
        if not any(map(is_stray, path))
        and not any(
            is_made_by_a_tool(folder, held.get(path[:at], ()), held.get(path[: at + 1], ()))
            for at, folder in enumerate(path[:-1])
        )
    }


def _gather(
    given: str,
    stem: str,
    found: Iterable[tuple[str, bytes]],
    largest: int,
    manifest: Manifest | None = None,
) -> Bundle:
    named = [(_normal_path(given, name), data) for name, data in found]
    kept = _without_strays(name for name, _ in named)
    _require_good_names(given, [name for name, _ in named if name in kept])
    files = {name: data for name, data in named if name in kept}
    _require_fit(given, {name: len(data) for name, data in files.items()}, largest)
    if manifest is not None:
        manifest = msgspec.structs.replace(manifest, entry=_normal_path(given, manifest.entry))
    if manifest is None or manifest.entry not in files or not language_of(manifest.entry):
        wrapping = os.path.commonprefix(list(files)).rfind("/") + 1  # noqa: RUF071
        files = {name[wrapping:]: data for name, data in files.items()}
        sources = {name: decode_text(files[name]) for name in own_sources(files)}
        try:
            manifest = Manifest(find_entry(given, sources))
        except BotError as error:
            raise BundleError(str(error)) from None
    return _seal(files, manifest, player_name(stem))


def _seal(files: Mapping[str, bytes], manifest: Manifest, name: str) -> Bundle:
    buffer, comment = io.BytesIO(), msgspec.json.encode(manifest)
    if len(comment) > _LONGEST_MANIFEST or b"\\u0000" in comment:
        raise BundleError(f"The parameters of {manifest.entry} are too long, or are not text")
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(files):
            member = zipfile.ZipInfo(path)
            member.create_system, member.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, files[path])
        archive.comment = comment
    return Bundle(buffer.getvalue(), manifest, name)


def _require_source(given: str) -> None:
    if language_of(given) is None:
        raise BundleError(f"{given} is not a folder, a zip, or a source file in {ALL_TITLES}")


def _refuse_link(given: str, name: str, mode: int) -> None:
    if stat.S_ISLNK(mode):
        raise BundleError(f"In {given}, {name} is a link; put the file itself in its place")


def _require_good_names(given: str, names: list[str]) -> None:
    if len(names) > MOST_FILES:
        raise BundleError(f"{given} holds {len(names):,} files; the most is {MOST_FILES:,}")
    for name in names:
        _require_good_name(given, name)
    seen = {str(folder) for name in names for folder in PurePosixPath(name).parents}
    for name in names:
        if name in seen:
            raise BundleError(f"{given} holds {name} twice")
        seen.add(name)


def _require_fit(given: str, sizes: Mapping[str, int], largest: int) -> None:
    if (total := sum(sizes.values())) > largest:
        what = f"{given} is {_size(total)} unpacked, and the most is {_size(largest)}"
        raise BundleError(f"{what}; its largest file is {_largest_file(sizes)}")


def _largest_file(sizes: Mapping[str, int]) -> str:
    name = max(sizes, key=sizes.__getitem__)
    return f"{name}, of {_size(sizes[name])}"


def _size(count: int) -> str:
    return f"{count / 2**20:,.1f} MB" if count >= 2**20 else f"{count:,} bytes"

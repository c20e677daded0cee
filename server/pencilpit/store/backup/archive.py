"""The backup file: gzip around a signature, a Header, runs of Items, and an empty run.

Each part after the signature is MessagePack, behind its length in four bytes. It holds values and
not Redis's own encoding of them, so any Redis or Valkey can take it.
"""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Literal

from msgspec import DecodeError, Struct, msgpack

from pencilpit.store.keys import FORMAT
from pencilpit.store.migrations.catalog import unknown

_SIGNATURE = b"pencilpit backup\n"
_RUN_BYTES = 1 << 20


class Unreadable(Exception):
    """The message completes a sentence about the file."""


class Header(Struct, frozen=True):
    format: int
    prefix: str
    made_at: datetime
    migrations: list[str] = []
    """The ledger, to be read before any data is replaced. It is among the Items too."""


class Item(Struct, array_like=True, gc=False):
    key: str
    """Of a bundle, which is a file and not in Redis: its hash."""
    kind: Literal["string", "hash", "list", "set", "zset", "bundle"]
    expires_ms: int
    """Unix time, or -1."""
    values: list[bytes]
    """A hash has each field and then its value; a sorted set, each member and then its score."""


class _Stamp(Struct):
    """All that a header of any format is sure to have."""

    format: int


def write(file: IO[bytes], header: Header, items: Iterable[Item]) -> None:
    # No `with`: a file that was cut short by a failure must not get gzip's closing checksum.
    stream = zlib.compressobj(3, wbits=31)
    file.write(stream.compress(_SIGNATURE + _framed(header)))
    for run in _runs(items):
        file.write(stream.compress(_framed(run)))
    file.write(stream.compress(_framed([])) + stream.flush())


def check(file: IO[bytes]) -> Header:
    """Read the file to its end, so that any damage shows before it is used."""
    with _reading(file) as stream:
        header = _header(stream)
        for _ in _read_runs(stream):
            pass
    return header


def header(file: IO[bytes]) -> Header:
    with _reading(file) as stream:
        return _header(stream)


def runs(file: IO[bytes]) -> Iterator[list[Item]]:
    with _reading(file) as stream:
        _header(stream)
        yield from _read_runs(stream)


def _runs(items: Iterable[Item]) -> Iterator[list[Item]]:
    run, size = [], 0
    for item in items:
        run.append(item)
        size += len(item.key) + sum(map(len, item.values))
        if size >= _RUN_BYTES:
            yield run
            run, size = [], 0
    if run:
        yield run


def _framed(value: object) -> bytes:
    packed = msgpack.encode(value)
    return len(packed).to_bytes(4) + packed


@contextmanager
def _reading(file: IO[bytes]) -> Iterator[gzip.GzipFile]:
    file.seek(0)
    if file.read(2) != b"\x1f\x8b":
        raise Unreadable("is not a pencilpit backup")
    file.seek(0)
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as stream:
            yield stream
    except EOFError:
        raise Unreadable("is cut short") from None
    except (gzip.BadGzipFile, zlib.error, DecodeError, UnicodeError) as error:
        raise Unreadable(f"is damaged ({error})") from None


def _header(stream: gzip.GzipFile) -> Header:
    if stream.read(len(_SIGNATURE)) != _SIGNATURE:
        raise Unreadable("is not a pencilpit backup")
    part = _part(stream)
    if (found := msgpack.decode(part, type=_Stamp).format) not in range(1, FORMAT + 1):
        raise Unreadable(f"is in format {found}, and this pencilpit reads {FORMAT}; upgrade it")
    header = msgpack.decode(part, type=Header)
    if names := unknown(header.migrations):
        raise Unreadable(f"is from a newer pencilpit, which ran the migration {names}; upgrade it")
    return header


def _read_runs(stream: gzip.GzipFile) -> Iterator[list[Item]]:
    while run := msgpack.decode(_part(stream), type=list[Item]):
        yield run
    # gzip compares its checksum only on reaching the end.
    if stream.read(1):
        raise Unreadable("is damaged (it goes on after its end)")


def _part(stream: gzip.GzipFile) -> bytes:
    return _exactly(stream, int.from_bytes(_exactly(stream, 4)))


def _exactly(stream: gzip.GzipFile, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise EOFError
    return data

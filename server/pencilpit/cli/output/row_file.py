"""Writes rows as JSON Lines or Parquet, a batch at a time."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeAlias, get_type_hints

import msgspec
from msgspec import Raw, Struct

from pencilpit_client import PencilpitError

WriteRows: TypeAlias = Callable[[Sequence[Any]], object]

_GROUP_ROWS = 20_000
_GROUP_BYTES = 16 << 20
_OTHER_FORMATS = {".csv", ".tsv", ".xlsx", ".parquet", ".npy", ".npz", ".gz", ".zip", ".zst"}


@contextmanager
def row_file(file: Path | None, parquet_of: type[Struct] | None = None) -> Iterator[WriteRows]:
    """With no file, to stdout. A file appears, or is replaced, only once it is whole."""
    if file and parquet_of is None and (suffix := file.suffix.lower()) in _OTHER_FORMATS:
        raise PencilpitError(f"{file} would hold JSON Lines, not {suffix}; end its name in .jsonl")
    try:
        with _opened(file) as stream:
            if parquet_of is None:
                yield lambda rows: stream.write(msgspec.json.Encoder().encode_lines(rows))
            else:
                with _parquet(stream, parquet_of) as write:
                    yield write
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PencilpitError(f"Cannot write {file or 'the output'}: {error.strerror}") from None


@contextmanager
def _opened(file: Path | None) -> Iterator[IO[bytes]]:
    if file is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif file.exists() and not file.is_file():
        with file.open("wb") as stream:  # A device or a pipe, which must not be replaced.
            yield stream
    else:
        target = file.resolve()
        partial = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            with partial.open("wb") as stream:
                yield stream
            partial.replace(target)
        finally:
            with suppress(OSError):
                partial.unlink()


@contextmanager
def _parquet(stream: IO[bytes], row_type: type[Struct]) -> Iterator[WriteRows]:
    """A field of JSON is a column of text, since its shape varies with the game and the move."""
    try:
        import pyarrow
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise PencilpitError('Parquet needs pyarrow; install "pencilpit[train]"') from None
    kinds = {bool: "bool", int: "int64", int | None: "int64", float: "float64"}
    hints = get_type_hints(row_type)
    schema = pyarrow.schema([(name, kinds.get(hint, "string")) for name, hint in hints.items()])
    columns: dict[str, list[Any]] = {name: [] for name in hints}
    held_rows = held_bytes = 0

    def flush() -> None:
        nonlocal held_rows, held_bytes
        if held_rows:
            writer.write_table(pyarrow.table(columns, schema))
        held_rows = held_bytes = 0
        for column in columns.values():
            column.clear()

    def write(rows: Sequence[Any]) -> None:
        nonlocal held_rows, held_bytes
        for name, column in columns.items():
            values = [getattr(row, name) for row in rows]
            if hints[name] is Raw:
                held_bytes += sum(map(len, values))
                values = [None if (text := bytes(v)) == b"null" else text.decode() for v in values]
            column += values
        held_rows += len(rows)
        if held_rows >= _GROUP_ROWS or held_bytes >= _GROUP_BYTES:
            flush()

    with ParquetWriter(stream, schema, compression="zstd") as writer:
        yield write
        flush()

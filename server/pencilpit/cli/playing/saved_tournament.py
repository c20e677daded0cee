"""A tournament's events, kept beside its records, since they do not show who was left out."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import DecodeError, Struct, json, msgpack

from pencilpit.ladder.model import Ladder
from pencilpit.ladder.tournament.history import Event, History

_NAME = ".tournament"
_SIZE_BYTES = 4


class _Heading(Struct):
    format: str
    rounds: int | None
    groups: int
    bots: tuple[str, ...]


class SavedTournament:
    def __init__(self, folder: Path, ladder: Ladder) -> None:
        self.failure: str | None = None
        """Why it could not be written."""
        self._file = folder / _NAME
        terms = ladder.tournament
        self._heading = terms and _Heading(
            terms.format, terms.rounds, terms.groups, ladder.players or ()
        )
        self._length = 0
        """Of all that is good in the file."""

    def read(self) -> History | None:
        """None if there is none. Raises `ValueError` with the reason why it cannot be taken up."""
        try:
            parts = self._parts(self._file.read_bytes())
            if not parts:
                return None
            saved = msgpack.decode(parts[0], type=_Heading)
            history = History(e for p in parts[1:] for e in msgpack.decode(p, type=list[Event]))
        except FileNotFoundError:
            return None
        except OSError as error:
            raise ValueError(f"{_NAME} cannot be read: {error.strerror}") from None
        except (DecodeError, LookupError):
            raise ValueError(f"{_NAME} is damaged") from None
        if self._heading is None:
            raise ValueError(f"it is a tournament; give --format {saved.format}")
        for name in _Heading.__struct_fields__:
            was, now = (json.encode(getattr(e, name)).decode() for e in (saved, self._heading))
            if was != now:
                raise ValueError(
                    f"its {name} {'was' if name == 'format' else 'were'} {was}, not {now}"
                )
        return history

    def add(self, events: Sequence[Event]) -> None:
        parts = map(msgpack.encode, [events] if self._length else [self._heading, events])
        added = b"".join(len(part).to_bytes(_SIZE_BYTES) + part for part in parts)
        if self.failure is None:
            try:
                with self._file.open("ab") as file:
                    file.truncate(self._length)
                    self._length += file.write(added)
            except OSError as error:
                self.failure = error.strerror

    def _parts(self, stored: bytes) -> list[bytes]:
        """Without a last one that a kill cut short."""
        parts: list[bytes] = []
        while True:
            start = self._length + _SIZE_BYTES
            end = start + int.from_bytes(stored[self._length : start])
            if end > len(stored):
                return parts
            parts.append(stored[start:end])
            self._length = end

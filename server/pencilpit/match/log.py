"""A match's moves, as JSON Lines, so that adding one never touches the others."""

import msgspec

LONGEST_NOTE = 200

_MOST_NEWER_BYTES = 448


class Logged(msgspec.Struct, frozen=True, array_like=True):
    seat: int
    ms: int
    move: msgspec.Raw
    note: str | None = None


_decoder = msgspec.json.Decoder(Logged)


def log_line(seat: int, ms: int, move: bytes, note: str | None) -> bytes:
    if note:
        move += b"," + msgspec.json.encode(note)
    return b"[%d,%d,%b]\n" % (seat, ms, move)


class Log(msgspec.Struct, frozen=True, gc=False):
    """In two parts, so that a move seldom copies the whole of a long match."""

    older: bytes = b""
    newer: bytes = b""

    def plus(self, seat: int, ms: int, move: bytes, note: str | None = None) -> "Log":
        if len(self.newer) > _MOST_NEWER_BYTES:
            return Log(bytes(self)).plus(seat, ms, move, note)
        return Log(self.older, self.newer + log_line(seat, ms, move, note))

    def since(self, earlier: "Log") -> bytes:
        """The lines that have been added to that log to make this one."""
        start = len(earlier.older) + len(earlier.newer) - len(self.older)
        return self.newer[start:] if start >= 0 else self.older[start:] + self.newer

    def read(self) -> list[Logged]:
        return _decoder.decode_lines(bytes(self))

    def __bytes__(self) -> bytes:
        return self.older + self.newer

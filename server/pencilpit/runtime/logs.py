"""The server's log, on standard error, as text or as one JSON object a line."""

import json
import logging
import re
import sys
import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from types import TracebackType
from typing import Literal

from pencilpit.service import request_context
from pencilpit.service.players import TOKEN_PATTERN

_FIELDS = ("status", "ms", "game", "match", "player", "address", "request_id")
"""Taken from a record's `extra`, or else from the request that is being answered."""
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""Those that end a line, drive a terminal, or reverse the text."""
_MARGIN = "    | "
"""Starts each line of a traceback. Its messages may hold users' text, shaped like a log line."""


@dataclass(frozen=True)
class Logging:
    format: Literal["text", "json"]
    level: str
    access: bool

    def configure(self) -> None:
        handler = logging.StreamHandler()
        handler.setFormatter(_Json() if self.format == "json" else _Text())
        level = logging.getLevelNamesMapping()[self.level.upper()]
        # Other libraries' chatter is left out: it could hold anything that a request did.
        logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING))
        logging.captureWarnings(True)
        logging.getLogger("pencilpit").setLevel(level)
        logging.getLogger("pencilpit.access").setLevel("INFO" if self.access else "WARNING")
        # Python would print these as they are.
        sys.excepthook = _log_uncaught
        threading.excepthook = lambda it: _log_uncaught(it.exc_type, it.exc_value, it.exc_traceback)
        sys.unraisablehook = lambda it: _log_uncaught(it.exc_type, it.exc_value, it.exc_traceback)


def _log_uncaught(
    kind: type[BaseException], error: BaseException | None, _: TracebackType | None
) -> None:
    logging.getLogger("pencilpit").error("Uncaught %s", kind.__name__, exc_info=error)


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = (f"{name}={value}" for name, value in _fields(record).items())
        lines = [" ".join([_time(record), record.levelname, record.getMessage(), *fields])]
        if record.exc_info:
            lines += (_MARGIN + each for each in self.formatException(record.exc_info).split("\n"))
        return _without_tokens("\n".join(map(_escaped, lines)))


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": _time(record),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "pid": record.process,
            **_fields(record),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return _without_tokens(json.dumps(line, default=str))


def _fields(record: logging.LogRecord) -> dict[str, object]:
    request = request_context.current.get(None)
    found = {name: getattr(record, name, getattr(request, name, None)) for name in _FIELDS}
    return {name: value for name, value in found.items() if value not in (None, "")}


def _time(record: logging.LogRecord) -> str:
    return datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def _escaped(line: str) -> str:
    return _CONTROL_CHARACTER.sub(lambda found: ascii(found[0])[1:-1], line)


def _without_tokens(line: str) -> str:
    """None is logged on purpose, but a client may put one in a path, or in a move."""
    return TOKEN_PATTERN.sub("pp_[hidden]", line)

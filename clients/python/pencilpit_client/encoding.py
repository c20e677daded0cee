"""Writing JSON, from the values that bots and callers have."""

from typing import Any

import msgspec


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays, which is what a numerical bot has in hand."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be written as JSON")


encode = msgspec.json.Encoder(enc_hook=_plain).encode

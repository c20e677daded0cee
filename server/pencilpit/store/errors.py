"""The store's failures. This is all of it that the layers above `service` may import."""


class Unavailable(Exception):
    """Redis did not answer, or would not write. A write may still have been made."""


class CannotOpen(Exception):
    """The server cannot start on this store. The message is for the operator."""

"""Why a server does not run."""


class CannotServe(Exception):
    """The server cannot start. The message is for the operator."""

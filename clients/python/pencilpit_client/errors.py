"""What the SDK raises. Each message names the cause, and stands on its own."""


class PencilpitError(Exception):
    """The base of all the SDK's errors."""


class ApiError(PencilpitError):
    """The server refused a request."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self.detail = detail


class Unreachable(PencilpitError):
    """No pencilpit server answered. The request may still have taken effect."""


class BotError(PencilpitError):
    """A bot cannot be loaded, or keeps failing."""


class ParseError(BotError, ValueError):
    """A reply holds no legal move. The message is fit to send back to whoever wrote `text`."""

    def __init__(self, message: str, text: str = "") -> None:
        super().__init__(message)
        self.text = text


class TurnOver(PencilpitError):
    """Legal moves were read after their turn had passed."""

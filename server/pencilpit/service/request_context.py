"""What the log and the metrics know of the request that is being answered."""

from contextvars import ContextVar

from msgspec import Struct


class RequestContext(Struct, gc=False):
    request_id: str
    address: str
    operation: str = "other"
    game: str = ""
    player: str | None = None
    match: str | None = None
    waited: bool = False
    """Whether it was held for news, so that its duration says nothing of the server's speed."""


current: ContextVar[RequestContext] = ContextVar("request")

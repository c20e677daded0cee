"""A bound on a request's headers, of which uvicorn would keep any amount in memory."""

import msgspec
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from pencilpit.api.operation import problems
from pencilpit.match.refusal import Refusal

MOST_HEADER_BYTES = 65_536


class BoundedHeaders(HttpToolsProtocol):
    """It looks between reads, so headers can pass the bound by one read, and no more."""

    _held = 0
    """Bytes since the parser last handed anything on. So trailers are bounded too."""

    def data_received(self, data: bytes) -> None:
        self._held += len(data)
        super().data_received(data)
        if self._held > MOST_HEADER_BYTES and not self.transport.is_closing():
            self.transport.write(_refusal())
            self.transport.close()

    def on_headers_complete(self) -> None:
        self._held = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._held = 0
        super().on_body(body)


def _refusal() -> bytes:
    detail = f"The headers are over the limit of {MOST_HEADER_BYTES} bytes"
    problem = problems.problem(Refusal("too_large", detail))
    body = msgspec.json.encode(problem)
    headers = f"content-type: {problems.MEDIA_TYPE}\r\ncontent-length: {len(body)}\r\n"
    return STATUS_LINE[problem.status] + headers.encode() + b"connection: close\r\n\r\n" + body

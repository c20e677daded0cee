"""Serving a request that offers to change protocol as the HTTP/1.1 request that it also is."""

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class DecliningUpgrades(HttpToolsProtocol):
    """Java's HttpClient and `curl --http2` send `Upgrade: h2c`.

    The parser stops after such a request's headers, and uvicorn would drop the body and whatever
    follows it. So the headers are parsed again without the offer, and then the rest.
    """

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        rest: bytes | memoryview = data
        try:
            while True:
                try:
                    return self.parser.feed_data(rest)
                except httptools.HttpParserUpgrade as offer:
                    rest = memoryview(rest)[offer.args[0] :]
                if not self._should_upgrade():
                    return None  # A CONNECT, which the router refuses.
                self._parse_without_offer()
        except httptools.HttpParserError:
            self.logger.warning("Invalid HTTP request received.")
            return self.send_400_response("Invalid HTTP request received.")

    def _should_upgrade(self) -> bool:
        """uvicorn asks once the parser has seen an offer, and if so leaves the request to us."""
        return self.scope["method"] != "CONNECT"

    def _parse_without_offer(self) -> None:
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn does.
        self.parser.feed_data(b"\r\n".join([*lines, b"", b""]))

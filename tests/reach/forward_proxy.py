"""A forward proxy that wants a password, and for which every host is this machine."""

import base64
import select
import socket
import threading
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

_PROOF = f"Basic {base64.b64encode(b'bob:s:cret').decode()}"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self._admit():
            target = urlsplit(self.path)
            del self.headers["Proxy-Authorization"]
            upstream = HTTPConnection("127.0.0.1", target.port)
            path = self.path.removeprefix(f"http://{target.netloc}")
            upstream.request(self.command, path, body, dict(self.headers))
            reply = upstream.getresponse()
            self._answer(reply.status, reply.read(), reply.getheader("Location"))
            upstream.close()

    do_POST = do_PUT = do_DELETE = do_GET

    def do_CONNECT(self):
        self.close_connection = True
        if not self._admit():
            return
        port = int(self.path.rpartition(":")[2])
        with socket.create_connection(("127.0.0.1", port)) as upstream, suppress(OSError):
            self.send_response(200)
            self.end_headers()
            other = {upstream: self.connection, self.connection: upstream}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    def _admit(self):
        self.server.requests.append(f"{self.command} {self.path}")
        if self.headers["Proxy-Authorization"] != _PROOF:
            self._answer(407, b"<html>Who are you?</html>")
            return False
        return True

    def _answer(self, status, content, location=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def forward_proxy():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as listener:
        listener.requests = []
        listener.handle_error = lambda *arguments: None
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        address = f"127.0.0.1:{listener.server_port}"
        yield SimpleNamespace(
            url=f"http://bob:s%3Acret@{address}", address=address, requests=listener.requests
        )
        listener.shutdown()

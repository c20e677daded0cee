"""An OpenAI-compatible endpoint on loopback. It reads the prompt, and answers as a model might."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def stubborn(prompt):
    """It rambles at its first try at a turn, and then picks a move that the prompt offers."""
    if "# Your refused answers" not in prompt:
        return "What a fine game! Let me think about it."
    offered = prompt.partition("# Your move\n")[2].splitlines()
    return f"Sorry.\n```json\n{next(line for line in offered if line.startswith('{'))}\n```"


@contextmanager
def stand_in(answer=stubborn):
    """`answer` gives the reply's text, or a status. Yields the base URL and the requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request | {"path": self.path, "key": self.headers["Authorization"]})
            reply = answer(request["messages"][-1]["content"])
            body = json.dumps({"choices": [{"message": {"role": "assistant", "content": reply}}]})
            self.send_response(reply if isinstance(reply, int) else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", requests
        server.shutdown()

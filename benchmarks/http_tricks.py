"""What each trick in the HTTP layer saves: a server as shipped, beside one without the trick.

Linux only: python -m benchmarks.http_tricks
"""

import sys
import time
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from statistics import quantiles

from benchmarks.speed import servers
from benchmarks.speed.wire import Table, Wire
from tests.servers import Server

_ROUNDS = 100
_REQUESTS = 50
"""A round is short, so that the machine drifts little from one server to the next."""
_GAME = "/v1/games/tic-tac-toe"
_UNDOINGS = {
    "as shipped": "",
    "with a reply in two messages": """
from pencilpit.api.http.whole_replies import WholeReplies
from pencilpit.api.operation.endpoint import _send

def in_two(self, message):
    return _send(self.cycle.send, message["status"], message["headers"], message["body"])

WholeReplies._send_whole = in_two
""",
    "from an ordinary handler": """
from pencilpit.api import routing

def _route(path, served, shipped=routing._route):
    if [operation.method for operation, _ in served] != ["GET"]:
        return shipped(path, served)

    async def handle() -> routing.ASGIApp:
        return served[0][1]

    return routing.route(path.replace("}", ":str}"), http_method="GET")(handle)

routing._route = _route
""",
}


class _Subject:
    """A server, of which one client keeps asking for a match that it has in memory."""

    def __init__(self, server: Server) -> None:
        self._schedstat = Path(f"/proc/{server.process.pid}/schedstat")
        self._wire = Wire(server.url)
        self._path = f"{_GAME}/matches/{Table(server.url, _GAME, 'seat').start_match()}"
        self.costs: dict[str, list[float]] = {"server": [], "client": []}

    def sample(self) -> None:
        before = self._cpu()
        for _ in range(_REQUESTS):
            self._wire.call("GET", self._path)
        for costs, began, ended in zip(self.costs.values(), before, self._cpu(), strict=True):
            costs.append((ended - began) / _REQUESTS * 1e6)

    def _cpu(self) -> tuple[float, float]:
        return int(self._schedstat.read_text().split()[0]) / 1e9, time.process_time()


def _spread(values: Iterable[float]) -> str:
    low, median, high = quantiles(values)
    return f"{median:.0f} (quartiles {low:.0f} and {high:.0f})"


def main() -> None:
    with ExitStack() as stack:
        subjects = {}
        for name, undoing in _UNDOINGS.items():
            command = [sys.executable, "-c", f"{undoing}\nimport pencilpit.cli.main as m; m.main()"]
            folder = stack.enter_context(servers.scratch())
            subjects[name] = _Subject(stack.enter_context(Server(folder, command=command)))
        for _ in range(_ROUNDS):
            for subject in subjects.values():
                subject.sample()
    shipped = subjects.pop("as shipped").costs
    for side, costs in shipped.items():
        print(f"The {side}'s CPU a request, µs: {_spread(costs)}")
        for name, subject in subjects.items():
            extra = (more - less for more, less in zip(subject.costs[side], costs, strict=True))
            print(f"  more {name}: {_spread(extra)}")


if __name__ == "__main__":
    main()

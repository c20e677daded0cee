"""A hosted bot's bundle, fetched and built when it is first needed."""

import threading
from collections import OrderedDict

from pencilpit.hosting.building import Built, build
from pencilpit.hosting.bundles import Bundle, read_upload
from pencilpit.hosting.runner.server import RunnerApi
from pencilpit.hosting.sandbox import Sandbox

_KEPT_BYTES = 64 << 20
_ANY_SIZE = 1 << 40
"""The server has judged its size."""


class Builds:
    def __init__(self, api: RunnerApi, sandbox: Sandbox) -> None:
        self._api = api
        self._sandbox = sandbox
        self._bundles: OrderedDict[str, Bundle] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, digest: str, core: int) -> Built:
        """Raises `BuildFailed`."""
        with self._lock:
            bundle = self._bundles.get(digest)
        bundle = bundle or read_upload("bot.zip", self._api.bundle(digest), _ANY_SIZE)
        with self._lock:
            self._bundles[digest] = bundle
            self._bundles.move_to_end(digest)
            while sum(len(each.data) for each in self._bundles.values()) > _KEPT_BYTES:
                self._bundles.popitem(last=False)
        return build(self._sandbox, bundle, core)

"""A Redis of the server's own, on a data folder."""

from pencilpit.store.embedded.process import EmbeddedRedis

__all__ = ["EmbeddedRedis"]

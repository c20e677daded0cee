"""Finds a protocol by its name."""

from pencilpit_client.protocol import find_protocol

__all__ = ["find_protocol"]

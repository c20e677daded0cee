"""What a sandbox allows, and the error for a machine that can make none."""

from dataclasses import dataclass

from pencilpit_client.errors import PencilpitError


class NoSandbox(PencilpitError):
    """The machine's fault, and never a bot's."""


@dataclass(frozen=True)
class Limits:
    memory_mb: int = 512
    processes: int = 64
    """Threads count too."""
    disk_mb: int = 64
    output_mb: int = 8
    cpu_seconds: int = 1800
    """For each process. A match's clock is nearly always the tighter limit."""

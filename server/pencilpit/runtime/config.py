"""What `serve` was asked to do."""

from dataclasses import dataclass, field
from pathlib import Path

from pencilpit.runtime.logs import Logging
from pencilpit.service.settings import Settings


@dataclass(frozen=True)
class ServerConfig:
    host: str
    port: int
    data: Path
    redis_url: str | None
    redis_prefix: str
    workers: int
    house_bots: bool
    logging: Logging
    settings: Settings
    runners: int = 0
    bot_limits: dict[str, int] = field(default_factory=dict)
    """For those runners."""


@dataclass(frozen=True)
class WorkerConfig:
    """What a worker in a process of its own is told."""

    config: ServerConfig
    redis_url: str
    parent: int
    port_file: int
    ready_file: int
    """A socket that takes one byte once the worker is listening."""

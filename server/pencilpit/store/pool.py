"""Sending commands to one Redis, on connections that are kept between them."""

from typing import Any

from hiredis import pack_command
from redis.asyncio import Redis
from redis.exceptions import ConnectionError, TimeoutError


class KeepingClient(Redis):
    """Takes each connection from the pool once, and never retries a command.

    redis-py's own way locks the pool twice a command, and records telemetry around it.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._idle: list[Any] = []

    async def execute_command(self, *command: Any, **options: Any) -> Any:
        pool: Any = self.connection_pool
        connection = self._idle.pop() if self._idle else await pool.get_connection()
        try:
            # Redis may have closed it meanwhile. If a step here fails, redis-py closes it.
            await pool.ensure_connection(connection)
            await connection.send_packed_command([pack_command(command)])
            return await self.parse_response(connection, command[0], **options)
        except (ConnectionError, TimeoutError):
            await connection.disconnect(nowait=True)
            raise
        finally:
            self._idle.append(connection)

"""Sending commands to one Redis, on one connection, as many together as have come."""

from collections.abc import Sequence
from typing import Any

from hiredis import pack_command
from redis.asyncio import Redis
from redis.exceptions import ResponseError

from pencilpit.store.batching import Batcher


class PipeliningClient(Redis):
    """It never retries a command. One that is given up on may still be sent.

    Most of a command's cost is its round trip, so a busy process gets quicker as its queue grows.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._batcher = Batcher(self._round_trip)
        self._kept: Any = None

    async def execute_command(self, *command: Any, **options: Any) -> Any:
        (reply,) = await self._batcher.submit([(command[0], pack_command(command))])
        if isinstance(reply, ResponseError):
            raise reply
        return reply

    async def _round_trip(self, commands: Sequence[tuple[str, bytes]]) -> list[Any]:
        pool: Any = self.connection_pool
        connection = self._kept = self._kept or await pool.get_connection()
        replies = []
        try:
            await pool.ensure_connection(connection)  # Redis may have closed it meanwhile.
            await connection.send_packed_command([packed for _, packed in commands])
            for name, _ in commands:
                try:
                    replies.append(await self.parse_response(connection, name))
                except ResponseError as refusal:
                    replies.append(refusal.with_traceback(None))
        except BaseException:
            await connection.disconnect(nowait=True)  # Or a reply might go to the wrong command.
            raise
        return replies

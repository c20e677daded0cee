"""Operations on the server itself."""

from typing import Literal

from msgspec import Struct

from pencilpit.api.operation.declaration import Call, Operations

operations = Operations()


class Health(Struct):
    status: Literal["ok"]


@operations.add("GET", "/health")
async def get_health(call: Call) -> Health:
    """Check that the server can take moves."""
    await call.service.check_health()
    return Health("ok")

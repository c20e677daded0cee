"""The runners that `serve --runners` starts."""

import asyncio

import msgspec

from pencilpit.runtime.children import Child
from pencilpit.runtime.config import ServerConfig
from pencilpit.runtime.errors import CannotServe
from pencilpit.store.hosting.bundle_files import BundleFiles


def check_hosting(config: ServerConfig) -> None:
    """Raises `CannotServe` for what would otherwise fail at the first submission."""
    if config.settings.runner_key is None:
        return
    try:
        BundleFiles(folder := config.settings.bundles).prepare()
    except OSError as error:
        detail = f"Cannot keep hosted bots in {folder}: {error.strerror}"
        raise CannotServe(f"{detail}; name another folder with --bundles") from None
    if config.runners:
        from pencilpit.hosting.sandbox import NoSandbox, Sandbox

        try:
            with Sandbox():
                pass
        except NoSandbox as error:
            raise CannotServe(f"No runner can start here. {error}") from None


async def run_runners(
    config: ServerConfig, url: str, serving: asyncio.Event, stop: asyncio.Event
) -> None:
    """From when the server is `serving`, until they have stopped."""
    events = [asyncio.create_task(each.wait()) for each in (serving, stop)]
    await asyncio.wait(events, return_when=asyncio.FIRST_COMPLETED)
    settings = config.settings
    hidden = [str(config.data.expanduser().absolute()), str(settings.bundles)]
    given = {"url": url, "key": settings.runner_key, "limits": config.bot_limits, "hidden": hidden}
    line = msgspec.json.encode(given) + b"\n"
    child = Child("A runner", "pencilpit.hosting.runner.process", line, own_log=False)
    await asyncio.gather(*(child.keep_running(stop) for _ in range(config.runners)))

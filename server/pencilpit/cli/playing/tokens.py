"""Players' tokens, kept in the user's config folder where nobody else can read them."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote, unquote, urlsplit

import platformdirs

from pencilpit_client import ApiError, AsyncClient, PencilpitError


class NameTaken(PencilpitError):
    """By someone else, or by this user under a token that no longer works."""


def token_file(url: str, name: str) -> Path:
    """One token a line, since two data folders may take turns at one address."""
    parts = urlsplit(url)
    host = "127.0.0.1" if parts.hostname == "localhost" else parts.hostname
    port = parts.port or (443 if parts.scheme == "https" else 80)
    server = quote(f"{host}_{port}{parts.path}", safe="")
    folder = platformdirs.user_config_path("pencilpit") / "tokens" / server
    return folder / f"{quote(name.lower(), safe='')}.txt"


async def kept_names(url: str) -> list[str]:
    """The players that have a token on this machine, though it may no longer work."""
    folders = {token_file(each, "").parent for each in await _addresses(url)}
    return sorted({unquote(file.stem) for folder in folders for file in folder.glob("*.txt")})


async def kept_token(url: str, name: str) -> str | None:
    """Unlike `sign_in`, it registers nobody."""
    addresses = await _addresses(url)
    for file in dict.fromkeys(token_file(each, name) for each in addresses):
        with suppress(OSError):
            if token := await _known(addresses[0], file, []):
                return token
    return None


async def sign_in(url: str, name: str, registration_key: str | None) -> str:
    """The token of that player, who is registered on first use."""
    url, *former = await _addresses(url)
    file = token_file(url, name)
    refusals: list[str] = []
    earlier = {token_file(each, name) for each in former}
    try:
        # A token that is there may be in a folder that cannot be written to.
        if file.exists() and (token := await _known(url, file, refusals)):
            return token
        for each in sorted(earlier - {file}):
            if each.exists() and (token := await _known(url, each, refusals)):
                with suppress(OSError), _opened(file) as kept:
                    _keep(kept, token)
                return token
        # Opened first: a token that could not be kept would lose the name for good.
        with _opened(file) as kept:
            _lock(kept)
            if token := await _known(url, file, refusals):
                return token
            async with AsyncClient(url) as client:
                token = (await client.register(name, registration_key=registration_key)).token
            _keep(kept, token)
        return token
    except ApiError as error:
        if error.code == "registration_closed":
            cause = (
                "That is not the key to" if registration_key else "It takes a key to register on"
            )
            raise PencilpitError(
                f"{cause} {url}; ask its operator, and give it as --registration-key"
            ) from None
        if error.code == "name_taken":
            raise NameTaken(_taken(url, name, refusals)) from None
        raise
    except OSError as error:
        raise PencilpitError(f"Cannot keep the token in {file}: {error.strerror}") from None


async def _addresses(url: str) -> tuple[str, str, str]:
    """Where the server is now, and then where its tokens may have been kept before."""
    async with AsyncClient(url) as client:
        await client.games()
        current = client._transport.address.current
    # Before the server moved to https. Never the reverse: that token must not travel in the clear.
    return current, client.url, current.replace("https://", "http://", 1)


def _opened(file: Path) -> BinaryIO:
    file.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.parent.mkdir(mode=0o700, exist_ok=True)
    return open(file, "ab", opener=lambda path, flags: os.open(path, flags, 0o600))


def _keep(kept: BinaryIO, token: str) -> None:
    kept.write(
        f"\n{token}\n".encode() if os.fstat(kept.fileno()).st_size else f"{token}\n".encode()
    )
    kept.flush()
    os.fsync(kept.fileno())


def _taken(url: str, name: str, refusals: list[str]) -> str:
    refused = f" The token that is kept for it was refused: {refusals[0]}." if refusals else ""
    return (
        f"The name {name} is taken on {url}.{refused} Choose another with --name; or if it is "
        f"yours, give a working token as --token, or add one to {token_file(url, name)}"
    )


def _lock(file: BinaryIO) -> None:
    """Wait for the same command, started a moment ago for another game, to register."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX)


async def _known(url: str, file: Path, refusals: list[str]) -> str | None:
    """The newest token that works. Why the others do not is added to `refusals`."""
    tokens = file.read_text("utf-8-sig", errors="replace").split()
    for token in reversed(tokens):
        async with AsyncClient(url, token) as client:
            try:
                await client.me()
            except ApiError as error:
                if error.status != 401:
                    raise
                refusals.append(error.detail)
            else:
                return token
    return None

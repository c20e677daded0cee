"""Registering players, and telling who is calling."""

import re
import secrets
from collections.abc import Sequence
from hashlib import sha256
from time import monotonic

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.match.refusal import Refusal
from pencilpit.service.settings import Settings
from pencilpit.store.batching import Coalescer
from pencilpit.store.players import PlayerStore, Profile, Quota

TOKEN_PATTERN = re.compile(r"pp_[\w-]{32}", re.ASCII)

SHORTEST_IDEMPOTENCY_KEY = 16
"""Whoever repeats a registration's Idempotency-Key gets a token, so a short one does not count."""

_TRUSTED_SECONDS = 0.9
"""So a token that another process revokes stops working here within a second."""
_MOST_NAMES = 10_000


class Players:
    def __init__(self, store: PlayerStore, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._bearers = Coalescer(store.authenticate)
        self._trusted: dict[str, str] = {}
        self._trusted_until = 0.0
        self._names: dict[str, str] = {}
        store.on_new_history.append(self._names.clear)

    async def check_health(self) -> None:
        """Raises `Unavailable` unless tokens can be checked. On a cluster that is another node."""
        await self._bearers.ask("")

    async def register(
        self, name: str, origin: str, registration_key: str | None, idempotency_key: str | None
    ) -> tuple[str, str]:
        """The player's name and token."""
        self._check_key((registration_key or "").strip())
        if is_house(name):
            raise Refusal("name_taken", f"Names that start with {HOUSE_PREFIX} are reserved")
        key = idempotency_key or ""
        key_digest = _digest(key) if len(key) >= SHORTEST_IDEMPOTENCY_KEY else None
        token = _new_token()
        most, seconds = self._settings.max_registrations, self._settings.registration_seconds
        quota = Quota(_digest(origin), most, seconds)
        outcome, wait = await self._store.register(name, _digest(token), key_digest, quota)
        match outcome:
            case "too_many":
                raise Refusal(
                    "limit_reached",
                    f"Your address is at the limit of {most} new players in {seconds} seconds "
                    "(max_registrations); use one that you have, which can enter many versions",
                    retry_after=int(wait) + 1,
                )
            case "taken":
                raise Refusal("name_taken", f"The name {name} is taken; choose another")
            case "key_reused":
                raise key_reused()
            case "repeated":
                return (await self.profile(name)).name, await self.new_token(name)
        return name, token

    async def new_token(self, name: str) -> str:
        token = _new_token()
        await self._store.offer_token(name, _digest(token))
        return token

    async def reset_token(self, name: str) -> str:
        """A token that replaces all of the player's others at once."""
        token = _new_token()
        await self._store.reset_token(await self._visitor(name), _digest(token))
        return token

    async def set_disabled(self, name: str, disabled: bool) -> None:
        await self._store.set_disabled(await self._visitor(name), disabled)

    async def disabled(self, names: Sequence[str]) -> set[str]:
        return await self._store.disabled(names) if names else set()

    async def house_token(self, name: str) -> str:
        token = _new_token()
        await self._store.add_house_token(name, _digest(token))
        return token

    async def authenticate(self, token: str) -> str:
        if (now := monotonic()) > self._trusted_until:
            self._trusted, self._trusted_until = {}, now + _TRUSTED_SECONDS
        # Held across the await, so that a slow answer is not trusted for longer than a quick one.
        trusted = self._trusted
        if (name := trusted.get(token)) is not None:
            return name
        if (bearer := await self._bearers.ask(_digest(token))) is None:
            raise Refusal("unauthorized", "The token is not known here, or has been replaced")
        if bearer.disabled:
            raise Refusal("unauthorized", f"{bearer.name} is disabled; ask this server's operator")
        if bearer.retired_another:
            self._trusted = {}
        trusted[token] = bearer.name
        return bearer.name

    async def profile(self, name: str) -> Profile:
        if (profile := await self._store.profile(name)) is None:
            raise Refusal("not_found", f"No player is named {name}")
        return profile

    async def spelling(self, name: str) -> str | None:
        """The name as it was registered, or None if it never was."""
        if (known := self._names.get(name)) is not None:
            return known
        if (profile := await self._store.profile(name)) is None:
            return None
        if len(self._names) >= _MOST_NAMES:
            self._names.clear()
        self._names[name] = profile.name
        return profile.name

    def _check_key(self, given: str) -> None:
        wanted = self._settings.registration_key
        if wanted is None or secrets.compare_digest(_digest(given), _digest(wanted)):
            return
        cause = "That is not this server's" if given else "To register here, send a"
        raise Refusal("registration_closed", f"{cause} registration_key; its operator has it")

    async def _visitor(self, name: str) -> str:
        if is_house(name):
            detail = f"{name} would be a house bot; to stop those, serve with --no-house-bots"
            raise Refusal("invalid_request", detail)
        return (await self.profile(name)).name


def is_house(name: str) -> bool:
    return name.lower().startswith(HOUSE_PREFIX)


def key_reused() -> Refusal:
    detail = "This Idempotency-Key was used for a different request; give each request its own"
    return Refusal("invalid_request", detail)


def _new_token() -> str:
    return f"pp_{secrets.token_urlsafe(24)}"


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="surrogateescape")).hexdigest()

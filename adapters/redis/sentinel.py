"""A primary that is found by asking its sentinels."""

import asyncio
import re
from typing import Any
from urllib.parse import unquote, urlsplit

from redis.asyncio import Redis
from redis.asyncio.connection import parse_url
from redis.asyncio.sentinel import MasterNotFoundError, Sentinel, SentinelConnectionPool
from redis.exceptions import AuthenticationError, NoPermissionError, RedisError

from adapters.reasons import reason_of
from adapters.redis.attempt import OneAttempt
from adapters.redis.pool import OPTIONS, TIMEOUT, Pool
from adapters.settings import SettingError, Settings, reveal

PORT = 26379

_URL = re.compile(
    r"(?P<scheme>rediss?)\+sentinel://(?P<login>[^/?#]*@)?(?P<hosts>[^/?#@\s]+)"
    r"/(?P<name>[^/?#@\s]+)(?P<rest>(?:/\d*)?(?:\?[^#]*)?)",
    re.IGNORECASE,
)
_EXAMPLE = "redis+sentinel://:password@one:26379,two:26379,three:26379/mymaster/0"

Address = tuple[str, int]
View = dict[str, Any]
"""What one sentinel says of a node."""


class Sentinels(Sentinel):
    def __init__(self, name: str, addresses: list[Address], **options: Any) -> None:
        super().__init__(addresses, sentinel_kwargs=options)
        self._name = name

    async def discover_master(self, service_name: str) -> Address:
        try:
            address: Address = await super().discover_master(service_name)
        except MasterNotFoundError:
            # Its message describes each client at length, and does not name the cause.
            await self._views()
            raise MasterNotFoundError("its primary is down, and Sentinel has not yet replaced it") from None
        return address

    async def vouch_for(self, address: Address) -> bool:
        """Whether that is the primary, and none of them is busy replacing it."""
        views = await self._views()
        is_failing_over = any("failover_in_progress" in each["flags"] for each in views)
        return not is_failing_over and (views[0]["ip"], views[0]["port"]) == address

    async def replicas(self) -> list[View]:
        await self._views()
        return list(await self.sentinels[0].sentinel_slaves(self._name))

    async def _views(self) -> list[View]:
        """The latest first. Its sentinel is asked first from now on, since another may be cut off."""
        asked = [*self.sentinels]
        answers = await asyncio.gather(*map(_primaries, asked))
        views = {
            sentinel: answer[self._name]
            for sentinel, answer in zip(asked, answers, strict=True)
            if isinstance(answer, dict) and self._name in answer
        }
        if not views:
            raise MasterNotFoundError(_why_none(answers))
        latest = sorted(views, key=lambda each: -views[each]["config-epoch"])
        self.sentinels = [*latest, *(each for each in asked if each not in views)]
        return [views[each] for each in latest]


async def _primaries(sentinel: Any) -> dict[str, View] | RedisError:
    try:
        return dict(await sentinel.sentinel_masters())
    except RedisError as error:
        return error


def _why_none(answers: list[dict[str, View] | RedisError]) -> str:
    errors = [each for each in answers if isinstance(each, RedisError)]
    if len(errors) < len(answers):
        return "the sentinels watch no primary of the name that the URL gives"
    if any(isinstance(each, AuthenticationError | NoPermissionError) for each in errors):
        return "the sentinels refused the login; check OWED_REDIS_SENTINEL_PASSWORD and its USERNAME"
    return f"no sentinel answered: {reason_of(errors[0])}"


class SentinelPool(SentinelConnectionPool, Pool):  # type: ignore[misc]
    sentinel_manager: Sentinels

    def client_of(self, replica: View) -> Any:
        """With the primary's login. The caller closes it."""
        login = {each: self.connection_kwargs.get(each) for each in ("username", "password")}
        options: dict[str, Any] = self.sentinel_manager.sentinel_kwargs | login
        return Redis(host=replica["ip"], port=replica["port"], **options)

    async def aclose(self) -> None:
        await super().aclose()
        await self.sentinel_manager.aclose()


def names_sentinels(url: str) -> bool:
    """Also in another library's spelling, which then gets our example."""
    return bool(re.match(r"[a-z+-]*sentinel://", url, re.IGNORECASE))


def sentinel_pool(settings: Settings) -> SentinelPool:
    try:
        if not (url := _URL.fullmatch(reveal(settings.owed_redis_url))):
            raise ValueError
        addresses = [*map(_address, url["hosts"].split(","))]
        options: dict[str, Any] = dict(parse_url(f"redis://{url['login'] or ''}{url['rest']}"))
    except ValueError:
        raise SettingError(f"OWED_REDIS_URL is not a Sentinel URL such as {_EXAMPLE}") from None
    name, is_tls = unquote(url["name"]), url["scheme"].lower() == "rediss"
    sentinels = Sentinels(
        name,
        addresses,
        username=settings.owed_redis_sentinel_username,
        password=reveal(settings.owed_redis_sentinel_password) or None,
        # They are asked in turn, and the primary must still have time to answer.
        retry=OneAttempt(options.get("socket_timeout", TIMEOUT) / (len(addresses) + 2)),
        socket_timeout=None,
        ssl=is_tls,
        **{key: value for key, value in options.items() if key.startswith("ssl_")},
        **OPTIONS,
    )
    return SentinelPool(name, sentinels, ssl=is_tls, **options)  # type: ignore[no-untyped-call]


def _address(given: str) -> Address:
    parts = urlsplit(f"//{given}")
    if not parts.hostname:
        raise ValueError
    return parts.hostname, parts.port or PORT

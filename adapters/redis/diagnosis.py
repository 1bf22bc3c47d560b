"""Whether a Redis takes writes, and keeps what it is given. Nothing is written."""

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Any

from redis.exceptions import RedisError, ResponseError

from adapters.finding import Finding, failed, fine, warned
from adapters.reasons import reason_of
from adapters.redis.database import Database
from adapters.redis.replicas import ReplicatedRedis
from adapters.redis.sentinel import SentinelPool
from adapters.risks import unless_accepted
from adapters.settings import Settings

DURABLE = {
    "appendonly": "yes",
    "appendfsync": "always",
    # With yes, nothing is flushed for as long as a snapshot or a rewrite takes.
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
OLDEST_VERSION = 7
NEARLY_FULL = 0.8

_MAKE_ROOM = "Move old decisions out with `owed audit archive FILE --before DATE`, or raise maxmemory."
_ONE_PRIMARY = "Point OWED_REDIS_URL at one primary, or at its sentinels."
_SEE_DISK = "Its own log says why. Look at its disk's space and permissions."
_FIXES = {
    "OOM": _MAKE_ROOM,
    "READONLY": _ONE_PRIMARY,
    "MISCONF": _SEE_DISK,
    "NOREPLICAS": "Bring its replicas back, or lower that setting.",
    "UNCONFIRMED": "Bring its replicas back, or lower OWED_REDIS_REPLICAS. Owed then goes on by itself.",
    "NOPERM": "Let Owed's user run that, on the keys and channels that begin with OWED_REDIS_PREFIX.",
}


async def refusal_of(database: Database) -> Finding | None:
    """Why a message could not be stored just now. PING would not tell: a full Redis answers it."""
    try:
        await database.direct.run("probe", "")
        if isinstance(database.redis, ReplicatedRedis):
            await database.redis.replicas.confirmed()
    except RedisError as error:
        return failed(reason_of(error), fix_for(error))
    return None


def fix_for(error: RedisError) -> str:
    return _FIXES.get(error.status_code or "", "")


async def diagnose(database: Database, settings: Settings) -> AsyncIterator[Finding]:
    redis: Any = database.direct.redis
    info, config = {}, {}
    # A host may deny or rename either command.
    with suppress(ResponseError):
        info = await redis.info()
    with suppress(ResponseError):
        config = await redis.config_get(*DURABLE)
    if refusal := await refusal_of(database):
        yield refusal
    elif info.get("cluster_enabled") or info.get("role", "master") != "master":
        yield failed("Redis is a cluster or a replica", _ONE_PRIMARY)
    else:
        for each in _omens(info):
            yield each
    if (version := info.get("redis_version")) and int(str(version).partition(".")[0]) < OLDEST_VERSION:
        yield failed(f"Redis has version {version}", f"Upgrade it to {OLDEST_VERSION}.0 or newer.")
    else:
        yield _durability("Redis", config, settings)
    if isinstance(redis.connection_pool, SentinelPool):
        wanted = database.redis.replicas.wanted if isinstance(database.redis, ReplicatedRedis) else 0
        async for each in _of_replicas(redis.connection_pool, wanted, settings):
            yield each


async def _of_replicas(pool: SentinelPool, wanted: int, settings: Settings) -> AsyncIterator[Finding]:
    """Any of them may be the next primary."""
    replicas, reached = await pool.sentinel_manager.replicas(), 0
    for replica in replicas:
        name, config = f"the replica {replica['name']}", {}
        try:
            async with pool.client_of(replica) as client:
                with suppress(ResponseError):
                    config = await client.config_get(*DURABLE)
        except RedisError as error:
            yield warned(f"{name} was not checked: {reason_of(error)}", "Bring it back.")
            continue
        reached += 1
        if (durability := _durability(name, config, settings)).status != "ok":
            yield durability
    if len(replicas) > wanted > 0 and len({each["slave-priority"] for each in replicas}) > 1:
        found = "the replicas differ in replica-priority, so Sentinel may promote one that lacks a write"
        fix = f"Give them all the same, or set OWED_REDIS_REPLICAS to {len(replicas)}."
        yield unless_accepted(settings, "volatile_redis", found, fix)
    if not wanted:
        yield warned("a failover can lose messages and commitments", "Take OWED_REDIS_REPLICAS=0 out.")
    elif reached == wanted:
        found = f"Owed needs {wanted} of the replicas and none is spare, so it stops if any node is lost"
        yield warned(found, "Add a replica.")
    elif reached > wanted:
        yield fine(f"Sentinel has {reached} replicas, and Owed needs {wanted}")


def _omens(info: dict[str, Any]) -> Iterator[Finding]:
    if not info:
        found = "Redis refuses INFO, so its version, its free memory and its last save were not checked"
        yield warned(found, "Watch those at your host, or let Owed's user run INFO.")
    if (most := info.get("maxmemory")) and (used := info.get("used_memory", 0) / most) >= NEARLY_FULL:
        yield warned(f"Redis has used {used:.0%} of its maxmemory", _MAKE_ROOM)
    for name, what in (("rdb_last_bgsave_status", "snapshot"), ("aof_last_bgrewrite_status", "rewrite")):
        if info.get(name) == "err":
            yield warned(f"Redis's last {what} failed", _SEE_DISK)


def _durability(node: str, config: dict[str, str], settings: Settings) -> Finding:
    if DURABLE.keys() - config.keys():
        found = f"{node} will not say whether it keeps messages and commitments"
        fix = f"Let Owed's user run CONFIG GET, on a Redis that has {_listed(DURABLE)}."
    elif wrong := {name: value for name, value in DURABLE.items() if config[name] != value}:
        found = f"{node} can lose messages and commitments: it has {_listed({n: config[n] for n in wrong})}"
        # A Redis that is first given appendonly by a restart ignores its snapshot, and starts empty.
        command = " ".join(f"{name} {value}" for name, value in wrong.items())
        fix = f"Run `CONFIG SET {command}` on it, and then put the same in its redis.conf."
    else:
        return fine(f"it has {_listed(DURABLE)}")
    return unless_accepted(settings, "volatile_redis", found, fix)


def _listed(config: dict[str, str]) -> str:
    return ", ".join(f"{name} {value}" for name, value in config.items())

#!/bin/sh
# Starts a sentinel of compose.yaml. Sentinel keeps what it learns in its own file, so that is written only once.
: "${SENTINEL_URL:?is not in .env, so Owed would not use Sentinel. See docs/redis.md.}"

[ -f sentinel.conf ] || cat > sentinel.conf <<END
# A container's address changes when it restarts, and its name does not.
sentinel resolve-hostnames yes
sentinel announce-hostnames yes
sentinel announce-ip $NAME
sentinel monitor owed redis 6379 2
sentinel down-after-milliseconds owed 5000
sentinel failover-timeout owed 30000
END
exec redis-server ./sentinel.conf --sentinel "$@"

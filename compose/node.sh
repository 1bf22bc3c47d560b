#!/bin/sh
# Starts a Redis of compose.yaml. Under Sentinel it first asks who the primary is, so that one which has been
# replaced comes back as a replica, and never as a second primary.
[ -n "$SENTINEL_URL" ] || exec "$@"

ask() { for each in sentinel-1 sentinel-2 sentinel-3; do timeout 2 redis-cli -h "$each" -p 26379 sentinel "$1" owed 2>/dev/null | head -n 1; done; }

while :; do
  # What two of the three say.
  primary=$(ask get-master-addr-by-name | grep -x '[a-z0-9.-]\+' | sort | uniq -d)
  if [ -z "$primary" ]; then
    echo "Waiting for two sentinels to agree. Is COMPOSE_PROFILES=sentinel in .env?"
  elif [ "$primary" != "$NAME" ]; then
    exec "$@" --replica-announce-ip "$NAME" --replicaof "$primary" 6379
  elif [ -d appendonlydir ] || ! ask replicas | grep -qx name; then
    exec "$@" --replica-announce-ip "$NAME"
  else
    echo "This primary has lost its data, and would empty its replicas. Waiting for Sentinel to promote one."
  fi
  sleep 1
done

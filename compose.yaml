# Copy .env.example to .env, fill in a platform's tokens and the desk, and run `docker compose up --build`.
# For more workers, add `--scale workers=4`. For a Redis that fails over, see docs/redis.md.
x-owed: &owed
  build: .
  env_file:
    - path: .env
      required: false
  environment:
    OWED_REDIS_URL: ${SENTINEL_URL:-redis://redis:6379/0}
    OWED_HTTP_HOST: 0.0.0.0
    OWED_HTTP_PORT: "3000"
    OWED_WEB_HOST: 0.0.0.0
    OWED_WEB_PORT: "3001"
  volumes:
    - models:/home/owed/.cache
    # Put an export in ./records, and set OWED_RECORDS=records/NAME in .env.
    - ./records:/home/owed/records:ro
    # Your own book: mount it, and set BOOK=/book in .env.
    # - ./my-book:/book:ro
  # For a model, a record service or a webhook on this machine.
  extra_hosts: ["host.docker.internal:host-gateway"]
  # /ready, since Compose shows the result and restarts nothing for it.
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - |
        import http.client, os
        connection = http.client.HTTPConnection("127.0.0.1", os.environ["OWED_HTTP_PORT"], 10)
        connection.request("GET", "/ready")
        answer = connection.getresponse()
        print(answer.read().decode())
        raise SystemExit(answer.status != 200)
    interval: 15s
    start_period: 60s
  depends_on:
    redis: {condition: service_healthy}
  stop_grace_period: 30s
  # For a crash or a reboot. With --wait, a set-up that is refused does not end the process.
  restart: unless-stopped

x-redis: &redis
  image: redis:7.4-alpine
  entrypoint: [sh, /compose/node.sh]
  command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
  user: redis
  healthcheck:
    test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
    interval: 5s
    start_period: 60s
  restart: unless-stopped

x-sentinel: &sentinel
  image: redis:7.4-alpine
  profiles: [sentinel]
  entrypoint: [sh, /compose/sentinel.sh]
  user: redis
  # A stopped container has no name, and a sentinel that waits long for a name will not fail over.
  dns_opt: ["timeout:1", "attempts:1"]
  healthcheck:
    test: [CMD-SHELL, "redis-cli -p 26379 sentinel ckquorum owed | grep -q ^OK"]
    interval: 5s
  restart: unless-stopped

x-scripts: &scripts ./compose:/compose:ro
x-sentinel-url: &sentinel-url {SENTINEL_URL: "${SENTINEL_URL:-}"}

services:
  gateways:
    <<: *owed
    command: [serve, "${BOOK:-airline}", --only, "gateways,http", --wait]
    # The second is the web chat's, and the only one for your proxy to make public (docs/web.md).
    ports: ["127.0.0.1:3000:3000", "127.0.0.1:${OWED_WEB_PORT:-3001}:3001"]

  workers:
    <<: *owed
    command: [serve, "${BOOK:-airline}", --only, "workers,http", --wait]
    deploy: {replicas: 2}

  redis:
    <<: *redis
    environment: {<<: *sentinel-url, NAME: redis}
    volumes: ["redis:/data", *scripts]

  redis-2:
    <<: *redis
    profiles: [sentinel]
    environment: {<<: *sentinel-url, NAME: redis-2}
    volumes: ["redis-2:/data", *scripts]

  redis-3:
    <<: *redis
    profiles: [sentinel]
    environment: {<<: *sentinel-url, NAME: redis-3}
    volumes: ["redis-3:/data", *scripts]

  sentinel-1:
    <<: *sentinel
    environment: {<<: *sentinel-url, NAME: sentinel-1}
    volumes: ["sentinel-1:/data", *scripts]

  sentinel-2:
    <<: *sentinel
    environment: {<<: *sentinel-url, NAME: sentinel-2}
    volumes: ["sentinel-2:/data", *scripts]

  sentinel-3:
    <<: *sentinel
    environment: {<<: *sentinel-url, NAME: sentinel-3}
    volumes: ["sentinel-3:/data", *scripts]

volumes:
  models:
  redis:
  redis-2:
  redis-3:
  sentinel-1:
  sentinel-2:
  sentinel-3:

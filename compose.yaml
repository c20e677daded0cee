# docker compose up --build --detach
#
# Settings go in a file named .env beside this one, such as PENCILPIT_WORKERS=4.
# See docs/operating.md, and for the runners docs/hosting.md.
name: pencilpit

services:
  server:
    build:
      context: .
      args:
        PLUGINS: ${PLUGINS:-}
    env_file:
      - path: .env
        required: false
    environment:
      PENCILPIT_REDIS_URL: redis://redis:6379
      # In .env these two say where the port is published; inside, they stay as they are.
      PENCILPIT_HOST: 0.0.0.0
      PENCILPIT_PORT: "8000"
      PENCILPIT_BUNDLES: /bundles
    volumes:
      - bundles:/bundles
    networks:
      - default
      - runners
    ports:
      - ${PENCILPIT_HOST:-127.0.0.1}:${PENCILPIT_PORT:-8000}:8000
    depends_on:
      redis:
        condition: service_healthy
    restart: unless-stopped
    init: true
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

  # With PENCILPIT_RUNNER_KEY in .env: docker compose --profile hosting up --scale runner=4
  runner:
    profiles: [hosting]
    build:
      context: .
      target: runner
      args:
        PLUGINS: ${PLUGINS:-}
    environment:
      PENCILPIT_URL: http://server:8000
      PENCILPIT_RUNNER_KEY: ${PENCILPIT_RUNNER_KEY:-}
      PENCILPIT_CORES: "1"
      PENCILPIT_CORE_CLAIMS: /core-claims
    volumes:
      - core-claims:/core-claims
    networks:
      - runners
    depends_on:
      - server
    restart: unless-stopped
    init: true
    read_only: true
    tmpfs:
      - /tmp:exec
    cap_drop:
      - ALL
    # bubblewrap needs user namespaces and a /proc of its own, which Docker's defaults deny.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined

  redis:
    image: redis:8
    # A reply from the server then means that the move is on disk, and will stay.
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --save
      - ""
    volumes:
      - data:/data
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 2s
      timeout: 5s
      # Reading a large volume takes a while.
      start_period: 5m
    restart: unless-stopped

networks:
  # It leads to the server alone: not to Redis, and not outside.
  runners:
    internal: true

volumes:
  data:
  bundles:
  core-claims:

# Needs POSTGRES_PASSWORD and REDIS_PASSWORD, in .env or the environment. Git hosts go in
# hosts.env and a model in inference.env. See docs/deployment.md.
name: repomesh

x-service: &service
  build: {context: ., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  # Running handlers get 20 seconds to finish.
  stop_grace_period: 40s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Anonymous, so that each replica has its own, and on disk, since archives pass through it.
  volumes: [/tmp]
  environment:
    REPOMESH_DATABASE_URL: postgresql://repomesh@postgres:5432/repomesh
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env, such as from openssl rand -hex 24}
    REPOMESH_BUS_URL: kafka://kafka:9092
    REPOMESH_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env, such as from openssl rand -hex 24}@redis:6379
    REPO_DEPENDENCY_SCAN_CRON: ${REPO_DEPENDENCY_SCAN_CRON:-0 4 * * *}
    REPO_DEPENDENCY_SCAN_ENABLED: ${REPO_DEPENDENCY_SCAN_ENABLED:-true}
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8420/readyz', timeout=5)"]
    interval: 10s
    timeout: 10s
    start_period: 60s

services:
  api:
    <<: *service
    command: [repomesh, run, api, --host, 0.0.0.0, --port, "8420"]
    env_file: [{path: hosts.env, required: false}, {path: inference.env, required: false}]
    ports: ["${REPOMESH_PUBLISH:-127.0.0.1:8420}:8420"]

  scanner:
    <<: *service
    command: [repomesh, run, scanner, --host, 0.0.0.0, --port, "8420"]
    env_file: [{path: hosts.env, required: false}]
    volumes: [/tmp, "mirrors:/data"]

  resolver:
    <<: *service
    command: [repomesh, run, resolver, --host, 0.0.0.0, --port, "8420"]
    env_file: [{path: inference.env, required: false}]

  inferrer:
    <<: *service
    command: [repomesh, run, inferrer, --host, 0.0.0.0, --port, "8420"]
    env_file: [{path: inference.env, required: false}]

  # It asks for no password, so it is not published beyond this network.
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://kafka:9092,CONTROLLER://kafka:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:9092"]
      interval: 15s
      timeout: 15s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: repomesh
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the server does not open while it sets itself up.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, repomesh]
      interval: 5s
      start_period: 30s

  # All that it holds may be lost, so it has no volume.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, /etc/redis.conf]
    configs: [{source: redis, target: /etc/redis.conf}]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

configs:
  redis:
    content: |
      requirepass ${REDIS_PASSWORD:?}
      save ""
      maxmemory 256mb
      maxmemory-policy allkeys-lru

volumes:
  kafka:
  postgres:
  mirrors:

# Kille on PostgreSQL and Redis, behind Caddy for TLS. docs/guides/operator.md says how to use it.
name: kille

x-kille: &kille
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  # The later file wins. `environment` wins over both, so it has as little as it can.
  env_file: [compose.defaults.env, .env]
  environment:
    SECRET_KEY: ${SECRET_KEY:?set SECRET_KEY in deploy/.env}
    # Not in DATABASE_URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in deploy/.env}
  depends_on:
    migrate:
      condition: service_completed_successfully
    broker:
      condition: service_started

services:
  migrate:
    <<: *kille
    command: kille migrate
    restart: "no"
    depends_on:
      database:
        condition: service_healthy

  web:
    <<: *kille
    command: gunicorn --config python:kille_project.gunicorn_conf --bind 0.0.0.0:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *kille
    command: celery --app kille_project worker --without-gossip --without-mingle --concurrency=${WORKER_CONCURRENCY:-2}

  beat:
    <<: *kille
    command: celery --app kille_project beat

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: kille
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    # Docker's 64 MB is too little for parallel queries and vacuums.
    shm_size: 256mb
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kille]
      interval: 2s
      retries: 30

  # It carries only nudges, so it keeps nothing.
  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DOMAIN:?set DOMAIN in deploy/.env} --to web:8000
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]

volumes:
  database:
  certificates:

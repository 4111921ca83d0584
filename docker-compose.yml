# Put PERITO_POSTGRES_PASSWORD and any other PERITO_* settings in a file named .env: see docs/operating.md.
name: perito

x-perito: &perito
  build: .
  init: true
  restart: unless-stopped
  environment:
    PERITO_DATABASE_URL: postgres://perito:${PERITO_POSTGRES_PASSWORD:?choose a password of letters and digits}@postgres/perito
    PERITO_BROKER_URL: redis://redis:6379/0
  env_file:
    - path: .env
      required: false
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *perito
    command: [web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *perito
    command: [worker]
    healthcheck:
      test: [CMD, perito, health, worker]
      interval: 60s
      start_period: 60s

  scheduler:
    <<: *perito
    command: [scheduler]
    healthcheck:
      test: [CMD, perito, health, scheduler]
      interval: 60s
      start_period: 60s

  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 512mb
    # A failed statement may hold a personal link, so none is logged.
    command: [postgres, -c, shared_buffers=256MB, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: perito
      POSTGRES_PASSWORD: ${PERITO_POSTGRES_PASSWORD:?choose a password of letters and digits}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, perito]
      interval: 5s

  # Its messages only wake workers, so it keeps nothing on disk.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:

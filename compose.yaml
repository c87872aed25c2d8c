# PostgreSQL, the web app and two workers. Settings go in a .env file beside this one: see docs/guides/deployment.md.
name: reins

x-reins: &reins
  build: .
  init: true
  restart: unless-stopped
  # A call under way gets its whole timeout, which is an hour at most. An idle process stops at once.
  stop_grace_period: 61m
  env_file: .env
  environment:
    DATABASE_URL: postgresql://reins:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env, in letters and digits}@postgres/reins
  volumes:
    - keys:/data

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: reins
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: pg_isready --host 127.0.0.1 --username reins
      interval: 5s
      start_period: 60s

  web:
    <<: *reins
    command: start --no-worker --no-runner
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/api/v1/health').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 10s
      start_period: 120s

  worker:
    <<: *reins
    command: worker
    deploy: { replicas: 2 }
    depends_on:
      # `start` applies the migrations and makes the keys.
      web: { condition: service_healthy }

volumes:
  database:
  keys:

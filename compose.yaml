# Needs two secrets in .env, as docs/how-to/deploy.md shows. Any other setting may go there too.
name: afterword

x-afterword: &afterword
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 40s # Longer than AFTERWORD_DRAIN_SECONDS.
  env_file: .env
  environment:
    AFTERWORD_DATABASE_URL: postgresql://afterword@database/afterword
    AFTERWORD_SECRET_KEY: ${AFTERWORD_SECRET_KEY:?Put a long random value in .env}
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put a long random value in .env}
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy

services:
  server:
    <<: *afterword
    ports:
      - 127.0.0.1:8400:8400

  worker:
    <<: *afterword
    command: worker
    scale: ${WORKERS:-0} # The server has one of its own.
    healthcheck:
      disable: true # The image's check asks for a page.

  database:
    image: postgres:17
    # The last two keep conversations out of its log.
    command: -c max_connections=300 -c log_error_verbosity=terse -c log_min_error_statement=panic
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: afterword
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a long random value in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since the first start runs a temporary server on the socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "afterword"]
      interval: 2s
      start_period: 2m

volumes:
  data:
  database:

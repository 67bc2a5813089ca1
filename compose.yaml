# docker compose up -d                      one container, with SQLite
# docker compose --profile cluster up -d    nginx, replicas, PostgreSQL and Dask; see docs/deploying.md

x-hardened: &hardened
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  logging: &logging
    driver: local

x-cluster-image: &cluster-image
  <<: *hardened
  profiles: [cluster]
  image: somalab-cluster
  pull_policy: never
  build:
    context: .
    args:
      EXTRAS: "[postgresql,dask]"

# Those without a value come from the shell or from .env, if they are set there.
x-settings: &settings
  SOMALAB_ROOT_PATH:
  SOMALAB_ACCESS_CODE:
  SOMALAB_LOG_REQUESTS:
  SOMALAB_LESSONS_DIR:
  SOMALAB_PROCESSES:
  SOMALAB_WORKSPACE_MB:
  SOMALAB_TOTAL_MB:
  SOMALAB_REQUESTS_PER_MINUTE:
  SOMALAB_ADDRESS_REQUESTS_PER_MINUTE:
  SOMALAB_ADDRESS_SOCKETS:
  SOMALAB_SOCKETS:

services:
  lab:
    <<: *hardened
    profiles: [""] # only when no profile is named
    build: .
    image: somalab
    pull_policy: never
    environment:
      <<: *settings
      FORWARDED_ALLOW_IPS:
    ports:
      # SOMALAB_PUBLISH=8000 lets other computers in.
      - "${SOMALAB_PUBLISH:-127.0.0.1:8000}:8000"
    volumes:
      - data:/data

  proxy:
    profiles: [cluster]
    image: nginx:1.30-alpine
    restart: unless-stopped
    logging: *logging
    environment:
      SOMALAB_LISTEN: "443"
      SOMALAB_ROOT_PATH: ${SOMALAB_ROOT_PATH:-}
    ports:
      # SOMALAB_PUBLISH=443 lets other computers in.
      - "${SOMALAB_PUBLISH:-127.0.0.1:8443}:443"
    volumes:
      - ./deploy/somalab.conf.template:/etc/nginx/templates/somalab.conf.template:ro
      - ./deploy/replicas.conf:/etc/nginx/conf.d/default.conf:ro
      - ./deploy/tls:/etc/nginx/tls:ro
    networks: [outside, web]
    depends_on: [replica]

  replica:
    <<: *cluster-image
    deploy:
      replicas: ${SOMALAB_REPLICAS:-2}
    environment:
      <<: *settings
      SOMALAB_DATABASE_URL: postgresql://somalab@database/somalab
      PGPASSWORD: ${SOMALAB_DATABASE_PASSWORD:-}
      SOMALAB_DASK_SCHEDULER: tcp://scheduler:8786
      FORWARDED_ALLOW_IPS: "*" # callers reach a replica only through the proxy
    networks: [web, storage, compute]
    depends_on:
      database:
        condition: service_healthy
      scheduler:
        condition: service_started

  database:
    profiles: [cluster]
    image: postgres:18
    restart: unless-stopped
    logging: *logging
    # Terse, because the details of an error quote values, such as a class's code.
    command: [postgres, -c, max_connections=200, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: somalab
      # There is no default: without a password, PostgreSQL says so and does not start.
      POSTGRES_PASSWORD: ${SOMALAB_DATABASE_PASSWORD:-}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, somalab]
      interval: 5s
      start_period: 60s
    volumes:
      - postgresql:/var/lib/postgresql
    networks: [storage]

  scheduler:
    <<: *cluster-image
    command: [dask, scheduler, --no-dashboard]
    healthcheck:
      disable: true
    networks: [compute]

  worker:
    <<: *cluster-image
    deploy:
      replicas: ${SOMALAB_WORKERS:-2}
    command: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --no-dashboard]
    healthcheck:
      disable: true
    networks: [compute]
    depends_on: [scheduler]

# Dask runs whatever it is sent, so it shares a network with the replicas alone.
networks:
  outside:
  web: { internal: true }
  storage: { internal: true }
  compute: { internal: true }

volumes:
  data:
  postgresql:

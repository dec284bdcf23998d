# Airflow on PostgreSQL; the hadoop profile adds HDFS, YARN and Hive. See docs/docker.md.
name: hotwords

x-airflow: &airflow
  build:
    context: ..
    dockerfile: docker/airflow.Dockerfile
  init: true
  environment:
    HOTWORDS_ENGINE: ${HOTWORDS_ENGINE:-local}
    HOTWORDS_ALERT_URLS:
    CLUSTER_HOST: hadoop
    AIRFLOW__CORE__EXECUTOR: LocalExecutor
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__API__BASE_URL: http://127.0.0.1:8080
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://airflow:${POSTGRES_PASSWORD:?run docker/make-env}@postgres/airflow
    AIRFLOW__CORE__FERNET_KEY: ${FERNET_KEY:?run docker/make-env}
    AIRFLOW__API__SECRET_KEY: ${API_SECRET_KEY:?run docker/make-env}
    AIRFLOW__API_AUTH__JWT_SECRET: ${JWT_SECRET:?run docker/make-env}
  volumes:
    - airflow:/var/lib/airflow
    - hotwords:/var/lib/hotwords

x-airflow-daemon: &airflow-daemon
  <<: *airflow
  restart: unless-stopped
  depends_on: &after-init
    init:
      condition: service_completed_successfully

services:
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run docker/make-env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that initializes a new database listens only on a Unix socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, airflow]
      interval: 5s
      retries: 12

  init:
    <<: *airflow
    command: [python, scripts/airflow_dev.py, init]
    depends_on:
      postgres:
        condition: service_healthy

  api-server:
    <<: *airflow-daemon
    command: [airflow, api-server, --host, 0.0.0.0, --port, "8080"]
    ports:
      - 127.0.0.1:8080:8080
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8080/api/v2/monitor/health")
      interval: 5s
      start_period: 2m

  scheduler:
    <<: *airflow-daemon
    # The API server reads the tasks' logs from the shared volume.
    command: [airflow, scheduler, --skip-serve-logs]
    depends_on:
      <<: *after-init
      api-server:
        condition: service_healthy
      hadoop:
        condition: service_healthy
        required: false

  dag-processor:
    <<: *airflow-daemon
    command: [airflow, dag-processor]

  hadoop:
    profiles: [hadoop]
    build:
      context: ..
      dockerfile: docker/hadoop.Dockerfile
    init: true
    restart: unless-stopped
    stop_grace_period: 1m
    hostname: hadoop
    environment:
      CLUSTER_HOST: hadoop
    ports:
      - 127.0.0.1:8088:8088 # YARN
      - 127.0.0.1:19888:19888 # finished jobs and their logs
      - 127.0.0.1:10000:10000 # HiveServer2
    volumes:
      - cluster:/var/lib/cluster
    healthcheck:
      test: [CMD, cluster/cluster, status]
      interval: 15s
      start_period: 5m

volumes:
  airflow:
  cluster:
  hotwords:
  postgres:

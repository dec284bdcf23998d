# Airflow, hotwords and a Hadoop client. Build from the repository's root.
FROM python:3.14-slim-trixie
WORKDIR /opt/hotwords

COPY scripts/system-packages scripts/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends make \
    && scripts/system-packages hadoop \
    && rm -rf /var/lib/apt/lists/*

# The user name matches hadoop.Dockerfile, so that the user has a home directory in HDFS.
RUN useradd --create-home --uid 1000 hotwords \
    && install -d -o hotwords -g hotwords . /opt/cluster /var/lib/airflow /var/lib/hotwords
USER hotwords

ENV CLUSTER_DIR=/opt/cluster
COPY --chown=hotwords cluster cluster
RUN cluster/cluster client && rm -rf ~/.m2

COPY --chown=hotwords . .
RUN make install EXTRAS=airflow,hadoop,postgres && rm -rf ~/.cache

ENV PATH=/opt/hotwords/.venv/bin:$PATH \
    HOTWORDS_HOME=/var/lib/hotwords \
    AIRFLOW_HOME=/var/lib/airflow \
    AIRFLOW__CORE__DAGS_FOLDER=/opt/hotwords/dags \
    AIRFLOW__CORE__PLUGINS_FOLDER=/opt/hotwords/plugins \
    AIRFLOW__CORE__LOAD_EXAMPLES=false
ENTRYPOINT ["/opt/hotwords/docker/entrypoint"]

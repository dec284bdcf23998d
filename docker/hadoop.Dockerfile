# HDFS, YARN and Hive. Tasks run on the base image's Python, without the hotwords package.
# Build from the repository's root.
FROM python:3.14-slim-trixie
WORKDIR /opt/hotwords

COPY scripts/system-packages scripts/
RUN apt-get update \
    && scripts/system-packages hadoop \
    && rm -rf /var/lib/apt/lists/*

RUN useradd --create-home --uid 1000 hotwords \
    && install -d -o hotwords -g hotwords /opt/jars /var/lib/cluster
USER hotwords

# The jars are stored in the image, outside the data volume.
ENV CLUSTER_DIR=/var/lib/cluster CLUSTER_JARS=/opt/jars
COPY --chown=hotwords cluster cluster
RUN cluster/cluster fetch && rm -rf ~/.m2

CMD ["cluster/cluster", "run"]

# The cluster's directories, and its topology: the host name and the number of nodes.

MIN_JAVA_VERSION=25

read_settings() {
  [[ -d /proc/self ]] || exit_with_error "Linux is required; on other systems, see docs/docker.md"
  INSTALL_DIR=$(readlink -m "${CLUSTER_DIR:-$SOURCE_DIR/../.cluster}")
  JARS_DIR=$(readlink -m "${CLUSTER_JARS:-$INSTALL_DIR/jars}")
  STATE_DIR=$INSTALL_DIR/state
  LOG_DIR=$INSTALL_DIR/logs
  TOPOLOGY_FILE=$INSTALL_DIR/shape # Existing cluster directories have this name.
  USER_NAME=$(id -un)
}

find_java() {
  local java=${JAVA_HOME:+$JAVA_HOME/bin/}java version
  local remediation="install JDK $MIN_JAVA_VERSION, and put it on PATH or in JAVA_HOME"
  command -v "$java" >/dev/null || exit_with_error "cannot find $java: $remediation"
  JAVA=$(readlink -f "$(command -v "$java")")
  # Java 8 prints its version as 1.8.
  version=$("$JAVA" -version 2>&1 | sed -nE 's/.* version "(1\.)?([0-9]+).*/\2/p') || true
  ((${version:-0} >= MIN_JAVA_VERSION)) ||
    exit_with_error "$JAVA is Java ${version:-unknown}: $remediation"
  export JAVA_HOME=${JAVA%/bin/java}
}

set_topology() { # HOST NODE_COUNT
  HOST=$1 NODE_COUNT=$2
  [[ $HOST =~ ^[A-Za-z0-9][A-Za-z0-9.-]*$ && $HOST != 0.0.0.0 ]] ||
    exit_with_error "invalid CLUSTER_HOST '$HOST':" \
      "expected a host name or IPv4 address that clients can reach"
  case $NODE_COUNT in
    1) NODEMANAGERS=(nodemanager) ;;
    2) NODEMANAGERS=(nodemanager nodemanager2) ;;
    *) exit_with_error "invalid CLUSTER_NODES '$NODE_COUNT': expected 1 or 2" ;;
  esac
  DAEMONS=(namenode datanode resourcemanager "${NODEMANAGERS[@]}" historyserver hiveserver2)
}

# Loads the topology of the last `up`, so that later commands need no CLUSTER_HOST or CLUSTER_NODES.
load_topology() {
  local host=${CLUSTER_HOST:-127.0.0.1} node_count=${CLUSTER_NODES:-1}
  if [[ -f $TOPOLOGY_FILE ]]; then read -r host node_count <"$TOPOLOGY_FILE"; fi
  set_topology "$host" "$node_count"
}

# Applies CLUSTER_HOST and CLUSTER_NODES, which can change only while no daemon is running.
select_topology() {
  # The path is written unquoted into XML, URIs, class paths and YARN's launch scripts.
  [[ ${INSTALL_DIR//[\/._@+~-]/} != *[[:space:][:punct:]]* ]] ||
    exit_with_error "invalid CLUSTER_DIR '$INSTALL_DIR':" \
      "Hadoop needs a path without spaces or special characters"
  load_topology
  if ! is_any_running "${DAEMONS[@]}" standby; then
    set_topology "${CLUSTER_HOST:-127.0.0.1}" "${CLUSTER_NODES:-1}"
  elif [[ ${CLUSTER_HOST:-$HOST} != "$HOST" ||
    ${CLUSTER_NODES:-$NODE_COUNT} != "$NODE_COUNT" ]]; then
    exit_with_error "already running with CLUSTER_HOST=$HOST CLUSTER_NODES=$NODE_COUNT:" \
      "run 'cluster down' first"
  fi
}

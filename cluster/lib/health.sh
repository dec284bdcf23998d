# Readiness checks for the daemons.

START_TIMEOUT_SECONDS=180

exit_with_log() { # NAME MESSAGE
  tail -n 30 "$LOG_DIR/$1.log" | cut -c 1-400 >&2
  exit_with_error "$1 $2; the full log is $LOG_DIR/$1.log"
}

# Sends the printf format REQUEST to PORT, and runs the command READER with the response on stdin.
send_tcp_request() { # PORT REQUEST READER...
  # shellcheck disable=SC2016
  timeout 5 bash -c 'exec 3<>"/dev/tcp/$1/$2" && printf "$3" >&3 && exec "${@:4}" <&3' \
    - "$HOST" "$@" 2>/dev/null
}

is_port_listening() { # PORT
  send_tcp_request "$1" '' true
}

send_http_request() { # METHOD PORT PATH; prints the response, and fails unless its status is 200
  local response
  response=$(send_tcp_request "$2" "$1 ${3//%/%%} HTTP/1.0\r\nHost: $HOST:$2\r\n\r\n" cat) || return
  echo "$response"
  [[ $response == HTTP/1.?\ 200* ]]
}

response_contains() { # PORT PATH TEXT
  [[ $(send_http_request GET "$1" "$2") == *"$3"* ]]
}

require_free_ports() { # NAME
  local port
  is_running "$1" && return 0
  for port in ${PORTS[$1]}; do
    if is_port_listening "$port"; then
      exit_with_error "$1 needs port $port, which another program or cluster is using on $HOST"
    fi
  done
}

# A check that depends on another daemon is skipped while that daemon is stopped.
is_ready() { # NAME
  case $1 in
    namenode)
      response_contains 9870 /jmx?qry=Hadoop:service=NameNode,name=NameNodeStatus '"active"' &&
        { ! is_running datanode || is_hdfs_writable; }
      ;;
    datanode) has_datanode_state '' && { ! is_running namenode || is_hdfs_writable; } ;;
    standby)
      response_contains 9871 "/webhdfs/v1/?op=GETFILESTATUS&user.name=$USER_NAME" StandbyException
      ;;
    resourcemanager)
      response_contains 8088 /ws/v1/cluster/info '"STARTED"' && are_nodemanagers_registered
      ;;
    nodemanager*) is_nodemanager_ready "$1" ;;
    historyserver)
      response_contains 19888 /ws/v1/history/info startedOn && is_port_listening 10020
      ;;
    hiveserver2) is_port_listening 10000 && { ! is_running namenode || execute_hive_statement; } ;;
  esac
}

has_datanode_state() { # STATE of the connection to the NameNode; '' matches any
  response_contains 9864 /jmx?qry=Hadoop:service=DataNode,name=DataNodeInfo "ActorState\\\":\\\"$1"
}

# The NameNode stays in safe mode until the DataNode has reported; see hdfs-site.xml.
is_hdfs_writable() {
  has_datanode_state RUNNING &&
    response_contains 9870 /jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState '"Operational"'
}

is_nodemanager_ready() { # NAME
  local rpc_port web_port
  read -r _ rpc_port web_port _ <<<"${PORTS[$1]}"
  response_contains "$web_port" /ws/v1/node/info nodeInfo || return
  ! is_running resourcemanager ||
    response_contains 8088 /ws/v1/cluster/nodes?states=RUNNING ":$rpc_port\""
}

are_nodemanagers_registered() {
  local name
  for name in "${NODEMANAGERS[@]}"; do
    ! is_running "$name" || is_nodemanager_ready "$name" || return
  done
}

# HiveServer2 accepts connections while its startup can still fail, so a login is not sufficient.
execute_hive_statement() {
  "$JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
    --class-path "$JARS_DIR/hive/*:$JARS_DIR/hadoop/*" \
    "$SOURCE_DIR/lib/HiveHealthCheck.java" "$HOST" 10000 \
    >"$LOG_DIR/hive-health-check.log" 2>&1 9>&-
}

require_running() { # NAME...
  local name
  for name; do is_running "$name" || exit_with_log "$name" "exited"; done
}

wait_until_ready() { # NAME...
  local name deadline=$((SECONDS + START_TIMEOUT_SECONDS))
  for name; do
    until is_ready "$name"; do
      require_running "$@"
      ((SECONDS < deadline)) ||
        exit_with_log "$name" "was not ready after $START_TIMEOUT_SECONDS seconds"
      sleep 0.3
    done
  done
  require_running "$@"
}

# Each daemon's ports and Java command.

declare -A PORTS=(
  [namenode]="8020 9870"
  [standby]="8021 9871"
  [datanode]="9864 9866 9867"
  [resourcemanager]="8030 8031 8032 8033 8088"
  [nodemanager]="8040 8041 8042 13562" # localizer, RPC, web, shuffle
  [nodemanager2]="8050 8051 8052 13563"
  [historyserver]="10020 10033 19888"
  [hiveserver2]="10000"
)

declare -A MAIN_CLASSES=(
  [namenode]=org.apache.hadoop.hdfs.server.namenode.NameNode
  [standby]=org.apache.hadoop.hdfs.server.namenode.NameNode
  [datanode]=org.apache.hadoop.hdfs.server.datanode.DataNode
  [resourcemanager]=org.apache.hadoop.yarn.server.resourcemanager.ResourceManager
  [nodemanager]=org.apache.hadoop.yarn.server.nodemanager.NodeManager
  [nodemanager2]=org.apache.hadoop.yarn.server.nodemanager.NodeManager
  [historyserver]=org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer
  [hiveserver2]=org.apache.hive.service.server.HiveServer2
)

validate_daemon_name() { # NAME
  local name
  for name in "${DAEMONS[@]}" standby; do [[ $name != "$1" ]] || return 0; done
  exit_with_error "invalid daemon name '$1': expected one of ${DAEMONS[*]} standby"
}

# Sets COMMAND. Paths on this machine are system properties, not configuration, because a client
# copies its configuration into every job.
build_command() { # NAME
  local name=$1 user=$USER_NAME heap_size=512m options=() opened_packages=(lang) package
  local localizer_port rpc_port web_port shuffle_port
  local classpath="$INSTALL_DIR/etc/hadoop:$INSTALL_DIR/share/hadoop/common/*"
  case $name in
    standby) classpath=$INSTALL_DIR/etc/standby:$classpath ;;
    nodemanager*)
      read -r localizer_port rpc_port web_port shuffle_port <<<"${PORTS[$name]}"
      options=("-Dnode.localizer.port=$localizer_port" "-Dnode.rpc.port=$rpc_port"
        "-Dnode.web.port=$web_port" "-Dnode.shuffle.port=$shuffle_port"
        "-Dyarn.log.dir=$LOG_DIR/$name")
      ;;
    hiveserver2)
      user=hive heap_size=2g classpath=$(build_hive_classpath)
      opened_packages+=(io net nio util util.concurrent util.concurrent.atomic util.regex)
      ;;
  esac
  for package in "${opened_packages[@]}"; do
    options+=("--add-opens=java.base/java.$package=ALL-UNNAMED")
  done
  COMMAND=(
    env -u HADOOP_PROXY_USER "HADOOP_USER_NAME=$user" "CLASSPATH=$classpath"
    "HADOOP_HOME=$INSTALL_DIR" "HADOOP_COMMON_HOME=$INSTALL_DIR" "HADOOP_MAPRED_HOME=$INSTALL_DIR"
    "HADOOP_CONF_DIR=$INSTALL_DIR/etc/hadoop" "HIVE_CONF_DIR=$INSTALL_DIR/etc/hive"
    "$JAVA" "$(get_process_marker "$name")" "-Xmx$heap_size"
    -XX:+UseSerialGC -XX:TieredStopAtLevel=1
    -Djava.net.preferIPv4Stack=true "-Djava.io.tmpdir=$STATE_DIR/$name/tmp"
    "-Dhadoop.tmp.dir=$STATE_DIR/$name" "${options[@]}" "${MAIN_CLASSES[$name]}"
  )
}

# hive-exec bundles other libraries' classes and must precede them. Hive logs through Log4j 2, so
# the reload4j binding is excluded; reload4j itself comes last, for one class that Tez needs.
build_hive_classpath() {
  local jar share_directory=$INSTALL_DIR/share
  printf %s "$INSTALL_DIR/etc/hive:$INSTALL_DIR/etc/hadoop"
  for jar in "$share_directory"/hive/{hive-exec-*,*}.jar "$share_directory"/hadoop/common/*.jar; do
    case ${jar#"$share_directory"/} in
      */slf4j-reload4j-* | hive/reload4j-*) ;;
      *) printf :%s "$jar" ;;
    esac
  done
}

# Formats a NameNode's storage unless it has an fsimage. That file is written last, so an
# interrupted format is repeated.
format_namenode() { # NAME
  [[ $1 == namenode || $1 == standby ]] || return 0
  compgen -G "$STATE_DIR/$1/dfs/name/current/fsimage_*" >/dev/null && return 0
  "${COMMAND[@]}" -format -force </dev/null >"$LOG_DIR/$1.log" 2>&1 9>&- ||
    exit_with_log "$1" "could not be formatted"
}

# Creates the layout of a Hadoop installation in $INSTALL_DIR, from the templates in cluster/.

# Replaces TARGET atomically, since a running client may be reading it.
render_template() { # TEMPLATE TARGET
  local temporary_path=$2.$$
  sed -e "s|@DIR@|$INSTALL_DIR|g; s|@HOST@|$HOST|g; s|@USER@|$USER_NAME|g" \
    -e "s|@JAVA_HOME@|$JAVA_HOME|g" "$1" >"$temporary_path"
  if [[ -x $1 ]]; then chmod +x "$temporary_path"; fi
  mv "$temporary_path" "$2"
}

render_configuration() { # NAME
  local template
  mkdir -p "$INSTALL_DIR/etc/$1"
  for template in "$SOURCE_DIR/conf/$1"/*; do
    render_template "$template" "$INSTALL_DIR/etc/$1/${template##*/}"
  done
}

install_client() {
  local name
  mkdir -p "$INSTALL_DIR/bin" "$INSTALL_DIR/share/hadoop/tools/lib"
  ln -sfn "$JARS_DIR/hadoop" "$INSTALL_DIR/share/hadoop/common"
  rm -f "$INSTALL_DIR"/share/hadoop/tools/lib/hadoop-streaming-*.jar
  ln -s "$JARS_DIR"/hadoop/hadoop-streaming-*.jar "$INSTALL_DIR/share/hadoop/tools/lib/"
  render_configuration hadoop
  for name in hadoop mapred yarn; do
    render_template "$SOURCE_DIR/launcher.in" "$INSTALL_DIR/bin/$name"
  done
  render_template "$SOURCE_DIR/env.in" "$INSTALL_DIR/env"
}

install_server() {
  mkdir -p "$STATE_DIR" "$LOG_DIR"
  ln -sfn "$JARS_DIR/hive" "$INSTALL_DIR/share/hive"
  render_configuration hive
  render_configuration standby
  echo "$HOST $NODE_COUNT" >"$TOPOLOGY_FILE"
}

create_hdfs_directories() {
  create_hdfs_directory /tmp 1777 "$USER_NAME"
  create_hdfs_directory /tmp/hadoop-yarn/staging 1777 "$USER_NAME"
  create_hdfs_directory /tmp/hadoop-yarn/staging/history 755 "$USER_NAME"
  create_hdfs_directory "/user/$USER_NAME" 755 "$USER_NAME"
  create_hdfs_directory /user/hive 755 hive
  create_hdfs_directory /user/hive/warehouse 755 hive
}

create_hdfs_directory() { # PATH MODE OWNER
  local operation response
  for operation in MKDIRS "SETPERMISSION&permission=$2" "SETOWNER&owner=$3"; do
    response=$(send_http_request PUT 9870 "/webhdfs/v1$1?user.name=$USER_NAME&op=$operation") ||
      exit_with_log namenode "could not create $1: ${response##*$'\n'}"
  done
}

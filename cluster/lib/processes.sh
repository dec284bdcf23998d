# Starts, finds and stops processes. A daemon is identified by a marker among its arguments,
# because a pid file can become stale.

STOP_TIMEOUT_SECONDS=15

get_process_marker() { # NAME
  echo "-Dcluster.daemon=$STATE_DIR/$1"
}

get_daemon_pid() { # NAME; prints nothing if it is not running
  # The pattern is passed on stdin so that grep does not match its own command line.
  # shellcheck disable=SC2062
  get_process_marker "$1" | grep -lszxF --file=- -- /proc/[0-9]*/cmdline |
    cut -d/ -f3 | sort -n | head -n 1 || true
}

is_running() { # NAME
  [[ -n $(get_daemon_pid "$1") ]]
}

is_any_running() { # NAME...
  local name
  for name; do is_running "$name" && return 0; done
  return 1
}

launch_daemon() { # NAME
  local name=$1 log=$LOG_DIR/$1.log pid
  is_running "$name" && return 0
  rm -rf "$STATE_DIR/$name/tmp"
  mkdir -p "$STATE_DIR/$name/tmp"
  if [[ -f $log ]]; then mv "$log" "$log.1"; fi
  build_command "$name"
  STARTED_DAEMONS+=("$name")
  format_namenode "$name"
  (cd "$STATE_DIR/$name" && exec setsid "${COMMAND[@]}") \
    </dev/null >>"$log" 2>&1 9>&- &
  pid=$!
  until [[ /proc/$pid/exe -ef $JAVA ]] && is_running "$name"; do
    kill -0 "$pid" 2>/dev/null || exit_with_log "$name" "exited"
    sleep 0.02
  done
  disown "$pid"
}

stop_daemons() { # NAME...
  local deadline=$((SECONDS + STOP_TIMEOUT_SECONDS))
  signal_daemons TERM "$@"
  while is_any_running "$@"; do
    if ((SECONDS >= deadline)); then signal_daemons KILL "$@"; fi
    sleep 0.1
  done
}

signal_daemons() { # SIGNAL NAME...
  local name pid
  for name in "${@:2}"; do
    pid=$(get_daemon_pid "$name")
    if [[ -n $pid ]]; then kill "-$1" "$pid" 2>/dev/null || true; fi
  done
}

# Containers outlive a NodeManager that was killed. Their working directory is in its state
# directory, and the variable CONTAINER_ID distinguishes them from a user's shell there.
list_container_pids() {
  local process_directory cwd
  { find /proc/[0-9]*/cwd -maxdepth 0 -printf '%h %l\n' 2>/dev/null || true; } |
    while read -r process_directory cwd; do
      if [[ $cwd == "$STATE_DIR"/nodemanager*/container_* ]] &&
        grep -qsz ^CONTAINER_ID= "$process_directory/environ"; then
        echo "${process_directory#/proc/}"
      fi
    done
}

stop_containers() {
  local pids
  while mapfile -t pids < <(list_container_pids) && ((${#pids[@]})); do
    kill -KILL "${pids[@]}" 2>/dev/null || true
    sleep 0.1
  done
}

# Downloads the dependencies in maven/COMPONENT.xml into $JARS_DIR/COMPONENT.

# A directory is renamed into place only when it is complete, and contains a copy of its POM.
has_current_jars() { # COMPONENT
  cmp -s "$SOURCE_DIR/maven/$1.xml" "$JARS_DIR/$1/pom.xml"
}

fetch_jars() { # COMPONENT...
  local component
  for component; do
    has_current_jars "$component" && continue
    command -v mvn >/dev/null ||
      exit_with_error "cannot find mvn: install Maven (scripts/system-packages hadoop)"
    mkdir -p "$JARS_DIR"
    {
      flock 8
      has_current_jars "$component" || download_jars "$component"
    } 8>"$JARS_DIR/lock"
  done
}

download_jars() { # COMPONENT
  local temporary_directory=$JARS_DIR/$1.partial log=$JARS_DIR/$1.log
  log_message "fetching the $1 jars into $JARS_DIR"
  rm -rf "$temporary_directory"
  mkdir "$temporary_directory"
  cp "$SOURCE_DIR/maven/$1.xml" "$temporary_directory/pom.xml"
  if ! mvn --batch-mode --file "$temporary_directory/pom.xml" dependency:copy-dependencies \
    -DincludeScope=runtime -DoutputDirectory="$temporary_directory" \
    </dev/null >"$log" 2>&1 9>&-; then
    tail -n 20 "$log" >&2
    exit_with_error "Maven could not fetch the $1 jars; the full log is $log"
  fi
  rm -rf "${JARS_DIR:?}/$1"
  mv "$temporary_directory" "$JARS_DIR/$1"
}

# A month of thin traffic under retention, with a console attached, to see what levels off.

# Of the tables that store.retention empties.
expiring="'journal', 'journal_blocks', 'journal_times', 'id_log', 'id_buckets'"

# megabytes_in STORE CONDITION, of the tables and indexes that meet it.
megabytes_in() {
  sqlite3 -readonly "$1" "SELECT printf('%.0f MB', sum(pgsize) / 1e6) FROM dbstat('main', 1)
    JOIN sqlite_schema USING (name) WHERE $2"
}

resident() { awk '/^VmRSS/ { printf "%.0f MB", $2 * 1024 / 1e6 }' "/proc/$1/status"; }

measure_month() {
  local store=$scratch/month.db per_second=2 day engine console sent pipe
  local per_step=$((per_second * 86400 * 5))
  [[ -x $bin/tidemark-console ]] || fail "There is no tidemark-console in $bin."
  "$bin/bench_workload" --rate $per_second --tenants 5 --records $((6 * per_step)) |
    split --lines $per_step --numeric-suffixes=1 --suffix-length 1 - "$scratch/days-"
  mkfifo "$scratch/month"
  "$bin/tidemark" run - --store "$store" --set store.retention=2d <"$scratch/month" 2>>"$log" &
  engine=$!
  exec {pipe}>"$scratch/month"
  for day in 5 10 15 20 25 30; do
    cat "$scratch/days-$((day / 5))" >&"$pipe" &
    sent=$!
    if ((day == 5)); then
      await_records "$store" 1 $engine 0.1
      QT_QPA_PLATFORM=offscreen XDG_CONFIG_HOME=$scratch "$bin/tidemark-console" "$store" \
        2>>"$log" {pipe}>&- &
      console=$!
    fi
    wait $sent
    await_records "$store" $((per_step * day / 5)) $engine 0.2
    row $day "$(resident $engine)" "$(resident $console)" \
      "$(calculate '%.0f MB' "$(stat --format %s "$store-wal") / 1e6")" \
      "$(megabytes_in "$store" "tbl_name IN ($expiring)")" \
      "$(megabytes_in "$store" "tbl_name = 'health_samples'")" \
      "$(megabytes_in "$store" "tbl_name NOT IN ($expiring, 'health_samples')")" >>"$figures/month"
  done
  exec {pipe}>&-
  wait $engine || fail "The month's run failed. See $log."
  kill_outright $console
  print_table "$figures/month" Day Engine Console "Write-ahead log" "Journal and ids" Health \
    "Revisions, entries and audit"
  echo
  QT_QPA_PLATFORM=offscreen "$bin/bench_console" browse "$store" 2>>"$log" || true
  remove_store "$store"
}

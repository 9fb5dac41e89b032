# The parts that read the workload from a file.

replayed=$scratch/replay.db

replay_with_tidemark() {
  remove_store "$replayed"
  timed tidemark "$bin/tidemark" run "$orders" --store "$replayed"
  expect_records "$replayed" "$records"
  note store.bytes "$(store_bytes "$replayed")"
}

need_replayed_store() {
  prepare_orders
  [[ -e $replayed ]] || replay_with_tidemark
}

# replay_with_flink PARALLELISM
replay_with_flink() {
  local out=$scratch/flink-$1
  rm -rf "$out"
  timed "flink-$1" "${java[@]}" -cp "$(class_path_of flink)" OrdersJob "$orders" "$out" "$1"
  mkdir -p "$out/late"
  touch "$out/late/part-none"
}

measure_replay() {
  install_java_peer flink
  install_duckdb
  prepare_orders
  # Which is faster, one task with no shuffle or a task for each core, depends on the machine.
  local round tasks forms
  mapfile -t forms < <(printf '%s\n' 1 "$(nproc)" | uniq)
  for ((round = 0; round < rounds; round++)); do
    replay_with_tidemark
    for tasks in "${forms[@]}"; do replay_with_flink "$tasks"; done
    timed duckdb "${duckdb[@]}" -f "$peers/duckdb/batch.sql" >"$scratch/duckdb.csv"
  done

  : >"$scratch/no-ids"
  {
    contender tidemark Tidemark tidemark ""
    for tasks in "${forms[@]}"; do
      contender "flink-$tasks" "Flink $(version_of flink), parallelism $tasks" tidemark \
        "$(agreement "$replayed" "$scratch/flink-$tasks"/{rows,late}/'part-*')"
    done
    contender duckdb "DuckDB $(duckdb -version | grep -oE '[0-9.]+' | head -1)" tidemark \
      "$(agreement "$replayed" "$scratch/duckdb.csv" "$scratch/no-ids")"
  } >"$figures/replay"
  print_contenders "File replay" "$figures/replay"

  for tasks in "${forms[@]}"; do
    target "File replay, against Flink at parallelism $tasks" \
      "$(ratio "flink-$tasks.seconds" tidemark.seconds) times" "3 times" ""
  done
  target "File replay, against DuckDB" "$(ratio duckdb.seconds tidemark.seconds) times" "" "faster"
  target "Peak memory" "$(megabytes_of tidemark)" "400 MB" "200 MB"
  note input.bytes "$(stat --dereference --format %s "$orders")"
  target "Store size, against the input" "1/$(ratio input.bytes store.bytes)" 1/4 1/6
}

kill_outright() {
  kill -KILL "$1" 2>/dev/null || true
  wait "$1" 2>/dev/null || true
}

# One replay is killed once a round, at even steps through the file. The time runs from the kill
# until `status` shows a newer commit, so it includes the looking.
measure_restart() {
  need_replayed_store
  local store=$scratch/restart.db round process killed_at stored
  local replay=("$bin/tidemark" run "$orders" --store "$store")
  remove_store "$store"
  "${replay[@]}" 2>>"$log" &
  process=$!
  for ((round = 1; round <= rounds; round++)); do
    await_records "$store" $((records * round / (rounds + 1))) "$process" 0.1
    sleep "0.$((RANDOM % 25 + 10))" # anywhere between two commits
    killed_at=$EPOCHREALTIME
    kill_outright "$process"
    stored=$(records_in "$store")
    "${replay[@]}" 2>>"$log" &
    process=$!
    ((stored < records)) || break
    await_records "$store" $((stored + 1)) "$process" 0.02
    note restart.seconds "$(calculate %f "$EPOCHREALTIME - $killed_at")"
  done
  wait "$process" || fail "The restarted replay failed. See $log."

  cmp --silent "$(results_of "$store")" "$(results_of "$replayed")" ||
    fail "The kills changed the results."
  local measured="too few records to tell"
  [[ ! -e $figures/restart.seconds ]] || measured="$(spread restart.seconds) s"
  target "Restart after kill -9, until records flow" "$measured" "3 s" "1 s"
  remove_store "$store"
}

# The first hour's late records are spread over the whole journal, so it is the dearest to rebuild.
# Reading it took its share, by count, of the whole replay.
measure_rebuild() {
  need_replayed_store
  local hour=2026-03-02T10 round share
  for ((round = 0; round < rounds; round++)); do
    timed rebuild "$bin/tidemark" recompute --store "$replayed" --from "$hour:00:00Z" \
      --to 2026-03-02T11:00:00Z >>"$log"
  done
  share=$(awk -F, -v hour="$hour" '
    NR == 1 { for (c = 1; c <= NF; c++) column[$c] = c; next }
    { all += $column["count"] }
    index($column["window_start"], hour) == 1 { within += $column["count"] }
    END { print within / all }' "$(results_of "$replayed")")
  target "Rebuilding one hour from the journal" "$(spread rebuild.seconds) s" \
    "$(calculate %.2f "$share * $(median tidemark.seconds)") s, as reading it took" ""
}

# The parts that read the workload from a file.

replayed=$scratch/replay.db

# replay_with_tidemark NAME INPUT RECORDS STORE
replay_with_tidemark() {
  remove_store "$4"
  cat "$2" >/dev/null
  timed "$1" "$bin/tidemark" run "$2" --store "$4"
  expect_records "$4" "$3"
  note "$1.bytes" "$(store_bytes "$4")"
}

need_replayed_store() {
  prepare_orders
  [[ -e $replayed ]] || replay_with_tidemark replay "$orders" "$records" "$replayed"
}

# replay_with_flink NAME INPUT PARALLELISM
replay_with_flink() {
  local out=$scratch/flink-$3
  rm -rf "$out"
  cat "$2" >/dev/null
  timed "$1" "${java[@]}" -cp "$(class_path_of flink)" OrdersJob "$2" "$out" "$3"
  mkdir -p "$out/late"
  touch "$out/late/part-none"
}

# race NAME TITLE INPUT RECORDS TIMES_FLINK TOWARD MOST_MEMORY MOST_OF_INPUT
race() {
  local name=$1 title=$2 input=$3 store=$scratch/$1.db records=$4 round tasks forms least
  install_java_peer flink
  install_duckdb
  # Which is faster, one task with no shuffle or a task for each core, depends on the machine.
  mapfile -t forms < <(printf '%s\n' 1 "$(nproc)" | uniq)
  for ((round = 0; round < rounds; round++)); do
    replay_with_tidemark "$name" "$input" "$records" "$store"
    for tasks in "${forms[@]}"; do replay_with_flink "$name-flink-$tasks" "$input" "$tasks"; done
    ORDERS=$input timed "$name-duckdb" "${duckdb[@]}" -f "$peers/duckdb/batch.sql" \
      >"$scratch/duckdb.csv"
  done

  : >"$scratch/no-ids"
  {
    contender "$name" Tidemark "$name" ""
    for tasks in "${forms[@]}"; do
      contender "$name-flink-$tasks" "Flink $(version_of flink), parallelism $tasks" "$name" \
        "$(agreement "$input" "$store" "$scratch/flink-$tasks"/{rows,late}/'part-*')"
    done
    contender "$name-duckdb" "DuckDB $(duckdb -version | grep -oE '[0-9.]+' | head -1)" "$name" \
      "$(agreement "$input" "$store" "$scratch/duckdb.csv" "$scratch/no-ids")"
  } >"$figures/$name"
  print_contenders "$title" "$figures/$name"

  least=$(for tasks in "${forms[@]}"; do
    ratio "$name-flink-$tasks.seconds" "$name.seconds" && echo
  done | sort -g | sed -n 1p)
  target "$title, against the faster Flink" "$least times" "$5" "$6"
  target "$title, peak memory" "$(megabytes_of "$name")" "$7" ""
  target "$title, store against input" \
    "$(calculate %.1f%% "100 * $(median "$name.bytes") / $(stat -L --format %s "$input")")" "$8" ""
}

measure_replay() {
  prepare_orders
  race replay "200 keys" "$orders" "$records" "3 times" "DuckDB's time" "300 MB" 28%
}

measure_keys() {
  local count=$((records * 3 / 10))
  prepare_input "$work/keys-$count-$rate.jsonl" --records "$count" --tenants 50000
  race keys "200,000 keys" "$work/keys-$count-$rate.jsonl" "$count" "1.5 times" "3 times" \
    "600 MB" 60%
  remove_store "$scratch/keys.db"
}

measure_late() {
  local count=$((records * 4 / 10))
  prepare_input "$work/late-$count-$rate.jsonl" --records "$count" --flood late
  race late "Half too late" "$work/late-$count-$rate.jsonl" "$count" "1 time" "2 times" \
    "300 MB" 90%
  remove_store "$scratch/late.db"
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
    "$(calculate %.2f "$share * $(median replay.seconds)") s, as reading it took" ""
}

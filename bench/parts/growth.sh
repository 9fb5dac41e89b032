# Each case is streamed in, so the generator shares the cores, with the baseline as with the others.

# grow NAME TITLE RECORDS WORKLOAD_OPTION...
grow() {
  [[ ,baseline,$cases, == *,$1,* ]] || return 0
  local name=growth-$1 title=$2 count=$3 store=$scratch/growth.db
  shift 3
  workload --records "$count" "$@" | timed "$name" "$bin/tidemark" run - --store "$store"
  expect_records "$store" "$count"
  local bytes speed
  bytes=$(store_bytes "$store")
  speed=$(rate_of "$name" "$count")
  row "$title" "$speed" "$(calculate %.2f "$speed / $(rate_of growth-baseline)")" \
    "$(calculate %.2f "$(median "$name.cpu") / $count * 1e6")" "$(megabytes_of "$name")" \
    "$(calculate '%.0f MB' "$bytes / 1e6")" "$(calculate %.1f "$bytes / $count")" \
    >>"$figures/growth"
  remove_store "$store"
}

measure_growth() {
  grow baseline "$records records" "$records"
  grow hot "One key with 90%" "$records" --hot-share 0.9
  grow partitions "256 partitions" "$records" --partitions 256
  grow invalid "Half invalid" "$records" --flood invalid
  grow duplicates "Half duplicates, once windows close" "$records" --flood duplicates
  grow csv CSV "$records" --format csv
  grow long "$((records * 10)) records" $((records * 10))
}

print_growth() {
  print_table "$figures/growth" "Streamed in" Records/s "Against the first" \
    "CPU microseconds a record" "Peak memory" Store "Bytes a record"
}

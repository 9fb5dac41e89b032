# What a day of remembered ids costs: ten times the workload, at a rate that puts none past the cutoff.

# Reads the same hours into a store that has the whole day before them, and into one that has only
# the windows that are still open.
measure_ids() {
  local day=$((records * 10)) step=$((records * 3 / 10)) fast=$((rate * 3 / 2)) round name store
  local -A stores=([many]=$scratch/many-ids.db [few]=$scratch/few-ids.db)
  rate=$fast workload --records "$day" |
    quietly "$bin/tidemark" run - --store "${stores[many]}" --keep-open
  rate=$fast workload --first $((day - step)) --records "$step" |
    quietly "$bin/tidemark" run - --store "${stores[few]}" --keep-open
  for ((round = 0; round < rounds; round++)); do
    rate=$fast workload --first $((day + round * step)) --records 1 >"$scratch/one.jsonl"
    rate=$fast workload --first $((day + round * step + 1)) --records $((step - 1)) \
      >"$scratch/more.jsonl"
    for name in many few; do
      store=${stores[$name]}
      timed "$name-restart" "$bin/tidemark" run "$scratch/one.jsonl" --store "$store" --keep-open
      timed "$name-run" "$bin/tidemark" run "$scratch/more.jsonl" --store "$store" --keep-open
      note "$name-reading.seconds" "$(calculate %f \
        "$(tail -1 "$figures/$name-run.seconds") - $(tail -1 "$figures/$name-restart.seconds")")"
    done
  done
  target "A restart with $day ids, to its exit" "$(spread many-restart.seconds) s" "3 s" ""
  target "The rate with them, against that without" \
    "$(ratio few-reading.seconds many-reading.seconds)" 0.85 ""
  target "The memory for each" "$(calculate '%.1f bytes' \
    "($(median many-run.megabytes) - $(median few-run.megabytes)) * 1e6 / ($day - $step)")" "5 bytes" ""
  for store in "${stores[@]}"; do remove_store "$store"; done
}

# What expressions and measures cost, and how quickly results roll up.

measured=(--set "fields.filter=region <> 'nowhere' AND NOT coalesce(test, false)"
  --set fields.amount=net
  --set 'computed.gross=amount * 119 / 100'
  --set "computed.net=CASE WHEN region = 'us-west' THEN -gross ELSE gross END"
  --set 'measures.largest=max(net)'
  --set 'measures.average=avg(net)'
  --set 'measures.refunds=count(*) FILTER (WHERE net < 0)')

# replay_measured NAME FOURTH_MEASURE
replay_measured() {
  local store=$scratch/measures.db
  timed "$1" "$bin/tidemark" run "$orders" --store "$store" "${measured[@]}" --set "measures.other=$2"
  expect_records "$store" "$records"
  remove_store "$store"
}

measure_measures() {
  local store=$scratch/measures.db round
  prepare_orders
  for ((round = 0; round < rounds; round++)); do
    timed unmeasured "$bin/tidemark" run "$orders" --store "$store"
    remove_store "$store"
    replay_measured measured 'min(net)'
    replay_measured distinct 'count(distinct user_id)'
  done
  target "A filter, 2 computed fields and 4 measures, against none" \
    "$(ratio unmeasured.seconds measured.seconds) of the speed, $(megabytes_of measured)" \
    "0.7, 400 MB" ""
  target "The same, if one counts distinct users" \
    "$(ratio unmeasured.seconds distinct.seconds) of the speed, $(megabytes_of distinct)" \
    "0.7, 400 MB" ""

  # At this rate, nearly every key has a result in every window.
  "$bin/bench_workload" --rate 4 --records $((4 * 86400 * 30)) |
    quietly "$bin/tidemark" run - --store "$store" --set emit.early_every=off
  for ((round = 0; round < rounds; round++)); do
    timed roll-up "$bin/tidemark" results --store "$store" --every day >/dev/null
  done
  target "A month of 200 keys, rolled up by day" "$(spread roll-up.seconds) s" "1 s" ""
  remove_store "$store"
}

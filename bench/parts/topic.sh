# The parts that read a topic, from a broker of their own on the same cores.

idle_seconds=15

# The broker outlives this script if that is killed, and must not then hold its lock.
broker() { TIDEMARK_KAFKA_DIR=$work/kafka "$root/scripts/kafka" "$@" {lock}>&-; }

start_broker() {
  broker stop
  brokers=$(broker start | tail -1)
}

# fill_topic TOPIC RECORDS [FORMAT [WORKLOAD_OPTION...]], keyed as Kafka Streams needs to do without
# a repartition.
fill_topic() {
  local format=${3:-keyed} ending='<END OF ORDER>'
  [[ $format != keyed ]] || ending=$'\n'
  workload --records "$2" --format "$format" "${@:4}" |
    quietly kcat -P -b "$brokers" -t "$1" -K $'\t' -D "$ending" -z lz4 \
      -X partitioner=murmur2_random -X enable.idempotence=true -X linger.ms=100
}

read_topic() { kcat -C -b "$brokers" -t "$1" -e -q 2>>"$log"; }

measure_kafka() {
  install_java_peer streams
  install_duckdb
  prepare_orders
  start_broker
  fill_topic orders "$records"
  local store=$scratch/backlog.db round name topic
  for ((round = 0; round < rounds; round++)); do
    remove_store "$store"
    timed tidemark-topic "$bin/tidemark" run --brokers "$brokers" --topic orders --until-end \
      --store "$store"
    expect_records "$store" "$records"

    name=streams-$round
    # Asking after a topic makes it, which Streams should not have to wait for.
    for topic in "$name"-{rows,late}; do quietly kcat -L -b "$brokers" -t "$topic"; done
    timed streams "${java[@]}" -Dorg.slf4j.simpleLogger.defaultLogLevel=warn \
      -cp "$(class_path_of streams)" OrdersTopology "$brokers" orders "$records" "$name" \
      "$scratch/streams"
  done
  read_topic "$name-rows" >"$scratch/streams.csv"
  read_topic "$name-late" >"$scratch/streams-late"
  broker stop

  {
    contender tidemark-topic Tidemark tidemark-topic ""
    contender streams "Kafka Streams $(version_of streams)" tidemark-topic \
      "$(agreement "$orders" "$store" "$scratch/streams.csv" "$scratch/streams-late")"
  } >"$figures/backlog"
  print_contenders "Kafka backlog" "$figures/backlog"
  target "Kafka backlog, against Kafka Streams" \
    "$(ratio streams.seconds tidemark-topic.seconds) times" "5 times" "8 times"
  target "Kafka backlog, peak memory" "$(megabytes_of tidemark-topic)" "400 MB" ""
  remove_store "$store"
}

measure_formats() {
  local -A schemas=([keyed]="" [avro]=$root/bench/schemas/order.avsc
    [protobuf]=$root/bench/schemas/order.proto)
  local round format store
  start_broker
  for format in "${!schemas[@]}"; do fill_topic "$format" "$records" "$format"; done
  for ((round = 0; round < rounds; round++)); do
    for format in "${!schemas[@]}"; do
      store=$scratch/$format.db
      timed "$format" "$bin/tidemark" run --brokers "$brokers" --topic "$format" --until-end \
        --store "$store" --set "source.schema=${schemas[$format]}"
      expect_records "$store" "$records"
      results_of "$store" >/dev/null
      remove_store "$store"
    done
  done
  broker stop
  for format in avro protobuf; do
    cmp --silent "$scratch/keyed.csv" "$scratch/$format.csv" || touch "$figures/disagreement"
    target "A backlog of ${format^}, against the same in JSON" \
      "$(ratio keyed.seconds "$format.seconds") of the speed, $(megabytes_of "$format")" \
      "1, 400 MB" ""
  done
}

cpu_ticks() {
  sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | awk '{ print $12 + $13 }' ||
    fail "A program ended while it should have been idle. See $log."
}

has_open() { [[ -n $(find "/proc/$1/fd" -lname "$2" 2>/dev/null) ]]; }

share_of_core() { calculate %.1f%% "100 * $1 / $(getconf CLK_TCK) / $idle_seconds"; }

# The console draws off screen, so a display server's share is not in the figure.
measure_idle() {
  local store=$scratch/idle.db count=$((records < 200000 ? records : 200000))
  start_broker
  fill_topic quiet "$count"
  "$bin/tidemark" run --brokers "$brokers" --topic quiet --store "$store" 2>>"$log" &
  local processes=($!) ticks=() at now
  await_records "$store" "$count" $! 0.2
  if [[ -x $bin/tidemark-console ]]; then
    QT_QPA_PLATFORM=offscreen XDG_CONFIG_HOME=$scratch "$bin/tidemark-console" "$store" 2>>"$log" &
    processes+=($!)
  fi
  sleep 5
  for at in "${!processes[@]}"; do
    has_open "${processes[at]}" "$store" || fail "A program has not opened $store. See $log."
  done

  for at in "${!processes[@]}"; do ticks[at]=$(cpu_ticks "${processes[at]}"); done
  sleep "$idle_seconds"
  for at in "${!processes[@]}"; do
    now=$(cpu_ticks "${processes[at]}")
    ticks[at]=$((now - ticks[at]))
    kill_outright "${processes[at]}"
  done
  broker stop

  local console="no console was built"
  [[ ! -v ticks[1] ]] || console="$(share_of_core "${ticks[1]}") console"
  target "Idle on a topic, share of a core" "$(share_of_core "${ticks[0]}") engine, $console" \
    "2% together" ""
  remove_store "$store"
}

# Twenty orders a second, of this moment.
trickle() {
  local number
  for ((number = 0; ; number++)); do
    printf '{"event_id":"%s-%d","event_time":%d,"tenant":"t-%03d","region":"eu-west","amount":%d.%02d}\n' \
      "$EPOCHREALTIME" "$number" "$EPOCHSECONDS" $((RANDOM % 200)) $((RANDOM % 90)) $((RANDOM % 100))
    sleep 0.05
  done
}

bytes_written() { awk '/^write_bytes/ { print $2 }' "/proc/$1/io"; }

measure_trickle() {
  local store=$scratch/trickle.db seconds=60 producer engine before
  start_broker
  quietly kcat -L -b "$brokers" -t trickle
  kcat -P -b "$brokers" -t trickle -X linger.ms=0 < <(trickle {lock}>&-) 2>>"$log" &
  producer=$!
  "$bin/tidemark" run --brokers "$brokers" --topic trickle --store "$store" 2>>"$log" &
  engine=$!
  await_records "$store" 100 "$engine" 0.5
  before=$(bytes_written "$engine")
  sleep "$seconds"
  target "A live trickle, written to the disk" \
    "$(calculate '%.0f kB/s' "($(bytes_written "$engine") - $before) / $seconds / 1000")" "200 kB/s" ""
  kill_outright "$engine"
  kill_outright "$producer"
  broker stop
  remove_store "$store"
}

# Tidemark's Flink job beside a plain one, and `tidemark run` as it follows the job's messages.

cluster() { TIDEMARK_FLINK_DIR=$work/cluster "$root/scripts/flink" "$@" {lock}>&-; }

# Flink takes the jars in a job's lib folder for its own.
build_plain_job() {
  local home=$work/flink-topic
  rm -rf "$home"
  quietly mvn --batch-mode --file "$peers/flink-topic/pom.xml" dependency:copy-dependencies \
    -DincludeScope=runtime -DoutputDirectory="$home/lib"
  quietly javac -proc:none -cp "$home/lib/*:$root/build/flink-jar/cluster/*" -d "$home" \
    "$peers"/{common,flink,flink-topic}/*.java
  quietly jar --create --file "$scratch/plain.jar" --main-class TopicJob -C "$home" .
}

# run_job NAME TOPIC RECORDS notes NAME.seconds, from the job's start until its store has them all.
run_job() {
  local config=$scratch/$1.toml store=$scratch/live.db out=$1-$RANDOM job engine began
  printf 'source = { brokers = "%s", topic = "%s" }\nflink = { topic = "%s", retry_topic = "%s" }\n' \
    "$brokers" "$2" "$out" "$out-retry" >"$config"
  "$bin/tidemark" run "$config" --store "$store" 2>>"$log" &
  engine=$!
  job=$(cluster submit "$config" | tail -1)
  await_records "$store" "$3" "$engine" 1
  began=$(curl --silent "$rest/jobs/$job" | sed -E 's/^[^[]*"start-time":([0-9]+),"end.*/\1/')
  note "$1.seconds" "$(calculate %f "$EPOCHREALTIME - $began / 1000")"
  say "$1: $(calculate %.2f "$(tail -1 "$figures/$1.seconds")") s"
  expect_records "$store" "$3"
  note "$1.state" "$(curl --silent "$rest/jobs/$job/checkpoints" |
    sed -E 's/.*"latest":\{"completed":\{[^{]*"state_size":([0-9]+).*/\1/')"
  quietly cluster cancel "$job"
  kill_outright "$engine"
  remove_store "$store"
}

# follow NAME TITLE RECORDS WORKLOAD_OPTION... has the job read such a topic, and then times new
# stores that follow all its messages.
follow() {
  local store=$scratch/follower.db round messages
  fill_topic "$1" "$3" keyed "${@:4}"
  run_job "$1" "$1" "$3"
  messages=$(kcat -C -b "$brokers" -e -q -f '.\n' \
    -t "$(sed -nE 's/^flink = \{ topic = "([^"]*)".*/\1/p' "$scratch/$1.toml")" | wc -l)
  for ((round = 0; round < rounds; round++)); do
    timed "follow-$1" "$bin/tidemark" run "$scratch/$1.toml" --until-end --store "$store"
    expect_records "$store" "$3"
    remove_store "$store"
  done
  target "Following $messages messages: $2" \
    "$(rate_of "follow-$1" "$messages") a second, $(megabytes_of "follow-$1")" "200000, 400 MB" ""
}

measure_flink() {
  local rest round
  command -v curl >/dev/null || "$root/scripts/packages" --install bench
  start_broker
  rest=$(cluster start | tail -1)
  build_plain_job
  fill_topic orders "$records"
  for ((round = 0; round < rounds; round++)); do
    run_job job orders "$records"
    note plain.seconds "$(cluster client run "$scratch/plain.jar" "$brokers" orders "$scratch/plain" |
      awk '/^Job Runtime/ { print $3 / 1000 }')"
    say "plain: $(tail -1 "$figures/plain.seconds") s"
    rm -rf "$scratch/plain"
  done
  target "The job, against the plain one's $(rate_of plain) records a second" \
    "$(rate_of job) a second, $(ratio plain.seconds job.seconds) of the speed" 0.5 ""
  target "The job's checkpoint" "$(calculate %.1f "$(median job.state) / $records") bytes a record" "" ""
  follow keys-third "40,000 keys, a third of the records" $((records / 3)) --tenants 10000
  follow keys "40,000 keys" "$records" --tenants 10000
  follow late-third "half too late, a third of the records" $((records * 4 / 30)) --flood late
  follow late "half too late" $((records * 4 / 10)) --flood late
  cluster stop
  broker stop
}

# What consoles cost a server, over TLS, and how one feels from far away.

consoles=20
served_pipelines=5

# Each pipeline has 20 minutes of orders behind it, and gets 200 more a second.
start_live_pipelines() {
  local number
  for ((number = 0; number < served_pipelines; number++)); do
    quietly "$bin/tidemark" generate --brokers "$brokers" --topic "live-$number" --seed "$number" \
      --records 240000 --span 20m --at-once
    "$bin/tidemark" run --brokers "$brokers" --topic "live-$number" \
      --store "$scratch/live-$number.db" 2>>"$log" &
    await_records "$scratch/live-$number.db" 240000 $! 0.2
    "$bin/tidemark" generate --brokers "$brokers" --topic "live-$number" --seed "1$number" \
      --records 720000 --span 1h 2>>"$log" &
  done
}

# The consoles draw off screen, each on an Overview, and share the cores with all the rest.
measure_server() {
  local url server output number before
  start_broker
  start_live_pipelines
  quietly openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench \
    -addext subjectAltName=IP:127.0.0.1 -out "$scratch/cert.pem" -keyout "$scratch/key.pem"
  local tokens=()
  for ((number = 0; number < consoles; number++)); do
    tokens+=("$("$bin/tidemark" user add "u$number" --role approver --users "$scratch/users.toml")")
  done
  exec {output}< <(exec "$bin/tidemark" serve "$scratch"/live-*.db --users "$scratch/users.toml" \
    --listen 0 --tls-cert "$scratch/cert.pem" --tls-key "$scratch/key.pem" 2>>"$log")
  server=$!
  read -r -u "$output" url
  local -x TIDEMARK_CA_FILE=$scratch/cert.pem QT_QPA_PLATFORM=offscreen XDG_CONFIG_HOME=$scratch

  TIDEMARK_TOKEN=${tokens[0]} "$bin/bench_console" server "$url/live-0" 2>>"$log" |
    tee "$scratch/pages" >&2 || true
  target "The slowest page, 100 ms away; the longest stall" \
    "$(sed -n 's/^Slowest page //p' "$scratch/pages"); $(sed -n 's/^Longest stall //p' "$scratch/pages")" \
    "1 s; 100 ms" ""

  for ((number = 0; number < consoles; number++)); do
    TIDEMARK_TOKEN=${tokens[number]} "$bin/tidemark-console" \
      "$url/live-$((number % served_pipelines))" 2>>"$log" &
  done
  sleep 15
  before=$(cpu_ticks "$server")
  sleep "$idle_seconds"
  target "A server with $consoles consoles on $served_pipelines live pipelines" \
    "$(share_of_core $(($(cpu_ticks "$server") - before))) of a core, $(
      awk '/^VmHWM/ { printf "%.0f", $2 * 1024 / 1e6 }' "/proc/$server/status"
    ) MB" "50%, 300 MB" ""
  kill "$server"
  for number in $(jobs -p); do kill_outright "$number"; done
  broker stop
}

# Taking figures and printing them. A figure is a file with one value for each round.

scratch=$work/scratch
figures=$work/figures
log=$work/log

say() { echo "bench/run: $*" >&2; }

fail() {
  say "$*"
  exit 1
}

describe_machine() {
  echo "$(nproc) cores of$(awk -F: '/^model name/ { print $2; exit }' /proc/cpuinfo)," \
    "$(awk '/^MemTotal/ { printf "%.0f", $2 / 2^20 }' /proc/meminfo) GiB."
}

# calculate FORMAT EXPRESSION
calculate() { awk "BEGIN { printf \"$1\", ($2) }"; }

note() { echo "$2" >>"$figures/$1"; }

median() {
  sort -g "$figures/$1" |
    awk '{ v[NR] = $1 } END { printf "%f", (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# The median, and the range if there are several values.
spread() {
  calculate %.2f "$(median "$1")"
  sort -g "$figures/$1" |
    awk '{ v[NR] = $1 } END { if (NR > 1) printf " (%.2f to %.2f)", v[1], $1 }'
}

ratio() { calculate %.2f "$(median "$1") / $(median "$2")"; }

quietly() { "$@" >>"$log" 2>&1 || fail "$1 failed. See $log."; }

# timed NAME COMMAND... notes the whole process's NAME.seconds, NAME.cpu and NAME.megabytes.
timed() {
  local name=$1 user system kibibytes began
  shift
  sync --file-system "$work" # or it would wait for what the one before it wrote
  began=$EPOCHREALTIME
  command time --format '%U %S %M' --output "$scratch/time" "$@" 2>>"$log" ||
    fail "$name failed. See $log."
  note "$name.seconds" "$(calculate %f "$EPOCHREALTIME - $began")"
  read -r user system kibibytes <"$scratch/time"
  note "$name.cpu" "$(calculate %f "$user + $system")"
  note "$name.megabytes" "$(calculate %f "$kibibytes * 1024 / 1e6")"
  say "$name: $(calculate %.2f "$(tail -1 "$figures/$name.seconds")") s"
}

rate_of() { calculate %.0f "${2:-$records} / $(median "$1.seconds")"; }

megabytes_of() { calculate '%.0f MB' "$(median "$1.megabytes")"; }

row() {
  local IFS=$'\t'
  echo "$*"
}

# target WHAT MEASURED MUST TOWARD
target() { row "$@" >>"$figures/targets"; }

# print_table ROWS HEADING...
print_table() {
  local rows=$1
  shift
  [[ -e $rows ]] || return 0
  echo
  { row "$@" && cat "$rows"; } | awk -F '\t' '
    {
      for (c = 1; c <= NF; c++) if (length(cell[NR, c] = $c) > width[c]) width[c] = length($c)
    }
    function line(r, c, text) {
      for (c = 1; c in width; c++) {
        text = sprintf(" %-" width[c] "s ", cell[r, c])
        if (r == 0) gsub(/ /, "-", text)
        printf "|%s", text
      }
      print "|"
    }
    END { line(1); line(0); for (r = 2; r <= NR; r++) line(r) }'
}

# contender NAME TITLE OURS RESULTS is a row for print_contenders.
contender() {
  row "$2" "$(spread "$1.seconds")" "$(rate_of "$1")" "$(calculate %.1f "$(median "$1.cpu")")" \
    "$(megabytes_of "$1")" "$(ratio "$1.seconds" "$3.seconds")" "$4"
}

print_contenders() {
  print_table "$2" "$1" Seconds Records/s "CPU seconds" "Peak memory" "Time against ours" Results
}

workload() { "$bin/bench_workload" --rate "$rate" "$@"; }

remove_store() { rm -rf "$1" "$1"-*; }

store_bytes() { du --bytes --total "$1"* | awk 'END { print $1 }'; }

records_in() {
  "$bin/tidemark" status --store "$1" --format json 2>>"$log" |
    sed -nE 's/^\{[^{]*"read":([0-9]+).*/\1/p'
}

expect_records() {
  local found
  found=$(records_in "$1")
  ((found == $2)) || fail "$1 has $found records, not $2. See $log."
}

# await_records STORE COUNT PROCESS SECONDS_BETWEEN_LOOKS
await_records() {
  local running=true
  until (($(records_in "$1" || true) + 0 >= $2)); do
    $running || fail "tidemark ended before it had read $2 records. See $log."
    kill -0 "$3" 2>/dev/null || running=false
    sleep "$4"
  done
}

# Saves them as CSV, and prints the file's name.
results_of() {
  "$bin/tidemark" results --store "$1" --format csv >"${1%.db}.csv"
  echo "${1%.db}.csv"
}

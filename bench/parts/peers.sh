# Installing the peers, and comparing their results with ours.

peers=$root/bench/peers
orders=$work/orders-$records-$rate.jsonl
java=(java -Xms2g -Xmx4g -XX:+UseParallelGC -Djava.net.preferIPv4Stack=true
  --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED)

# prepare_input FILE WORKLOAD_OPTION...
# Reading it once leaves it in the page cache, so that whoever goes first is not the slower for it.
prepare_input() {
  if [[ ! -e $1 ]]; then
    say "Writing $1"
    workload "${@:2}" >"$scratch/orders"
    mv "$scratch/orders" "$1"
  fi
  cat "$1" >/dev/null
}

prepare_orders() { prepare_input "$orders" --records "$records"; }

install_java_peer() {
  local home=$work/$1 pom=$peers/$1/pom.xml
  if ! cmp --silent "$pom" "$home/pom.xml"; then
    say "Installing $1"
    rm -rf "$home"
    quietly mvn --batch-mode --file "$pom" dependency:copy-dependencies -DincludeScope=runtime \
      -DoutputDirectory="$home/lib"
    cp "$pom" "$home"
  fi
  local sources=("$peers"/{common,"$1"}/*.java)
  if ! cat "${sources[@]}" | cmp --silent - "$home/compiled"; then
    quietly javac -proc:none -cp "$home/lib/*" -d "$home/classes" "${sources[@]}"
    cat "${sources[@]}" >"$home/compiled"
  fi
}

class_path_of() { echo "$work/$1/classes:$work/$1/lib/*"; }

version_of() { sed -nE 's/.*<peer.version>(.*)<.*/\1/p' "$peers/$1/pom.xml"; }

install_duckdb() {
  PATH=$PATH:$work/duckdb/bin
  command -v duckdb >/dev/null && return
  command -v micromamba >/dev/null || fail "Put duckdb or micromamba on the PATH."
  say "Installing duckdb"
  quietly micromamba create --yes --prefix "$work/duckdb" --channel conda-forge duckdb-cli=1.5
}

duckdb=(duckdb -init "$peers/duckdb/orders.sql" -bail -csv -noheader)

# agreement INPUT OUR_STORE PEER_ROWS PEER_LATE_IDS prints a verdict.
agreement() {
  local counts results different dropped
  counts=$(ORDERS=$1 OURS=$(results_of "$2") ROWS=$3 LATE=$4 \
    "${duckdb[@]}" -f "$peers/duckdb/differences.sql" 2>>"$log") || counts=0,0,0
  IFS=, read -r results different dropped <<<"$counts"
  if ((results == 0 || different > 0)); then
    touch "$figures/disagreement"
    if ((results == 0)); then echo "NOT COMPARED: see $log"; else echo "$different DIFFER"; fi
  elif ((dropped > 0)); then
    echo "all $results equal, but for $dropped orders dropped as late"
  else
    echo "all $results equal"
  fi
}

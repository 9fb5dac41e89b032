# A folder uses only those above it. Nothing here uses Qt.
tidemark_library(base base
  PUBLIC fmt::fmt Threads::Threads absl::btree absl::flat_hash_map absl::flat_hash_set
         absl::function_ref absl::inlined_vector absl::node_hash_map
  PRIVATE ICU::uc PkgConfig::xxhash PkgConfig::zstd absl::strings absl::time simdjson::simdjson
          spdlog::spdlog)
tidemark_library(clock clock
  USES base)
tidemark_library(http http
  USES base
  PRIVATE PkgConfig::curl)
tidemark_library(expression expression
  USES base
  PRIVATE ICU::uc PkgConfig::gmp absl::strings taocpp::pegtl)
tidemark_library(config config
  USES base expression
  PRIVATE PkgConfig::toml absl::strings)
tidemark_library(domain domain
  USES base config
  PRIVATE absl::strings)
tidemark_library(api api
  USES base config domain)
tidemark_library(windowing windowing
  USES base config domain)
tidemark_library(format format
  USES base clock http expression config domain
  PRIVATE ICU::uc PkgConfig::gmp PkgConfig::protobuf PkgConfig::snappy PkgConfig::zstd ZLIB::ZLIB
          absl::strings simdjson::simdjson)
tidemark_library(infer infer
  USES base clock expression config domain format
  PRIVATE absl::strings)
tidemark_library(source source
  USES base clock config domain format infer
  PRIVATE PkgConfig::zstd absl::strings)
tidemark_library(kafka kafka
  USES base clock http config domain format infer source
  PRIVATE PkgConfig::rdkafka absl::strings simdjson::simdjson)
tidemark_library(flink flink
  USES base clock config domain windowing format source kafka
  PRIVATE absl::strings simdjson::simdjson)
tidemark_library(store store
  USES base clock config domain api format
  PRIVATE SQLite::SQLite3 absl::strings)
tidemark_library(health health
  USES base config domain api store)
tidemark_library(output output
  USES base config domain api health
  PRIVATE absl::strings)
tidemark_library(sink sink
  USES base clock config domain api kafka store output
  PRIVATE PkgConfig::pq absl::strings simdjson::simdjson)
tidemark_library(explain explain
  USES base config domain api windowing format store health
  PRIVATE absl::strings)
tidemark_library(decisions decisions
  USES base config domain windowing store explain)
tidemark_library(advisor advisor
  USES base config domain api windowing source store output explain)
tidemark_library(runtime runtime
  USES base clock config domain api windowing format source kafka flink store health output sink explain
       decisions advisor
  PRIVATE absl::strings)
tidemark_library(remote remote
  USES base http config api
  PRIVATE absl::strings simdjson::simdjson)
tidemark_library(server server
  USES base clock http config domain api health output runtime remote
  PRIVATE PkgConfig::microhttpd PkgConfig::prometheus PkgConfig::sodium PkgConfig::toml
          absl::cleanup absl::strings)
tidemark_library(demo demo
  USES base)

get_directory_property(libraries BUILDSYSTEM_TARGETS)
foreach(library IN LISTS libraries)
  target_precompile_headers(${library} REUSE_FROM tidemark_precompiled)
endforeach()

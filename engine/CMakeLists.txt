# Each folder links only what it may include. Nothing here uses Qt.
tidemark_library(model model
  PUBLIC fmt::fmt
  PRIVATE absl::strings absl::time PkgConfig::toml PkgConfig::xxhash)
tidemark_library(clock clock
  PUBLIC tidemark_model)
tidemark_library(windowing windowing
  PUBLIC tidemark_model absl::btree absl::flat_hash_map absl::flat_hash_set absl::function_ref
         absl::inlined_vector)
tidemark_library(input input
  PUBLIC tidemark_clock tidemark_model
  PRIVATE absl::flat_hash_map absl::strings PkgConfig::zstd simdjson::simdjson Threads::Threads
          ZLIB::ZLIB)
tidemark_library(kafka kafka
  PUBLIC tidemark_model
  PRIVATE tidemark_input absl::strings PkgConfig::rdkafka Threads::Threads)
tidemark_library(store store
  PUBLIC tidemark_clock tidemark_model absl::flat_hash_map absl::flat_hash_set absl::node_hash_map
  PRIVATE absl::strings PkgConfig::zstd SQLite::SQLite3)
tidemark_library(report report
  PUBLIC tidemark_model
  PRIVATE absl::strings)
tidemark_library(traffic traffic
  PUBLIC tidemark_model)
tidemark_library(review review
  PUBLIC tidemark_input tidemark_store tidemark_windowing
  PRIVATE absl::strings)
tidemark_library(advice advice
  PUBLIC tidemark_report
  PRIVATE tidemark_review)
tidemark_library(runtime runtime
  PUBLIC tidemark_advice tidemark_input tidemark_kafka tidemark_model tidemark_report
  PRIVATE absl::strings tidemark_review Threads::Threads)
tidemark_library(serving serving
  PUBLIC tidemark_runtime
  PRIVATE absl::strings PkgConfig::curl PkgConfig::prometheus Threads::Threads)

get_directory_property(libraries BUILDSYSTEM_TARGETS)
foreach(library IN LISTS libraries)
  target_precompile_headers(${library} REUSE_FROM tidemark_precompiled)
endforeach()

# What --version prints, in both programs.
tidemark_library(about about
  PRIVATE fmt::fmt PkgConfig::rdkafka PkgConfig::xxhash PkgConfig::zstd
          SQLite::SQLite3 ZLIB::ZLIB)
target_compile_definitions(tidemark_about PRIVATE
  TIDEMARK_VERSION="${PROJECT_VERSION}" TIDEMARK_ABSEIL_VERSION="${absl_VERSION}"
  TIDEMARK_CLI11_VERSION="${CLI11_VERSION}" TIDEMARK_SIMDJSON_VERSION="${simdjson_VERSION}"
  TIDEMARK_TOML_VERSION="${toml_VERSION}" TIDEMARK_CURL_VERSION="${curl_VERSION}"
  TIDEMARK_PQ_VERSION="${pq_VERSION}" TIDEMARK_PROTOBUF_VERSION="${protobuf_VERSION}"
  TIDEMARK_PROMETHEUS_VERSION="${prometheus_VERSION}"
  TIDEMARK_MICROHTTPD_VERSION="${microhttpd_VERSION}" TIDEMARK_SODIUM_VERSION="${sodium_VERSION}")

add_subdirectory(cli)
if(TIDEMARK_CONSOLE)
  add_subdirectory(console)
endif()

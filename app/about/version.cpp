#include "app/about/version.h"

#include <fmt/core.h>
#include <librdkafka/rdkafka.h>
#include <sqlite3.h>
#include <xxhash.h>
#include <zlib.h>
#include <zstd.h>

namespace tidemark {
namespace {

std::string dotted(unsigned number) {
  return fmt::format("{}.{}.{}", number / 10000, number / 100 % 100, number % 100);
}

}  // namespace

std::string describeVersion(std::string_view program, std::vector<Library> own) {
  // As loaded, where a library can say so; otherwise as built with.
  own.insert(own.end(), {{"SQLite", sqlite3_libversion()},
                         {"librdkafka", rd_kafka_version_str()},
                         {"zstd", ZSTD_versionString()},
                         {"zlib", zlibVersion()},
                         {"xxHash", dotted(XXH_versionNumber())},
                         {"libcurl", TIDEMARK_CURL_VERSION},
                         {"libpq", TIDEMARK_PQ_VERSION},
                         {"protobuf", TIDEMARK_PROTOBUF_VERSION},
                         {"simdjson", TIDEMARK_SIMDJSON_VERSION},
                         {"toml++", TIDEMARK_TOML_VERSION},
                         {"Abseil", TIDEMARK_ABSEIL_VERSION},
                         {"fmt", dotted(FMT_VERSION)},
                         {"CLI11", TIDEMARK_CLI11_VERSION}});
  std::string text = fmt::format("{} {}", program, TIDEMARK_VERSION);
  for (const Library& library : own) {
    text += fmt::format("\n  {:<16}{}", library.name, library.version);
  }
  return text;
}

std::vector<Library> servingLibraries() {
  return {{"libmicrohttpd", TIDEMARK_MICROHTTPD_VERSION},
          {"libsodium", TIDEMARK_SODIUM_VERSION},
          {"prometheus-cpp", TIDEMARK_PROMETHEUS_VERSION}};
}

}  // namespace tidemark

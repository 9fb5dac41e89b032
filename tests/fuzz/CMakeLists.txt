# A project of its own, as it needs Clang and only the parsers. tests/fuzz/run builds it.
cmake_minimum_required(VERSION 3.25)
project(tidemark_fuzz CXX)
set(CMAKE_CXX_STANDARD 20)
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")

find_package(PkgConfig REQUIRED)
find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(simdjson REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libzstd protobuf snappy zlib)

set(base compression decimal packing text text_search time time_text whole_file)
set(format amount_text framer layout values bytes/transcoder csv/csv_framer csv/csv_layout
  csv/csv_reader csv/csv_syntax dump/envelope dump/unwrapped json/bracket_scan json/json_framer
  json/json_layout json/json_members json/json_reader json/json_shape json/json_text
  json/connect_json bytes/decompressor schema/binary_reader schema/field_picker
  schema/schema_reference schema/typed_values avro/avro_codecs avro/avro_container avro/avro_schema
  avro/avro_walker protobuf/protobuf_plan protobuf/protobuf_schema protobuf/protobuf_walker)
list(TRANSFORM base REPLACE ".+" "${root}/engine/base/\\0.cpp")
list(TRANSFORM format REPLACE ".+" "${root}/engine/format/\\0.cpp")
set(domain batch currency id_filter schema_set)
list(TRANSFORM domain REPLACE ".+" "${root}/engine/domain/\\0.cpp")
file(GLOB expression "${root}/engine/expression/*.cpp")
add_library(parsers STATIC ${base} ${domain} ${expression} ${format})
set_target_properties(parsers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(parsers PUBLIC "${root}")
target_compile_definitions(parsers PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(parsers PUBLIC -O1 -gline-tables-only
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(parsers PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(parsers PUBLIC absl::strings absl::time fmt::fmt gmp gmpxx ICU::uc
  simdjson::simdjson absl::flat_hash_map PkgConfig::codecs)

foreach(target IN ITEMS amounts avro connect csv dumps durations expressions json protobuf times)
  add_executable(${target} ${target}.cpp)
  target_link_libraries(${target} PRIVATE parsers)
endforeach()

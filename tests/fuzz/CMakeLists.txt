# A project of its own, as it needs Clang and only the parsers. tests/fuzz/run builds it.
cmake_minimum_required(VERSION 3.25)
project(tidemark_fuzz CXX)
set(CMAKE_CXX_STANDARD 20)
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")

find_package(PkgConfig REQUIRED)
find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)

set(model decimal packing text text_search time time_text)
set(input amount_text bracket_scan csv_framer csv_layout csv_reader csv_syntax envelope framer
  json_framer json_layout json_members json_reader json_shape json_text layout transcoder unwrapped
  values)
list(TRANSFORM model REPLACE ".+" "${root}/engine/model/\\0.cpp")
list(TRANSFORM input REPLACE ".+" "${root}/engine/input/\\0.cpp")
add_library(parsers STATIC ${model} ${input})
set_target_properties(parsers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(parsers PUBLIC "${root}")
target_compile_definitions(parsers PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(parsers PUBLIC -O1 -gline-tables-only
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(parsers PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(parsers PUBLIC absl::strings absl::time fmt::fmt simdjson::simdjson)

foreach(target IN ITEMS amounts csv dumps durations json times)
  add_executable(${target} ${target}.cpp)
  target_link_libraries(${target} PRIVATE parsers)
endforeach()

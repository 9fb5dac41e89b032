find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

tidemark_library(test_support support
  PUBLIC tidemark_model GTest::gmock rapidcheck)

# tidemark_tests(<folder> libs...): one program, <folder>_tests, of every source in the folder.
function(tidemark_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE tidemark_test_support GTest::gtest_main ${ARGN})
  target_compile_definitions(${folder}_tests PRIVATE TIDEMARK_SOURCE="${PROJECT_SOURCE_DIR}")
  target_precompile_headers(${folder}_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
  # Tests run for moments, so compiling them quickly matters more than optimising them.
  target_compile_options(${folder}_tests PRIVATE $<$<CONFIG:Release>:-O0>)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endfunction()

tidemark_tests(model)
tidemark_tests(input tidemark_input ZLIB::ZLIB)
tidemark_tests(report tidemark_report)
tidemark_tests(traffic tidemark_traffic)
tidemark_tests(engine tidemark_runtime tidemark_review tidemark_traffic SQLite::SQLite3)
tidemark_tests(store tidemark_runtime tidemark_store tidemark_traffic SQLite::SQLite3)
tidemark_tests(serving tidemark_serving tidemark_traffic simdjson::simdjson)
tidemark_tests(cli tidemark_runtime simdjson::simdjson)
add_dependencies(cli_tests tidemark_example)
target_compile_definitions(cli_tests PRIVATE
  TIDEMARK_PROGRAM="$<TARGET_FILE:tidemark>"
  TIDEMARK_EXAMPLES="${PROJECT_BINARY_DIR}/share/tidemark/examples")

add_subdirectory(kafka)
if(TIDEMARK_CONSOLE)
  add_subdirectory(ui)
endif()

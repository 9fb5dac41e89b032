find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Tests run for moments, so compiling them quickly matters more than optimising them.
add_compile_options($<$<CONFIG:Release>:-O0>)

file(GLOB_RECURSE support CONFIGURE_DEPENDS support/*.cpp)
add_library(tidemark_test_support STATIC ${support})
target_link_libraries(tidemark_test_support PUBLIC
  tidemark_advisor tidemark_demo tidemark_server GTest::gmock rapidcheck SQLite::SQLite3 ZLIB::ZLIB)
target_compile_definitions(tidemark_test_support PUBLIC TIDEMARK_SOURCE="${PROJECT_SOURCE_DIR}")
target_precompile_headers(tidemark_test_support PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
# The precompiled header is valid only with the flags of the library that it was made for.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
add_compile_options(-fPIC)

# tidemark_tests(<folder> libs...): one program, <folder>_tests, of every source in the folder.
function(tidemark_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE tidemark_test_support GTest::gtest_main ${ARGN})
  target_precompile_headers(${folder}_tests REUSE_FROM tidemark_test_support)
  if(folder STREQUAL windowing AND EXISTS /dev/shm)
    # The simulation commits thousands of times, and has no use for a disk that syncs.
    set(in_memory PROPERTIES ENVIRONMENT TMPDIR=/dev/shm)
  endif()
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES ${in_memory})
endfunction()

# Each has the tests of the folder of that name under engine/.
foreach(folder base expression config domain windowing format infer source store health output
               explain decisions advisor demo flink)
  tidemark_tests(${folder})
endforeach()
# What a Client does is the same through a server, except that a quick call reports no progress.
foreach(folder explain decisions)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_PREFIX Remote.
    TEST_FILTER "-*CanBeCancelledAtEach*_stopped"
    PROPERTIES ENVIRONMENT TIDEMARK_TEST_REMOTE=1)
endforeach()
tidemark_tests(server simdjson::simdjson)
tidemark_tests(cli simdjson::simdjson)
add_dependencies(cli_tests tidemark_example)
target_compile_definitions(cli_tests PRIVATE
  TIDEMARK_PROGRAM="$<TARGET_FILE:tidemark>"
  TIDEMARK_EXAMPLES="${PROJECT_BINARY_DIR}/share/tidemark/examples")

add_subdirectory(kafka)
if(TIDEMARK_CONSOLE)
  add_subdirectory(ui)
endif()

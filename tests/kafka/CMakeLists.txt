# These and the sink's tests are skipped unless the servers that they need are running: see
# scripts/test.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h ../sink/*.cpp ../sink/*.h)
add_executable(kafka_tests ${sources} ../cli/program.cpp ../server/loopback.cpp)
target_link_libraries(kafka_tests PRIVATE
  tidemark_runtime tidemark_test_support tidemark_demo GTest::gtest_main PkgConfig::rdkafka
  absl::strings simdjson::simdjson)
target_precompile_headers(kafka_tests REUSE_FROM tidemark_test_support)
target_compile_definitions(kafka_tests PRIVATE
  TIDEMARK_PROGRAM="$<TARGET_FILE:tidemark>"
  TIDEMARK_POSTGRES_SCRIPT="${PROJECT_SOURCE_DIR}/scripts/postgres"
  TIDEMARK_FLINK_SCRIPT="${PROJECT_SOURCE_DIR}/scripts/flink"
  TIDEMARK_KAFKA_SCRIPT="${PROJECT_SOURCE_DIR}/scripts/kafka")
add_dependencies(kafka_tests tidemark)

gtest_discover_tests(kafka_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER "-*Outage.*")
# These stop a server, which all share.
gtest_discover_tests(kafka_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER "*Outage.*"
  PROPERTIES RUN_SERIAL TRUE)

cmake_minimum_required(VERSION 3.25)
project(Tidemark VERSION 0.1.0 LANGUAGES CXX)

option(TIDEMARK_CONSOLE "Build the desktop console, which needs Qt 6" ON)
option(TIDEMARK_TESTS "Build the tests and benchmarks" ON)
option(TIDEMARK_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(engine)
if(TIDEMARK_CONSOLE)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
if(TIDEMARK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

include(cmake/packaging.cmake)

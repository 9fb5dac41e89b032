# The settings that every target of the project shares.
add_library(tidemark_options INTERFACE)
target_include_directories(tidemark_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(tidemark_options INTERFACE QT_NO_KEYWORDS)
target_compile_options(tidemark_options INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
  # Designated initializers leave the other members at their defaults on purpose.
  -Wno-missing-field-initializers
  -fno-semantic-interposition
  # GCC 12 reports overlaps inside std::string that cannot happen (GCC bug 105329), and takes the
  # sources of a unity build for headers.
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow;-Wno-subobject-linkage>"
  $<$<BOOL:${TIDEMARK_WERROR}>:-Werror>)

# Parsing the standard headers is half of the time that most sources take.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(tidemark_precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
target_link_libraries(tidemark_precompiled PRIVATE tidemark_options fmt::fmt)
target_precompile_headers(tidemark_precompiled PRIVATE
  <algorithm> <chrono> <filesystem> <fmt/core.h> <functional> <map> <memory> <optional> <span>
  <string> <thread> <vector> <absl/container/flat_hash_map.h>)

# tidemark_library(<name> <folder> [PUBLIC libs...] [PRIVATE libs...])
# One folder is one static library, tidemark_<name>, made of every source in it.
function(tidemark_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
  add_library(tidemark_${name} STATIC ${sources})
  set_target_properties(tidemark_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(tidemark_${name}
    PUBLIC tidemark_options ${arg_PUBLIC}
    PRIVATE ${arg_PRIVATE})
endfunction()

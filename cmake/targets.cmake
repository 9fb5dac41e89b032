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

# Fails if a file includes from a folder under engine/ or ui/ that is not among the allowed ones,
# which are named as their libraries are: store, ui_kit.
function(tidemark_check_includes files allowed)
  foreach(file IN LISTS files)
    file(STRINGS "${file}" includes REGEX "^#include \"(engine|ui)/")
    foreach(include IN LISTS includes)
      string(REGEX REPLACE "^#include \"((engine|ui)/[a-z]+)/.*" "\\1" folder "${include}")
      string(REPLACE "engine/" "" folder "${folder}")
      string(REPLACE "ui/" "ui_" folder "${folder}")
      if(NOT folder IN_LIST allowed)
        message(SEND_ERROR "${file} has ${include}, but its library does not list ${folder} under USES.")
      endif()
    endforeach()
  endforeach()
endfunction()

# tidemark_library(<name> <folder> [USES names...] [PUBLIC libs...] [PRIVATE libs...])
# One folder, with its subfolders, is one static library: tidemark_<name>. It may include only from
# the libraries that it USES. PUBLIC and PRIVATE are for other people's libraries.
function(tidemark_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "USES;PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${folder}/*.h")
  tidemark_check_includes("${sources};${headers}" "${name};${arg_USES}")
  list(TRANSFORM arg_USES PREPEND tidemark_)
  add_library(tidemark_${name} STATIC ${sources})
  # scripts/lint compiles each header of this set alone.
  target_sources(tidemark_${name} PUBLIC
    FILE_SET HEADERS BASE_DIRS "${PROJECT_SOURCE_DIR}" FILES ${headers})
  target_link_libraries(tidemark_${name}
    PUBLIC tidemark_options ${arg_USES} ${arg_PUBLIC}
    PRIVATE ${arg_PRIVATE})
endfunction()

# The native part of the job's jar. Only flink/build-native builds it, and only that needs Java.
find_path(TIDEMARK_JNI jni.h HINTS "$ENV{JAVA_HOME}/include" /usr/lib/jvm/default-java/include)
if(NOT TIDEMARK_JNI)
  return()
endif()

add_library(tidemark_jni SHARED EXCLUDE_FROM_ALL src/main/cpp/bridge.cpp)
target_include_directories(tidemark_jni SYSTEM PRIVATE "${TIDEMARK_JNI}" "${TIDEMARK_JNI}/linux")
target_link_libraries(tidemark_jni PRIVATE tidemark_flink)
# The old kind of search path holds for the libraries' own libraries too, so all are found beside
# it. It stays loaded, as threads may still have its destructors to run.
target_link_options(tidemark_jni PRIVATE
  LINKER:--disable-new-dtags LINKER:--exclude-libs,ALL LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(tidemark_jni PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
add_custom_command(TARGET tidemark_jni POST_BUILD
  COMMAND "${CMAKE_COMMAND}" "-DLIBRARY=$<TARGET_FILE:tidemark_jni>"
          "-DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/resources/native"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/gather_libraries.cmake")

# Copies LIBRARY into FOLDER with all that it needs, and lists them there for NativeLibrary.java.
# The C and C++ runtimes are left out: a JVM has loaded those of its own machine already.
file(GET_RUNTIME_DEPENDENCIES LIBRARIES "${LIBRARY}" RESOLVED_DEPENDENCIES_VAR needed
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")
file(REMOVE_RECURSE "${FOLDER}")
file(MAKE_DIRECTORY "${FOLDER}")
foreach(path IN LISTS LIBRARY needed)
  cmake_path(GET path FILENAME name)
  file(COPY_FILE "${path}" "${FOLDER}/${name}")
  file(APPEND "${FOLDER}/libraries" "${name}\n")
endforeach()

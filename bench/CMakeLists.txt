# Each source is one program, bench_<name>. They measure speed, so no test runs them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE tidemark_runtime tidemark_demo)
endforeach()

if(TIDEMARK_CONSOLE)
  add_subdirectory(console)
endif()

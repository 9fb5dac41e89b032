add_executable(bench_console main.cpp stall_meter.cpp stall_meter.h)
target_link_libraries(bench_console PRIVATE tidemark_ui_shell)
target_compile_options(bench_console PRIVATE $<$<CONFIG:Release>:-O0>)

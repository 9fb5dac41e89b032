find_package(Qt6 6.4 REQUIRED COMPONENTS Network)
add_executable(bench_console main.cpp slow_link.cpp slow_link.h stall_meter.cpp stall_meter.h)
target_link_libraries(bench_console PRIVATE tidemark_ui_shell Qt6::Network)
target_compile_options(bench_console PRIVATE $<$<CONFIG:Release>:-O0>)

add_executable(tidemark-console main.cpp)
target_link_libraries(tidemark-console PRIVATE tidemark_about tidemark_ui_shell CLI11::CLI11)
target_compile_definitions(tidemark-console PRIVATE TIDEMARK_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(tidemark-console PRIVATE $<$<CONFIG:Release>:-O0>)

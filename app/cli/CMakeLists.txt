file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(tidemark ${sources})
target_link_libraries(tidemark PRIVATE
  tidemark_about tidemark_advisor tidemark_demo tidemark_server CLI11::CLI11)
# The precompiled header is valid only with the flags of the libraries that it was made for.
set_target_properties(tidemark PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(tidemark PRIVATE -fPIC)
target_precompile_headers(tidemark REUSE_FROM tidemark_precompiled)

# The example's recording is generated, so that the repository holds no large file.
set(examples "${PROJECT_BINARY_DIR}/share/tidemark/examples")
file(GLOB pipelines CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/examples/*.toml")
file(MAKE_DIRECTORY "${examples}")
foreach(pipeline IN LISTS pipelines)
  configure_file("${pipeline}" "${examples}" COPYONLY)
endforeach()
add_custom_command(OUTPUT "${examples}/orders.jsonl"
  COMMAND tidemark generate "${examples}/orders.jsonl" --force
  DEPENDS tidemark
  COMMENT "Generating the example recording"
  VERBATIM)
add_custom_command(OUTPUT "${examples}/shop.jsonl"
  COMMAND tidemark generate "${examples}/shop.jsonl" --shop --records 40000 --force
  DEPENDS tidemark
  COMMENT "Generating the shop's recording"
  VERBATIM)
add_custom_target(tidemark_example ALL DEPENDS "${examples}/orders.jsonl" "${examples}/shop.jsonl")

add_subdirectory(cli)
if(TIDEMARK_CONSOLE)
  add_subdirectory(console)
endif()

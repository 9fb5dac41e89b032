# What is installed, as two components: the command line, which needs no Qt, and the console.
include(GNUInstallDirs)
set(from "${PROJECT_SOURCE_DIR}/packaging")
set(share "${CMAKE_INSTALL_DATADIR}")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cli)
install(TARGETS tidemark)
# The console looks for the examples in ../share/tidemark, as in the build folder.
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/tidemark" DESTINATION share
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ
  REGEX "\\.db(-[a-z]+)?$" EXCLUDE)
install(FILES "${from}/prometheus/rules.yml" DESTINATION share/tidemark/prometheus)
install(FILES README.md CHANGELOG.md DESTINATION "${share}/doc/tidemark")
install(DIRECTORY docs DESTINATION "${share}/doc/tidemark")
install(FILES "${from}/completion/tidemark.bash"
  DESTINATION "${share}/bash-completion/completions" RENAME tidemark)
# Debian's zsh searches one folder under /usr, and the other under /usr/local.
foreach(folder site-functions vendor-completions)
  install(FILES "${from}/completion/tidemark.zsh"
    DESTINATION "${share}/zsh/${folder}" RENAME _tidemark)
endforeach()
install(FILES "${from}/systemd/tidemark@.service" "${from}/systemd/tidemark-server.service"
  DESTINATION lib/systemd/system)
install(FILES "${from}/systemd/tidemark.sysusers" DESTINATION lib/sysusers.d RENAME tidemark.conf)

if(TIDEMARK_CONSOLE)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME console)
  install(TARGETS tidemark-console)
  install(FILES "${from}/desktop/tidemark-console.desktop" DESTINATION "${share}/applications")
  install(FILES resources/icons/logo.svg
    DESTINATION "${share}/icons/hicolor/scalable/apps" RENAME tidemark.svg)
  install(FILES "${from}/completion/tidemark-console.bash"
    DESTINATION "${share}/bash-completion/completions" RENAME tidemark-console)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tidemark project" CACHE STRING "The packages' Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "event-time totals that account for late events")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# This finds the libraries that are linked. What is loaded or read at run time is listed below.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_CLI_PACKAGE_NAME tidemark)
# Where old names of zones, such as US/Eastern, are in a package of their own, stores may need it.
execute_process(COMMAND dpkg-query --show tzdata-legacy
  RESULT_VARIABLE no_legacy_zones OUTPUT_QUIET ERROR_QUIET)
set(CPACK_DEBIAN_CLI_PACKAGE_DEPENDS tzdata)
if(NOT no_legacy_zones)
  string(APPEND CPACK_DEBIAN_CLI_PACKAGE_DEPENDS ", tzdata-legacy")
endif()
set(CPACK_DEBIAN_CLI_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS "sqlite3, tidemark-console")
set(CPACK_DEBIAN_CLI_PACKAGE_CONTROL_EXTRA "${from}/debian/postinst" "${from}/debian/prerm")
set(CPACK_DEBIAN_CLI_DESCRIPTION
  "Tidemark counts and sums events from a file or a Kafka topic by the time that
they happened. This package has the engine, its command line, systemd units
and the examples. It needs no display.")

set(CPACK_DEBIAN_CONSOLE_PACKAGE_NAME tidemark-console)
set(CPACK_DEBIAN_CONSOLE_PACKAGE_DEPENDS "tidemark (= ${PROJECT_VERSION}), qt6-qpa-plugins")
# Likewise the plugins that draw the icons in the style sheet.
execute_process(COMMAND dpkg-query --show qt6-svg-plugins
  RESULT_VARIABLE no_svg_plugins OUTPUT_QUIET ERROR_QUIET)
if(NOT no_svg_plugins)
  string(APPEND CPACK_DEBIAN_CONSOLE_PACKAGE_DEPENDS ", qt6-svg-plugins")
endif()
set(CPACK_DEBIAN_CONSOLE_PACKAGE_RECOMMENDS "fonts-inter, fonts-jetbrains-mono")
set(CPACK_DEBIAN_CONSOLE_PACKAGE_SUGGESTS qt6-wayland)
set(CPACK_DEBIAN_CONSOLE_DESCRIPTION
  "The desktop console shows a pipeline's health, and lets an operator review the
events that it held back. It links Qt Charts, which is under the GPL, version 3.")

include(CPack)

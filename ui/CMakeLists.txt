set(CMAKE_AUTOMOC ON)
# Qt's own code does the heavy work, so compiling quickly matters more than optimising.
add_compile_options($<$<CONFIG:Release>:-O1>)

# Each folder links only what it may include: models know no widget, and widgets no page.
tidemark_library(ui_models models
  PUBLIC tidemark_runtime tidemark_traffic Qt6::Core
  PRIVATE Qt6::Concurrent)
tidemark_library(ui_widgets widgets
  PUBLIC tidemark_ui_models Qt6::Widgets)
tidemark_library(ui_charts charts
  PUBLIC tidemark_ui_widgets
  PRIVATE Qt6::Charts)
tidemark_library(ui_pages pages
  PUBLIC tidemark_ui_charts)
tidemark_library(ui_shell shell
  PUBLIC tidemark_ui_pages)
# At -O1, GCC 12 does not see that an optional is checked before it is read.
target_compile_options(tidemark_ui_widgets PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
target_link_libraries(tidemark_ui_widgets PRIVATE Qt6::DBus Qt6::Svg)

file(GLOB icons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/icons/*.svg")
qt_add_resources(tidemark_ui_widgets look
  PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources"
  FILES ${icons} "${PROJECT_SOURCE_DIR}/resources/console.qss")

target_precompile_headers(tidemark_ui_models PRIVATE
  <QAbstractTableModel> <QTimer> <chrono> <filesystem> <functional>)

# A precompiled header is valid only where its macros are defined too, so it is built by a target
# that links no more than all its users do.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(tidemark_ui_precompiled OBJECT "${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp")
set_target_properties(tidemark_ui_precompiled PROPERTIES AUTOMOC OFF)
target_link_libraries(tidemark_ui_precompiled PRIVATE tidemark_options fmt::fmt Qt6::Widgets)
target_precompile_headers(tidemark_ui_precompiled PRIVATE
  <QApplication> <QBoxLayout> <QComboBox> <QHeaderView> <QLabel> <QLineEdit> <QMenu> <QPainter>
  <QPushButton> <QStyledItemDelegate> <QTableView> <QTimer> <QtEvents>
  <any> <chrono> <filesystem> <fmt/core.h> <functional>)
foreach(folder widgets charts pages shell)
  target_precompile_headers(tidemark_ui_${folder} REUSE_FROM tidemark_ui_precompiled)
endforeach()

set(CMAKE_AUTOMOC ON)
# Qt's own code does the heavy work, so compiling quickly matters more than optimising.
add_compile_options($<$<CONFIG:Release>:-O1>)
# At -O1, GCC 12 does not see that an optional is checked before it is read.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

# A folder uses only those above it: first the shared ones, then one for each feature.
tidemark_library(ui_core core
  USES base config domain api health output runtime
  PUBLIC Qt6::Core
  PRIVATE Qt6::Concurrent)
tidemark_library(ui_kit kit
  USES base ui_core
  PUBLIC Qt6::Widgets
  PRIVATE Qt6::Svg)
tidemark_library(ui_charts charts
  USES base domain api ui_core ui_kit
  PRIVATE Qt6::Charts)
tidemark_library(ui_replay replay
  USES base api runtime demo ui_core ui_kit ui_charts)
tidemark_library(ui_setup setup
  USES base config api infer kafka sink runtime remote ui_core ui_kit ui_replay)
tidemark_library(ui_payload payload
  USES base expression format ui_core ui_kit)
tidemark_library(ui_decision decision
  USES base clock config domain api infer ui_core ui_kit ui_payload)
tidemark_library(ui_review review
  USES base api ui_core ui_kit ui_payload ui_decision)
tidemark_library(ui_results results
  USES base clock domain api infer output ui_core ui_kit ui_charts ui_decision)
tidemark_library(ui_events events
  USES base domain api ui_core ui_kit ui_payload ui_decision)
tidemark_library(ui_lateness lateness
  USES base config api advisor ui_core ui_kit ui_charts)
tidemark_library(ui_overview overview
  USES base config domain api health ui_core ui_kit ui_charts ui_setup
  PRIVATE Qt6::DBus)
tidemark_library(ui_pipelines pipelines
  USES base http health remote ui_core ui_kit ui_setup ui_overview
  PRIVATE qt6keychain)
tidemark_library(ui_shell shell
  USES base config api health ui_core ui_kit ui_replay ui_setup ui_decision ui_review ui_results
       ui_events ui_lateness ui_overview ui_pipelines)

file(GLOB icons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/icons/*.svg")
qt_add_resources(tidemark_ui_kit look
  PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources"
  FILES ${icons} "${PROJECT_SOURCE_DIR}/resources/console.qss")

target_precompile_headers(tidemark_ui_core PRIVATE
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
foreach(folder kit charts replay setup payload decision review results events lateness overview
               pipelines shell)
  target_precompile_headers(tidemark_ui_${folder} REUSE_FROM tidemark_ui_precompiled)
endforeach()

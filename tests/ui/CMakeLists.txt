find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(ui_tests ${sources} ../server/loopback.cpp)
target_link_libraries(ui_tests PRIVATE
  tidemark_test_support tidemark_demo tidemark_ui_shell GTest::gtest_main Qt6::Test)
target_precompile_headers(ui_tests PRIVATE
  <gmock/gmock.h> <gtest/gtest.h> <QApplication> <QBoxLayout> <QComboBox> <QLabel> <QLineEdit>
  <QPushButton> <QTableView> <QTest> <filesystem>)

gtest_discover_tests(ui_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
# The pages work the same through a server.
gtest_discover_tests(ui_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_PREFIX Remote.
  TEST_FILTER "Finance.*:Incident.*:LatenessTest.*:OverviewTest.*:ReviewPages.*:TwoCurrencies.*:WindowsChartTest.*"
  PROPERTIES ENVIRONMENT TIDEMARK_TEST_REMOTE=1)

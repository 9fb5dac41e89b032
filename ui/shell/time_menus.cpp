#include "ui/shell/time_menus.h"

#include <QDialog>
#include <QListWidget>
#include <QMenu>
#include <QTimeZone>
#include <array>

#include "ui/core/cell.h"
#include "ui/kit/controls.h"

namespace tidemark::ui {
namespace {

using namespace std::chrono_literals;

const auto kRangePresets = std::to_array<std::pair<const char*, RangeChoice>>({
    {"All time", TimeRange{}},
    {"Last 15 minutes", Duration(15min)},
    {"Last hour", Duration(1h)},
    {"Last 3 hours", Duration(3h)},
    {"Last 24 hours", Duration(24h)},
    {"Last 7 days", Duration(7 * 24h)},
    {"Last 30 days", Duration(30 * 24h)},
});

QString nameOfRange(const Session& session) {
  for (const auto& [name, choice] : kRangePresets) {
    if (choice == session.rangeChoice(TimeAxis::Arrival)) return QString(name).toLower();
  }
  return session.span(session.range(TimeAxis::Arrival));
}

QPushButton* menuButton(const QString& icon, const QString& name) {
  QPushButton* button = secondaryButton({}, icon);
  button->setProperty("kind", "menu");
  button->setAccessibleName(name);
  button->setToolTip(name);
  button->setMenu(new QMenu(button));
  return button;
}

void chooseZone(Session& session, const QString& name) {
  if (const auto zone = TimeZone::named(name.toStdString())) session.setZone(*zone);
}

void askForZone(Session& session, QWidget* parent) {
  QStringList names;
  for (const QByteArray& id : QTimeZone::availableTimeZoneIds()) {
    if (id.contains('/')) names.append(QString::fromUtf8(id));
  }
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Time zone");
  QLineEdit* search = searchBox("Find a city or a region");
  auto* list = new QListWidget;
  list->setAccessibleName("Time zones");
  QPushButton* choose = primaryButton("Use this zone");
  choose->setDefault(true);
  auto* layout = new QVBoxLayout(dialog);
  for (QWidget* part : std::initializer_list<QWidget*>{search, list, choose})
    layout->addWidget(part);

  const auto showMatches = [=](const QString& text) {
    list->clear();
    list->addItems(names.filter(text.trimmed().replace(' ', '_'), Qt::CaseInsensitive));
    list->setCurrentRow(0);
    choose->setEnabled(list->count() > 0);
  };
  QObject::connect(search, &QLineEdit::textChanged, list, showMatches);
  QObject::connect(list, &QListWidget::itemDoubleClicked, choose, &QPushButton::click);
  QObject::connect(choose, &QPushButton::clicked, dialog, [&session, dialog, list] {
    chooseZone(session, list->currentItem()->text());
    dialog->accept();
  });
  showMatches({});
  dialog->resize(360, 420);
  dialog->open();
}

}  // namespace

QPushButton* sessionRangeButton(Session& session) {
  QPushButton* button = menuButton("clock", "Time range, on the pipeline's clock");
  for (const auto& [name, choice] : kRangePresets) {
    button->menu()->addAction(
        name, &session, [&session, range = choice] { session.setRange(TimeAxis::Arrival, range); });
  }
  const auto show = [&session, button] { button->setText(" Arrived: " + nameOfRange(session)); };
  QObject::connect(&session, &Session::rangeChanged, button, show);
  QObject::connect(&session, &Session::zoneChanged, button, show);
  show();
  return button;
}

QPushButton* sessionZoneButton(Session& session) {
  QPushButton* button = menuButton("globe", "Time zone");
  QStringList names{"UTC", qt(session.pipeline().window.timeZone.name()),
                    qt(session.pipeline().fields.timeZone.name()),
                    QString::fromUtf8(QTimeZone::systemTimeZoneId())};
  names.removeDuplicates();
  for (const QString& name : names) {
    if (name == "Etc/UTC" || !TimeZone::named(name.toStdString())) continue;
    button->menu()->addAction(name, &session, [&session, name] { chooseZone(session, name); });
  }
  button->menu()->addAction("Another zone…", button,
                            [&session, button] { askForZone(session, button); });
  const auto show = [&session, button] {
    button->setText(' ' + qt(session.zone().name()).section('/', -1).replace('_', ' '));
  };
  QObject::connect(&session, &Session::zoneChanged, button, show);
  show();
  return button;
}

}  // namespace tidemark::ui

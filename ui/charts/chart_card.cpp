#include "ui/charts/chart_card.h"

#include <QBuffer>
#include <QContextMenuEvent>

#include "ui/core/saving.h"
#include "ui/kit/controls.h"
#include "ui/kit/file_dialogs.h"

namespace tidemark::ui {

ChartCard::ChartCard(const QString& title, const QString& note)
    : Card(title, note), more_(iconButton("more", "Chart actions")) {
  more_->setMenu(menu_);
  header()->addWidget(more_);
  header()->setContentsMargins(kPadding - 1, 4, kGap, 2);
  menu_->addAction("Save as PNG…", this, [this] { askToSave("png"); });
  menu_->addAction("Save as CSV…", this, [this] { askToSave("csv"); });
}

void ChartCard::addControl(QWidget* control) {
  header()->insertWidget(header()->indexOf(more_), control);
}

void ChartCard::contextMenuEvent(QContextMenuEvent* event) {
  menu_->popup(event->globalPos());
}

void ChartCard::askToSave(const QString& suffix) {
  askForFileToSave(this, "Save the chart", suffix.toUpper() + " (*." + suffix + ')',
                   accessibleName().toLower().remove(',').replace(' ', '-'), suffix,
                   [this](const QString& path) { save(path); });
}

void ChartCard::save(const QString& path) {
  QBuffer content;
  if (path.endsWith(".csv", Qt::CaseInsensitive)) {
    content.setData(QByteArray::fromStdString(toCsv()));
  } else {
    grab().save(&content, "PNG");
  }
  saving_.refresh([path, bytes = content.data()] { return saveFile(path, bytes); },
                  [](const QString&) {}, [this](const QString& why) { Q_EMIT failed(why); });
}

}  // namespace tidemark::ui

#include "ui/review/entry_filter_bar.h"

#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {

EntryFilterBar::EntryFilterBar(const Session& session, QWidget* last)
    : session_(session),
      text_(searchBox("Search id or payload")),
      reason_(filterBox("Reason filter")),
      status_(filterBox("Status")),
      keys_(new KeyPicker(session, this)),
      times_(new RangePicker(session, this)) {
  reason_->addItem("Any reason");
  for (std::size_t at = 0; at < kNames<Reason>.size(); ++at) {
    reason_->addItem(cellOf(static_cast<Reason>(at)).text);
  }
  reason_->setPlaceholderText("Some reasons");
  status_->addItem("Any status");
  for (std::size_t at = 0; at < kNames<EntryStatus>.size(); ++at) {
    status_->addItem(cellOf(static_cast<EntryStatus>(at)).text);
  }
  QPushButton* clear = linkButton("Clear");
  othersRow_ = paddedRow({others_, clear, nullptr}, 0, 4);
  fillWith(this, stackOf({paddedRow({text_, reason_, status_, keys_->box(), times_->box(), last}),
                          where_, othersRow_}));
  where_->hide();
  text_->setMinimumWidth(72);
  text_->setPlaceholderText("Id or payload");
  pause_.setSingleShot(true);
  pause_.setInterval(kPauseAfterTyping);

  connect(text_, &QLineEdit::textEdited, &pause_, qOverload<>(&QTimer::start));
  connect(&pause_, &QTimer::timeout, this, [this] {
    filter_.text = text_->text().trimmed().toStdString();
    Q_EMIT changed();
  });
  connect(reason_, &QComboBox::activated, this, &EntryFilterBar::chooseReason);
  connect(status_, &QComboBox::activated, this, [this](int item) {
    filter_.status.reset();
    if (item > 0) filter_.status = static_cast<EntryStatus>(item - 1);
    Q_EMIT changed();
  });
  connect(where_, &WhereBox::changed, this, &EntryFilterBar::changed);
  connect(keys_, &KeyPicker::changed, this, &EntryFilterBar::changed);
  connect(times_, &RangePicker::changed, this, &EntryFilterBar::changed);
  connect(clear, &QPushButton::clicked, this, [this] {
    EntryFilter wider = filter();
    wider.cause.reset();
    wider.decision.reset();
    wider.arrival = {};
    change(wider);
  });
}

EntryFilter EntryFilterBar::filter() const {
  EntryFilter filter = filter_;
  filter.key = keys_->key();
  filter.eventTime = times_->range();
  filter.where = where_->expression();
  return filter;
}

void EntryFilterBar::showWhere(bool wanted) {
  wantsWhere_ = wanted;
  where_->setVisible(wanted || !where_->expression().empty());
}

void EntryFilterBar::setFilter(const EntryFilter& filter) {
  filter_ = filter;
  pause_.stop();
  text_->setText(qt(filter.text));
  const auto reasons = filter.reasons.size();
  reason_->setCurrentIndex(reasons == 1 ? static_cast<int>(filter.reasons[0]) + 1
                                        : (reasons == 0 ? 0 : -1));
  status_->setCurrentIndex(filter.status ? static_cast<int>(*filter.status) + 1 : 0);
  keys_->setKey(filter.key);
  times_->setRange(filter.eventTime);
  where_->setExpression(filter.where);
  showWhere(wantsWhere_);
  others_->setText(describeOthers());
  othersRow_->setHidden(others_->text().isEmpty());
}

void EntryFilterBar::change(const EntryFilter& filter) {
  setFilter(filter);
  Q_EMIT changed();
}

void EntryFilterBar::chooseReason(int item) {
  EntryFilter chosen = filter();
  chosen.reasons.clear();
  if (item > 0) chosen.reasons = {static_cast<Reason>(item - 1)};
  chosen.reasonsAsGrouped = true;
  chosen.cause.reset();
  change(chosen);
}

QString EntryFilterBar::describeOthers() const {
  QStringList parts;
  if (filter_.cause) parts << "where " + userText(*filter_.cause);
  if (filter_.decision) parts << QString("last changed by decision %1").arg(*filter_.decision);
  if (filter_.arrival != TimeRange()) parts << "by arrival: " + session_.span(filter_.arrival);
  return parts.isEmpty() ? QString() : "Only entries " + parts.join("; ");
}

}  // namespace tidemark::ui

#pragma once

#include <QLineEdit>

#include "ui/kit/label.h"
#include "ui/kit/pickers.h"
#include "ui/payload/where_box.h"

namespace tidemark::ui {

// Edits an EntryFilter. What it has no control for is named on a line of its own.
class EntryFilterBar : public QWidget {
  Q_OBJECT

 public:
  // `last` goes at the end of the row.
  EntryFilterBar(const Session& session, QWidget* last);

  [[nodiscard]] EntryFilter filter() const;
  // Does not emit changed().
  void setFilter(const EntryFilter& filter);
  // It is in sight while it has an expression, or is asked for.
  void showWhere(bool wanted);
  [[nodiscard]] WhereBox* where() const { return where_; }
  void refresh() { keys_->loadChoices(); }

 Q_SIGNALS:
  void changed();

 private:
  void chooseReason(int item);
  void change(const EntryFilter& filter);
  [[nodiscard]] QString describeOthers() const;

  const Session& session_;
  EntryFilter filter_;
  QTimer pause_;  // after a key press, before the search
  QLineEdit* text_;
  QComboBox* reason_;
  QComboBox* status_;
  KeyPicker* keys_;
  RangePicker* times_;
  WhereBox* where_ = new WhereBox;
  bool wantsWhere_ = false;
  Label* others_ = new Label({}, Tone::Muted);
  QWidget* othersRow_ = nullptr;
};

}  // namespace tidemark::ui

#pragma once

#include <QComboBox>
#include <QFormLayout>
#include <map>

#include "engine/infer/outside_totals.h"

namespace tidemark::ui {

// Which column of someone else's CSV is which. The answer is remembered for files with the same
// header.
class ColumnForm : public QWidget {
  Q_OBJECT

 public:
  explicit ColumnForm(const Pipeline& pipeline);

  // Returns whether the roles are known without asking: they are remembered, or every column has
  // a usual name.
  bool offer(const OutsideColumns& columns);
  [[nodiscard]] ColumnRoles roles() const;

 Q_SIGNALS:
  void confirmed();

 private:
  QString settingsKey_;
  std::map<std::string, QComboBox*> boxes_;  // by role
};

}  // namespace tidemark::ui

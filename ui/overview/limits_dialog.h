#pragma once

#include <QCheckBox>
#include <QDialog>
#include <QLineEdit>
#include <QPushButton>

#include "ui/core/session.h"
#include "ui/kit/label.h"

namespace tidemark::ui {

// Edits [alerts]. Saving is an audited pipeline change, which a running engine takes up at once.
// It deletes itself when it closes.
class LimitsDialog : public QDialog {
  Q_OBJECT

 public:
  LimitsDialog(Session& session, QWidget* parent);

 private:
  struct Row {
    AlertKind kind;
    QCheckBox* on;
    QLineEdit* limit;
    QString stored;  // as the pipeline file spells it

    [[nodiscard]] QString wanted() const;
  };

  [[nodiscard]] QWidget* makeRows();
  [[nodiscard]] std::vector<std::string> changes() const;
  void check();
  void save();

  Session& session_;
  std::vector<Row> rows_;
  QLineEdit* why_ = new QLineEdit;
  Label* problem_;
  QPushButton* save_;
  Query saving_;
};

}  // namespace tidemark::ui

#pragma once

#include <QTimer>

#include "ui/kit/expression_edit.h"
#include "ui/kit/label.h"

namespace tidemark::ui {

// A row for a filter on any field of the payload. A malformed one is explained there, and the last
// good one stays in force.
class WhereBox : public QWidget {
  Q_OBJECT

 public:
  WhereBox();

  [[nodiscard]] const std::string& expression() const { return expression_; }
  // Does not emit changed().
  void setExpression(const std::string& text);
  // It must be true too from now on.
  void narrow(const std::string& condition);
  void setFields(const std::vector<std::string>& names);

 Q_SIGNALS:
  void changed();

 private:
  void take();

  std::string expression_;
  QTimer pause_;
  ExpressionEdit* edit_;
  Label* fault_;
};

}  // namespace tidemark::ui

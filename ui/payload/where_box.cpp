#include "ui/payload/where_box.h"

#include "engine/expression/expression.h"
#include "engine/format/payload_probe.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {

WhereBox::WhereBox()
    : edit_(new ExpressionEdit("Filter on any field",
                               "Any field, such as  amount > 100 AND user_id = 'u-17'")),
      fault_(wrappedLabel(Tone::Bad)) {
  constexpr Duration kPauseInExpression{600};
  fault_->setFont(monoFont());  // it points at the place
  fault_->hide();
  edit_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  fillWith(this, stackOf({paddedRow({new Label("Where", Tone::Muted), edit_}, 0),
                          paddedWhileShown(fault_)}));
  pause_.setSingleShot(true);
  pause_.setInterval(kPauseInExpression);
  connect(edit_, &ExpressionEdit::edited, &pause_, qOverload<>(&QTimer::start));
  connect(&pause_, &QTimer::timeout, this, &WhereBox::take);
}

void WhereBox::setExpression(const std::string& text) {
  pause_.stop();
  fault_->hide();
  edit_->setExpression(expression_ = text);
}

void WhereBox::narrow(const std::string& condition) {
  if (expression_ == condition) return;
  const bool needsBrackets =
      !expression_.empty() && parseExpression(expression_).op == Expression::Op::Or;
  const std::string before = needsBrackets ? '(' + expression_ + ')' : expression_;
  edit_->setExpression(before.empty() ? condition : before + " AND " + condition);
  take();
}

void WhereBox::setFields(const std::vector<std::string>& names) {
  QStringList spelled;
  for (const std::string& name : names) spelled << qt(spellField(name));
  edit_->setFieldNames(spelled);
}

void WhereBox::take() try {
  pause_.stop();
  PayloadQuestion{edit_->expression()}.check();
  fault_->hide();
  if (expression_ == edit_->expression()) return;
  expression_ = edit_->expression();
  Q_EMIT changed();
} catch (const UsageError& error) {
  fault_->setText(qt(error.what()));
  fault_->show();
}

}  // namespace tidemark::ui

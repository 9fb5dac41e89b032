#include "ui/kit/expression_edit.h"

#include <QAbstractItemView>
#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QScopedValueRollback>
#include <cmath>

#include "ui/core/cell.h"
#include "ui/kit/theme.h"

namespace tidemark::ui {

ExpressionEdit::ExpressionEdit(const QString& name, const QString& example) {
  setAccessibleName(name);
  setPlaceholderText(example);
  setFont(monoFont());
  setTabChangesFocus(true);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  document()->setDocumentMargin(3);
  completer_->setWidget(this);
  completer_->setCaseSensitivity(Qt::CaseInsensitive);
  completer_->setFilterMode(Qt::MatchContains);
  connect(completer_, qOverload<const QString&>(&QCompleter::activated), this,
          &ExpressionEdit::complete);
  connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
          &ExpressionEdit::fitHeight);
  connect(this, &QPlainTextEdit::textChanged, this, [this] {
    if (!setting_) Q_EMIT edited();
  });
  fitHeight();
}

std::string ExpressionEdit::expression() const {
  return toPlainText().trimmed().toStdString();
}

void ExpressionEdit::setExpression(const std::string& text) {
  const QScopedValueRollback quiet(setting_, true);
  if (expression() != text) setPlainText(qt(text));
}

void ExpressionEdit::setFieldNames(const QStringList& names) {
  if (names != names_->stringList()) names_->setStringList(names);
}

void ExpressionEdit::fitHeight() {
  constexpr int kFrame = 12;  // the style sheet's border and padding
  // This layout measures its height in lines.
  const double lines = std::max(document()->size().height(), 1.0);
  const double text =
      lines * std::ceil(QFontMetricsF(font()).lineSpacing()) + 2 * document()->documentMargin();
  setFixedHeight(static_cast<int>(text) + kFrame);
}

void ExpressionEdit::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const bool chooses = key == Qt::Key_Tab || key == Qt::Key_Escape;
  // The completer acts on the keys that are ignored here.
  if (key == Qt::Key_Return || key == Qt::Key_Enter ||
      (chooses && completer_->popup()->isVisible()))
    return event->ignore();
  QPlainTextEdit::keyPressEvent(event);
  if (!event->text().isEmpty() || completer_->popup()->isVisible()) offerNames();
}

// Tab takes the name that is offered, if one is.
bool ExpressionEdit::focusNextPrevChild(bool next) {
  return !completer_->popup()->isVisible() && QPlainTextEdit::focusNextPrevChild(next);
}

QString ExpressionEdit::nameBeingTyped() const {
  static const QRegularExpression kName(R"([\p{L}_][\w.]*$)",
                                        QRegularExpression::UseUnicodePropertiesOption);
  const QString before = toPlainText().left(textCursor().position());
  const bool isQuoted = before.count('\'') % 2 == 1 || before.count('"') % 2 == 1;
  return isQuoted ? QString() : kName.match(before).captured();
}

void ExpressionEdit::offerNames() {
  const QString typed = nameBeingTyped();
  completer_->setCompletionPrefix(typed);
  if (typed.size() < 2 || completer_->completionCount() == 0 ||
      names_->stringList().contains(typed))
    return completer_->popup()->hide();
  completer_->complete(
      QRect(0, cursorRect().top(), viewport()->width(), cursorRect().height() + 12));
  completer_->popup()->setCurrentIndex(completer_->completionModel()->index(0, 0));
}

void ExpressionEdit::complete(const QString& name) {
  QTextCursor cursor = textCursor();
  cursor.setPosition(cursor.position() - static_cast<int>(nameBeingTyped().size()),
                     QTextCursor::KeepAnchor);
  cursor.insertText(name);
  setTextCursor(cursor);
}

}  // namespace tidemark::ui

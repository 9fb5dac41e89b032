#pragma once

#include <QCompleter>
#include <QPlainTextEdit>
#include <QStringListModel>

namespace tidemark::ui {

// A box for one expression. It grows with its text, and completes the names of fields.
class ExpressionEdit : public QPlainTextEdit {
  Q_OBJECT

 public:
  ExpressionEdit(const QString& name, const QString& example);

  [[nodiscard]] std::string expression() const;
  // Does not emit edited().
  void setExpression(const std::string& text);
  // As an expression spells them.
  void setFieldNames(const QStringList& names);

 Q_SIGNALS:
  void edited();

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  bool focusNextPrevChild(bool next) override;

 private:
  [[nodiscard]] QString nameBeingTyped() const;
  void offerNames();
  void complete(const QString& name);
  void fitHeight();

  QStringListModel* names_ = new QStringListModel(this);
  QCompleter* completer_ = new QCompleter(names_, this);
  bool setting_ = false;
};

}  // namespace tidemark::ui

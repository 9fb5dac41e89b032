#pragma once

#include <QBoxLayout>
#include <QWidget>

namespace tidemark::ui {

// A step on the way to opening something: a title, a form beside what it finds, and buttons.
class WizardFrame : public QWidget {
  Q_OBJECT

 Q_SIGNALS:
  // Also by Escape.
  void backWanted();

 protected:
  WizardFrame(const QString& title, const QString& note);

  void arrange(QWidget* form, QWidget* findings);
  // What is added goes to the right.
  [[nodiscard]] QHBoxLayout* footer() const { return footer_; }

  void keyPressEvent(QKeyEvent* event) override;

 private:
  QHBoxLayout* sides_ = new QHBoxLayout;
  QHBoxLayout* footer_ = new QHBoxLayout;
};

}  // namespace tidemark::ui

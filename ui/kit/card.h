#pragma once

#include <QBoxLayout>
#include <QWidget>

#include "ui/kit/label.h"

namespace tidemark::ui {

// A rounded panel. With a title it has a header: the title, a muted note, and room for controls.
class Card : public QWidget {
  Q_OBJECT

 public:
  explicit Card(const QString& title = {}, const QString& note = {});

  void setTitle(const QString& title);
  void setNote(const QString& note);
  // What is added here goes to the right of the header.
  [[nodiscard]] QHBoxLayout* header() const { return header_; }
  // Has no margins or spacing, so that a table reaches the edges. Pad other things by kPadding.
  [[nodiscard]] QVBoxLayout* body() const { return body_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QWidget* top_ = new QWidget;
  Label* title_;
  Label* note_;
  QHBoxLayout* header_ = new QHBoxLayout(top_);
  QVBoxLayout* body_ = new QVBoxLayout;
};

}  // namespace tidemark::ui

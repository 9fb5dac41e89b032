#include "ui/kit/card.h"

#include "ui/kit/painting.h"

namespace tidemark::ui {

Card::Card(const QString& title, const QString& note)
    : title_(new Label({}, Tone::Text, TextSize::Medium, QFont::DemiBold)),
      note_(new Label(note, Tone::Muted)) {
  top_->setMinimumHeight(36);
  top_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  header_->setContentsMargins(kPadding - 1, 4, kPadding - 1, 4);
  header_->setSpacing(kGap);
  header_->addWidget(title_);
  header_->addWidget(note_, 1);
  body_->setSpacing(0);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(1, 1, 1, 1);
  layout->setSpacing(0);
  layout->addWidget(top_);
  layout->addLayout(body_, 1);
  setTitle(title);
}

void Card::setTitle(const QString& title) {
  title_->setText(title);
  top_->setHidden(title.isEmpty());
  setAccessibleName(title);
}

void Card::setNote(const QString& note) {
  note_->setText(note);
}

void Card::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paintBox(painter, rect(), colorOf(Surface::Card), colorOf(Surface::Line));
}

}  // namespace tidemark::ui

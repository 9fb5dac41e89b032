#include "ui/setup/wizard_frame.h"

#include <QKeyEvent>

#include "ui/kit/controls.h"
#include "ui/kit/label.h"
#include "ui/kit/logo.h"

namespace tidemark::ui {

WizardFrame::WizardFrame(const QString& title, const QString& note) {
  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(0, 4, 0, 4);
  heading->setSpacing(12);
  heading->addWidget(new Logo(24));
  heading->addWidget(new Label(title, Tone::Text, TextSize::Large, QFont::DemiBold));
  heading->addWidget(new Label(note, Tone::Muted, TextSize::Medium), 1);
  QPushButton* back = secondaryButton("Back", "chevron-left");
  connect(back, &QPushButton::clicked, this, &WizardFrame::backWanted);
  footer_->addWidget(back);
  footer_->addStretch();

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(kPadding, kGap, kPadding, kGap);
  layout->setSpacing(kGap);
  layout->addLayout(heading);
  layout->addLayout(sides_, 1);
  layout->addLayout(footer_);
}

void WizardFrame::arrange(QWidget* form, QWidget* findings) {
  form->setFixedWidth(432);
  sides_->addWidget(form);
  sides_->addWidget(findings, 1);
}

void WizardFrame::keyPressEvent(QKeyEvent* event) {
  event->key() == Qt::Key_Escape ? Q_EMIT backWanted() : QWidget::keyPressEvent(event);
}

}  // namespace tidemark::ui

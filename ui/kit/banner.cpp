#include "ui/kit/banner.h"

#include "ui/kit/icons.h"
#include "ui/kit/painting.h"

namespace tidemark::ui {
namespace {

const char* bannerIconOf(Tone tone) {
  switch (tone) {
    case Tone::Good: return "check-circle";
    case Tone::Warning: return "warning";
    case Tone::Bad: return "error";
    default: return "info";
  }
}

}  // namespace

Banner::Banner(TextSize headlineSize)
    : iconSize_(headlineSize == TextSize::Large ? 24 : 16),
      headline_(new Label({}, Tone::Text, headlineSize,
                          headlineSize == TextSize::Small ? QFont::Medium : QFont::DemiBold)),
      detail_(new Label({}, Tone::Muted,
                        headlineSize == TextSize::Large ? TextSize::Medium : TextSize::Small)) {
  headline_->setWordWrap(true);
  detail_->setWordWrap(true);
  auto* text = new QVBoxLayout;
  text->setSpacing(4);
  text->setAlignment(Qt::AlignVCenter);
  text->addWidget(headline_);
  text->addWidget(detail_);
  buttons_->setSpacing(kGap);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(kPadding + iconSize_ + kGap, 10, kPadding, 10);
  layout->setSpacing(kPadding);
  layout->addLayout(text, 1);
  layout->addLayout(buttons_);
  hide();
}

void Banner::showMessage(Tone tone, const QString& headline, const QString& detail) {
  if (!isHidden() && tone == tone_ && headline == headline_->text() && detail == detail_->text())
    return;
  tone_ = tone;
  headline_->setText(headline);
  detail_->setText(detail);
  detail_->setHidden(detail.isEmpty());
  setAccessibleName(headline);
  setAccessibleDescription(detail);
  show();
  update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paintBox(painter, rect(), washOf(tone_, 0.08F), washOf(tone_, 0.35F));
  const int line = headline_->fontMetrics().height();
  const int top = headline_->y() + (line - iconSize_) / 2;
  iconOf(bannerIconOf(tone_), tone_).paint(&painter, {kPadding, top, iconSize_, iconSize_});
}

}  // namespace tidemark::ui

#include "ui/shell/sidebar.h"

#include <fmt/format.h>

#include <QAbstractButton>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/health/diagnosis.h"
#include "ui/kit/controls.h"
#include "ui/kit/icons.h"
#include "ui/kit/logo.h"
#include "ui/kit/painting.h"

namespace tidemark::ui {

class NavigationButton : public QAbstractButton {
 public:
  NavigationButton(const char* name, const char* icon) : icon_(icon) {
    setText(name);
    setCheckable(true);
    setFixedHeight(32);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
  }

  // With a tone, it counts problems.
  void setCount(std::int64_t count, Tone tone = Tone::Muted) {
    if (count == count_ && tone == tone_) return;
    count_ = count;
    tone_ = tone;
    const std::string counted =
        tone == Tone::Muted ? describeCount(count) + " pending" : countOf(count, "problem");
    setAccessibleDescription(count == 0 ? QString() : qt(counted));
    update();
  }

 protected:
  void nextCheckState() override {}  // the page that is shown decides

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    const QColor hover = underMouse() ? washOf(Tone::Muted) : QColor(Qt::transparent);
    const QColor fill = isChecked() ? colorOf(Surface::Selection) : hover;
    paintBox(painter, rect(), fill, hasFocus() ? colorOf(Tone::Accent) : fill, 4);
    iconOf(icon_, isChecked() ? Tone::Accent : Tone::Muted).paint(&painter, {kGap, kGap, 16, 16});
    painter.setFont(textFont(TextSize::Medium, isChecked() ? QFont::Medium : QFont::Normal));
    painter.setPen(colorOf(isChecked() ? Tone::Text : Tone::Muted));
    painter.drawText(rect().adjusted(32, 0, 0, 0), Qt::AlignVCenter, text());
    if (count_ > 0) paintBadge(painter);
  }

 private:
  void paintBadge(QPainter& painter) const {
    constexpr std::int64_t kMillion = 1'000'000;
    Cell count{qt(count_ < kMillion ? describeCount(count_)
                                    : fmt::format("{:.1f} M", ratioOf(count_, kMillion))),
               isChecked() ? Tone::Accent : Tone::Text};
    if (tone_ != Tone::Muted)
      count = {count.text, tone_, tone_ == Tone::Bad ? Shape::Cross : Shape::Triangle, tone_};
    const int badgeWidth = widthOf(count) + 12;
    const QRect badge(width() - badgeWidth - 4, 6, badgeWidth, 20);
    const QColor fill = washOf(tone_, 0.18F);
    if (!isChecked()) paintBox(painter, badge, fill, fill, 9.5);
    paintCell(painter, badge.adjusted(6, 0, 0, 0), count);
  }

  QString icon_;
  std::int64_t count_ = 0;
  Tone tone_ = Tone::Muted;
};

namespace {

std::vector<std::pair<const char*, std::string>> mainSettingsOf(const Pipeline& pipeline) {
  const auto every = [](std::optional<Duration> period) {
    return period ? "every " + describeDuration(*period) : "off";
  };
  const std::optional<Duration> gap = pipeline.window.gap;
  return {{"Window", gap ? describeDuration(*gap) + " gap" : describeWindows(pipeline.window)},
          {"Out of order", describeDuration(pipeline.watermark.outOfOrderness)},
          {"Early", every(pipeline.emit.earlyEvery)},
          {"Correction", every(pipeline.emit.correctionEvery)},
          {"Allowed lateness", describeDuration(pipeline.lateness.allowed)},
          {"Cutoff", describeDuration(pipeline.lateness.cutoff)},
          {"Recompute", pipeline.recomputeHeld ? "on hold" : every(pipeline.recomputeEvery)}};
}

}  // namespace

Sidebar::Sidebar(const Session& session, bool withDemo) : session_(session) {
  setProperty("kind", "chrome");
  setFixedWidth(192);
  auto* brand = new QWidget;
  brand->setFixedHeight(kTopBarHeight);
  auto* name = new QHBoxLayout(brand);
  name->setContentsMargins(kPadding, 0, 0, 0);
  name->setSpacing(kGap);
  name->addWidget(new Logo(24));
  name->addWidget(new Label("Tidemark", Tone::Text, TextSize::Medium, QFont::DemiBold), 1);

  auto* links = new QVBoxLayout;
  links->setContentsMargins(kGap, kGap, kGap, kGap);
  links->setSpacing(kGap);
  if (session.isRemote()) {
    links->addWidget(pipelines_ = new NavigationButton("Pipelines", "server"));
    links->addWidget(divider());
    connect(pipelines_, &QAbstractButton::clicked, this, &Sidebar::pipelinesWanted);
  }
  std::vector<PageLink> shown(kPageLinks.begin(), kPageLinks.end());
  if (withDemo) shown.insert(shown.begin(), kDemoLink);
  for (const PageLink& link : shown) {
    auto* button = buttons_[link.page] = new NavigationButton(link.name, link.icon);
    links->addWidget(button);
    connect(button, &QAbstractButton::clicked, this, [this, link] { Q_EMIT chosen(link.page); });
  }

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(brand);
  layout->addWidget(divider());
  layout->addLayout(links);
  layout->addStretch();
  layout->addLayout(makeSummary());
  connect(&session, &Session::storeReplaced, this, [this] { counted_.reset(); });
  connect(&session, &Session::statusChanged, this, &Sidebar::showStatus);
  showStatus();
}

QLayout* Sidebar::makeSummary() {
  auto* summary = new QVBoxLayout;
  summary->setContentsMargins(kPadding, 0, kPadding, kPadding);
  summary->setSpacing(kGap + 1);
  summary->addWidget(divider());
  QPushButton* edit = iconButton("settings", "Pipeline settings");
  connect(edit, &QPushButton::clicked, this, [this] { Q_EMIT chosen(PageId::Settings); });
  auto* heading = new QHBoxLayout;
  heading->addWidget(new Label("Pipeline", Tone::Muted, TextSize::Small, QFont::DemiBold), 1);
  heading->addWidget(edit);
  summary->addLayout(heading);
  for (const auto& setting : mainSettingsOf(session_.pipeline())) {
    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    auto* name = new Label(setting.first, Tone::Muted);
    name->setSizePolicy(QSizePolicy::Minimum, QSizePolicy::Preferred);  // the value gives way
    row->addWidget(name);
    row->addStretch();
    row->addWidget(settings_.emplace_back(new Label));
    summary->addLayout(row);
  }
  return summary;
}

void Sidebar::setCurrent(PageId page) {
  for (const auto& [id, button] : buttons_) button->setChecked(id == page);
}

void Sidebar::showPipelines(std::int64_t troubled, Tone worst) {
  if (pipelines_ != nullptr) pipelines_->setCount(troubled, worst);
}

void Sidebar::showStatus() {
  if (session_.lost()) {  // what was last known would pass for the present
    for (const auto& [id, button] : buttons_) button->setCount(0);
    buttons_[PageId::Overview]->setCount(1, Tone::Bad);
    counting_.cancel();
    return counted_.reset();
  }
  for (std::size_t row = 0; const auto& setting : mainSettingsOf(session_.pipeline())) {
    settings_[row++]->setText(qt(setting.second));
  }
  buttons_[PageId::Quarantine]->setCount(session_.status().pendingEntries());
  // So that no other page looks calm while something is wrong.
  const std::vector<Diagnosis> problems = findProblems(session_.status());
  const Severity worst = problems.empty() ? Severity::Good : problems.front().severity;
  buttons_[PageId::Overview]->setCount(worst < Severity::Warning ? 0 : std::ssize(problems),
                                       toneOf(worst));
  countProposals();
}

// Counting reads every entry past the cutoff, so it is done only when the answer may differ.
void Sidebar::countProposals() {
  const Status& status = session_.status();
  const std::pair now{pendingFor(status, Reason::PastCutoff).count, status.lastAudit};
  if (std::exchange(counted_, now) == now) return;
  counting_.refresh(
      [client = session_.client(), any = now.first > 0, requests = status.unansweredRequests] {
        return (any ? client->countProposals() : 0) + requests;
      },
      [this](std::int64_t count) { buttons_[PageId::Approvals]->setCount(count); },
      [this](const QString&) { counted_.reset(); });  // the Approvals page shows the error
}

}  // namespace tidemark::ui

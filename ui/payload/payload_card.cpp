#include "ui/payload/payload_card.h"

#include <QApplication>
#include <QClipboard>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

#include "engine/base/text.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"
#include "ui/payload/payload_text.h"

namespace tidemark::ui {
namespace {

enum PayloadTab : std::uint8_t { FormattedTab, ReceivedTab, AmendedTab };

// Laying out more text than this would hold up the window.
constexpr std::size_t kMostShownBytes = 32'000;

class ValueHighlighter : public QSyntaxHighlighter {
 public:
  explicit ValueHighlighter(QTextDocument* document) : QSyntaxHighlighter(document) {
    connect(&Theme::instance(), &Theme::changed, this, &QSyntaxHighlighter::rehighlight);
  }

 protected:
  void highlightBlock(const QString& line) override {
    static const QRegularExpression kMember(R"(^ +"(?:[^"\\]|\\.)*+": ([^{\[].*?),?$)");
    const QRegularExpressionMatch member = kMember.match(line);
    if (!member.hasMatch()) return;
    setFormat(static_cast<int>(member.capturedStart(1)), static_cast<int>(member.capturedLength(1)),
              colorOf(Tone::Info));
  }
};

}  // namespace

PayloadCard::PayloadCard(const QString& title)
    : Card(title), headline_(wrappedLabel(Tone::Text, QFont::DemiBold)) {
  tabs_->addTab("Formatted");
  tabs_->addTab("As received");
  tabs_->setAccessibleName("Form of the payload");
  tabs_->setUsesScrollButtons(false);
  header()->setContentsMargins(kPadding - 1, 0, kPadding - 1, 0);
  header()->addWidget(tabs_, 0, Qt::AlignBottom);
  header()->addWidget(buttons_);
  (new QHBoxLayout(buttons_))->setContentsMargins({});
  connect(addButton("Copy", "copy"), &QPushButton::clicked, this, [this] {
    const bool formatted = tabs_->currentIndex() == FormattedTab;
    QApplication::clipboard()->setText(
        qt(formatted ? payloadFormatted(content_.payload) : chosenPayload()));
  });
  connect(tabs_, &QTabBar::currentChanged, this, &PayloadCard::showPayload);

  text_->setReadOnly(true);
  text_->setFont(monoFont());
  text_->setAccessibleName("Payload");
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  text_->document()->setDocumentMargin(kGap);
  new ValueHighlighter(text_->document());

  auto* rest = new QWidget;
  QWidget* about =
      scrolling(stackOf({paddedRow({headline_}, 12), paddedRow({facts_}, 0), rest}, rest));
  auto* halves = new QHBoxLayout(record_);
  halves->setContentsMargins({});
  halves->setSpacing(0);
  halves->addWidget(text_, 6);
  halves->addWidget(divider(Qt::Vertical));
  halves->addWidget(about, 5);

  hint_->setAlignment(Qt::AlignCenter);
  body()->addWidget(divider());
  body()->addWidget(record_, 1);
  body()->addWidget(hint_, 1);
}

QPushButton* PayloadCard::addButton(const QString& text, const QString& icon) {
  QPushButton* button = secondaryButton(text, icon);
  button->setProperty("compact", true);
  buttons_->layout()->addWidget(button);
  return button;
}

void PayloadCard::setContent(Content content) {
  hint_->hide();
  for (QWidget* part : std::initializer_list<QWidget*>{record_, tabs_, buttons_}) part->show();
  if (content == content_) return;
  content_ = std::move(content);
  tabs_->removeTab(AmendedTab);
  if (content_.amended) tabs_->addTab("Amended");
  headline_->setText(content_.headline);
  facts_->setFacts(content_.facts);
  showPayload();
}

void PayloadCard::setHint(const QString& hint) {
  for (QWidget* part : std::initializer_list<QWidget*>{record_, tabs_, buttons_}) part->hide();
  setNote({});
  hint_->setText(hint);
  hint_->show();
}

const std::string& PayloadCard::chosenPayload() const {
  const bool amended = tabs_->currentIndex() == AmendedTab && content_.amended;
  return amended ? *content_.amended : content_.payload;
}

void PayloadCard::showPayload() {
  const std::string_view whole = chosenPayload();
  const std::string_view part = whole.substr(0, kMostShownBytes);
  std::string text =
      tabs_->currentIndex() == ReceivedTab ? payloadAsReceived(part) : payloadFormatted(part);
  if (part.size() < whole.size()) {
    text += "\n… Copy takes all " + describeBytes(std::ssize(whole)) + ".";
  }
  const bool indented = text.starts_with("{\n");
  text_->setLineWrapMode(indented ? QPlainTextEdit::NoWrap : QPlainTextEdit::WidgetWidth);
  if (text_->toPlainText() != qt(text)) text_->setPlainText(qt(text));
}

}  // namespace tidemark::ui

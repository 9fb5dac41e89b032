#include "ui/kit/pickers.h"

#include <QAbstractItemView>
#include <QDialog>
#include <QFormLayout>
#include <span>

#include "ui/kit/card.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

enum RangeItem : std::uint8_t { AnyTime, Today, Yesterday, LastWeek, OtherRange, CustomRange };

enum SinceItem : std::uint8_t { OnlyNow, FirstFinal, OtherTime, CustomTime };

constexpr std::size_t kValuesOffered = 500;  // for each field; the others can be typed

// Returns what is wrong with the answers, or nothing once it has taken them.
using TakeAnswers = std::function<QString(const QStringList&)>;

void askBelow(QWidget* anchor, const QString& hint, const QStringList& names,
              const QStringList& values, const TakeAnswers& take, const QString& verb = "Filter") {
  auto* popup = new QDialog(anchor->window(), Qt::Popup);
  popup->setAttribute(Qt::WA_DeleteOnClose);
  auto* card = new Card;
  auto* form = new QFormLayout;
  form->setContentsMargins(kPadding, kPadding, kPadding, 0);
  form->setSpacing(kGap);
  QList<QLineEdit*> boxes;
  for (const QString& name : names) {
    boxes << new QLineEdit(values[boxes.size()]);
    boxes.back()->setAccessibleName(name);
    form->addRow(new Label(name), boxes.back());
  }
  Label* note = wrappedLabel(Tone::Muted);
  note->setText(hint);
  form->addRow(note);
  QPushButton* apply = primaryButton(verb);
  apply->setDefault(true);
  card->body()->addLayout(form);
  card->body()->addWidget(paddedRow({nullptr, apply}, kGap, kPadding));
  card->setFixedWidth(320);
  fillWith(popup, card);
  QObject::connect(apply, &QPushButton::clicked, popup, [=] {
    QStringList answers;
    for (const QLineEdit* box : boxes) answers << box->text();
    const QString problem = take(answers);
    note->setTone(Tone::Bad);
    note->setText(problem);
    if (problem.isEmpty()) popup->accept();
  });
  const int left =
      std::max(anchor->width() - card->width(), -anchor->mapTo(anchor->window(), QPoint()).x());
  popup->move(anchor->mapToGlobal(QPoint(left, anchor->height() + 2)));
  popup->show();
  boxes.front()->setFocus();
}

// "region: eu"
QString matchText(const std::vector<KeyMatch>& key, const Pipeline& pipeline) {
  QStringList parts;
  for (const KeyMatch& match : key)
    parts << userText(pipeline.fields.keys.at(match.field)) + ": " +
                 qt(describeKey(makeKey({match.value})));
  return parts.join(", ");
}

}  // namespace

RangePicker::RangePicker(const Session& session, QObject* parent)
    : QObject(parent), session_(session), box_(filterBox("Event time")) {
  box_->addItems({"Any time", "Today", "Yesterday", "Last 7 days", "Other…"});
  connect(box_, &QComboBox::activated, this, &RangePicker::choose);
  connect(&session, &Session::zoneChanged, this, [this] {
    if (chosen_ == CustomRange) setRange(custom_);
  });
}

TimeRange RangePicker::range() const {
  if (chosen_ == CustomRange) return custom_;
  const std::optional<Time> clock = session_.status().health.clock;
  if (chosen_ == AnyTime || !clock) return {};
  constexpr std::chrono::days kDay(1);
  const TimeZone& zone = session_.zone();
  const auto midnight = [&](int daysAhead) {
    return zone.fromLocal(alignDown(zone.toLocal(*clock), kDay) + daysAhead * kDay);
  };
  if (chosen_ == Yesterday) return {midnight(-1), midnight(0)};
  return {midnight(chosen_ == Today ? 0 : -6), midnight(1)};
}

void RangePicker::setRange(TimeRange range) {
  box_->removeItem(CustomRange);
  for (chosen_ = AnyTime; chosen_ < OtherRange && this->range() != range;) ++chosen_;
  if (chosen_ == OtherRange) {
    chosen_ = CustomRange;
    custom_ = range;
    box_->addItem(session_.span(range));
  }
  box_->setCurrentIndex(chosen_);
  box_->setToolTip(plainTooltip("Event time: " + session_.span(range)));
}

void RangePicker::chooseYesterday() {
  choose(Yesterday);
}

void RangePicker::choose(int item) {
  if (item == OtherRange) {
    box_->setCurrentIndex(chosen_);
    askForRange();
    return;
  }
  chosen_ = item;
  setRange(range());
  Q_EMIT changed();
}

void RangePicker::askForRange() {
  const auto written = [this](Time time) {
    const bool open = time == kDistantPast || time == kDistantFuture;
    return open ? QString() : qt(session_.zone().format("%Y-%m-%d %H:%M:%S", time));
  };
  const QString form = "such as 2026-03-02 14:00, in " + qt(session_.zone().name());
  askBelow(box_, "Times " + form + ". An empty end is open.", {"From", "Before"},
           {written(range().from), written(range().to)}, [this, form](const QStringList& times) {
             const auto read = [this](const QString& text, Time open) {
               return text.trimmed().isEmpty() ? open : session_.parseTime(text);
             };
             const std::optional<Time> from = read(times[0], kDistantPast);
             const std::optional<Time> to = read(times[1], kDistantFuture);
             if (!from || !to)
               return QString("“%1” is not a time. Write one %2.").arg(times[from ? 1 : 0], form);
             if (*from >= *to) return QString("“From” must be earlier than “Before”.");
             setRange({*from, *to});
             Q_EMIT changed();
             return QString();
           });
}

SincePicker::SincePicker(const Session& session, QObject* parent)
    : QObject(parent), session_(session), box_(filterBox("Compare with")) {
  box_->addItems({"No comparison", "Since first final", "Since a time…"});
  box_->setToolTip("Shows totals as they were beside totals as they are, and why they differ");
  connect(box_, &QComboBox::activated, this, &SincePicker::choose);
  connect(&session, &Session::zoneChanged, this, &SincePicker::showChoice);
}

void SincePicker::stopComparing() {
  chosen_ = OnlyNow;
  since_.reset();
  showChoice();
}

void SincePicker::showChoice() {
  box_->removeItem(CustomTime);
  if (since_) box_->addItem("Since " + session_.minute(*since_));
  box_->setCurrentIndex(chosen_);
}

void SincePicker::choose(int item) {
  if (item != OtherTime) {
    chosen_ = item;
    if (item != CustomTime) since_.reset();
    showChoice();
    Q_EMIT changed();
    return;
  }
  box_->setCurrentIndex(chosen_);
  const QString form = "such as 2026-03-02 14:00, in " + qt(session_.zone().name());
  const std::optional<Time> offered = since_ ? since_ : session_.status().health.clock;
  askBelow(
      box_, "When the totals were read or exported, " + form + '.', {"As of"},
      {offered ? qt(session_.zone().format("%Y-%m-%d %H:%M", *offered)) : ""},
      [this, form](const QStringList& times) {
        const std::optional<Time> time = session_.parseTime(times[0]);
        if (!time) return "Write a time " + form + '.';
        since_ = time;
        choose(CustomTime);
        return QString();
      },
      "Compare");
}

KeyPicker::KeyPicker(const Session& session, QObject* parent)
    : QObject(parent), session_(session), box_(filterBox("Key")) {
  box_->addItems({"All keys", "Other…"});
  box_->setDisabled(session.pipeline().fields.keys.empty());
  connect(box_, &QComboBox::activated, this, &KeyPicker::choose);
}

void KeyPicker::setKey(std::vector<KeyMatch> key) {
  key_ = std::move(key);
  const auto item = static_cast<int>(std::ranges::find(choices_, key_) - choices_.begin());
  if (item == std::ssize(choices_)) {
    choices_.push_back(key_);
    box_->insertItem(item, matchText(key_, session_.pipeline()));
  }
  box_->setCurrentIndex(item);
}

void KeyPicker::loadChoices() {
  if (!fresh_.hasExpired()) return;
  loading_.refresh([client = session_.client()] { return client->keyValues(); },
                   [this](const std::vector<std::vector<std::string>>& values) { offer(values); },
                   [](const QString& /*message*/) {
                   });  // keys can still be typed, and the next refresh asks again
}

void KeyPicker::offer(const std::vector<std::vector<std::string>>& values) {
  constexpr std::chrono::seconds kFreshFor(10);
  if (values.empty() || !values.front().empty()) fresh_.setRemainingTime(kFreshFor);
  if (box_->view()->isVisible() || std::exchange(offered_, values) == values) return;
  choices_.resize(1);
  box_->model()->removeRows(1, box_->count() - 2);
  for (std::size_t field = 0; field < values.size(); ++field) {
    for (const std::string& value :
         std::span(values[field]).first(std::min(values[field].size(), kValuesOffered))) {
      choices_.push_back({{field, value}});
      box_->insertItem(box_->count() - 1, matchText(choices_.back(), session_.pipeline()));
    }
  }
  box_->view()->setMinimumWidth(std::min(box_->view()->sizeHintForColumn(0) + 2 * kPadding, 400));
  setKey(key_);
}

void KeyPicker::choose(int item) {
  if (item == std::ssize(choices_)) {
    setKey(key_);
    askForKey();
    return;
  }
  key_ = choices_[item];
  Q_EMIT changed();
}

void KeyPicker::askForKey() {
  QStringList names;
  for (const std::string& field : session_.pipeline().fields.keys) names << userText(field);
  QStringList values(names.size());
  for (const KeyMatch& match : key_) values[static_cast<int>(match.field)] = qt(match.value);
  askBelow(box_, "Exact values. An empty one matches any.", names, values,
           [this](const QStringList& typed) {
             std::vector<KeyMatch> key;
             for (std::size_t field = 0; const QString& value : typed) {
               if (!value.isEmpty()) key.push_back({field, value.toStdString()});
               ++field;
             }
             setKey(std::move(key));
             Q_EMIT changed();
             return QString();
           });
}

}  // namespace tidemark::ui

#include "ui/results/column_form.h"

#include <QSettings>

#include "engine/base/hash.h"
#include "engine/base/packing.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

QString roleTitle(const std::string& role) {
  static const std::map<std::string, QString> kTitles{{"window_start", "Start of the period"},
                                                      {"window_end", "End of the period"},
                                                      {"date", "Or its day"},
                                                      {"count", "Number of events"},
                                                      {"sum", "Amount"}};
  const auto found = kTitles.find(role);
  return found != kTitles.end() ? found->second : userText(role.substr(role.find('.') + 1));
}

}  // namespace

ColumnForm::ColumnForm(const Pipeline& pipeline) {
  auto* rows = new QWidget;
  auto* form = new QFormLayout(rows);
  form->setContentsMargins(kPadding, 0, kPadding, 0);
  form->setSpacing(kGap);
  for (const std::string& role : columnRolesOf(pipeline)) {
    QComboBox* box = boxes_[role] = comboBox("Their column for " + userText(role));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    form->addRow(new Label(roleTitle(role)), box);
  }
  QPushButton* compare = primaryButton("Compare");
  connect(compare, &QPushButton::clicked, this, [this] {
    QVariantMap chosen;
    for (const auto& [role, name] : roles()) chosen[qt(role)] = QByteArray::fromStdString(name);
    QSettings().setValue(settingsKey_, chosen);
    Q_EMIT confirmed();
  });
  auto* question =
      new Label("Which of their columns is which?", Tone::Text, TextSize::Medium, QFont::Medium);
  auto* rest = new QWidget;
  QWidget* scroll = scrolling(stackOf({rows, rest}, rest));
  fillWith(this,
           stackOf({paddedRow({question}, 0), scroll,
                    paddedRow({new Label("Remembered for files with these columns.", Tone::Muted),
                               nullptr, compare})},
                   scroll));
}

bool ColumnForm::offer(const OutsideColumns& columns) {
  std::vector<std::string> identity = columns.names;
  for (const auto& [role, box] : boxes_) identity.push_back(role);
  settingsKey_ = qt(fmt::format("columns/{:016x}", hash64(pack(identity))));
  const QVariantMap remembered = QSettings().value(settingsKey_).toMap();
  std::size_t known = 0;
  for (const auto& [role, box] : boxes_) {
    box->clear();
    box->addItem("None", QByteArray());
    for (std::size_t at = 0; at < columns.names.size(); ++at) {
      const QString example =
          columns.firstRow.empty() ? "" : "  (" + userText(columns.firstRow[at]) + ')';
      if (!columns.names[at].empty())
        box->addItem(userText(columns.names[at]) + example,
                     QByteArray::fromStdString(columns.names[at]));
    }
    const std::string& guess = columns.guessed.at(role);
    box->setCurrentIndex(
        std::max(box->findData(remembered.value(qt(role), QByteArray::fromStdString(guess))), 0));
    known += guess.empty() ? 0 : 1;
  }
  return !remembered.isEmpty() || known >= columns.names.size();
}

ColumnRoles ColumnForm::roles() const {
  ColumnRoles chosen;
  for (const auto& [role, box] : boxes_)
    chosen[role] = box->currentData().toByteArray().toStdString();
  return chosen;
}

}  // namespace tidemark::ui

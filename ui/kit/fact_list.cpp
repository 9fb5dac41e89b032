#include "ui/kit/fact_list.h"

#include <algorithm>

#include "ui/kit/rows.h"

namespace tidemark::ui {

FactList::FactList(Look look) : look_(look) {
  grid_->setContentsMargins({});
  grid_->setHorizontalSpacing(look == Look::Ledger ? kGap : kPadding);
  grid_->setVerticalSpacing(6);
  grid_->setColumnStretch(1, 1);
}

void FactList::setFacts(std::vector<FactRow> facts) {
  if (facts == facts_) return;
  // Where only values changed, the labels stay, and with them whatever is selected.
  const auto form = [](const FactRow& fact) { return std::tie(fact.name, fact.strong); };
  const bool sameForm = std::ranges::equal(facts, facts_, {}, form, form);
  facts_ = std::move(facts);
  for (int row = 0; sameForm && row < std::ssize(facts_); ++row) {
    static_cast<Label*>(grid_->itemAtPosition(row, 1)->widget())->setText(facts_[row].value);
  }
  if (sameForm) return;
  qDeleteAll(findChildren<Label*>());
  const bool ledger = look_ == Look::Ledger;
  for (int row = 0; const FactRow& fact : facts_) {
    auto* name = new Label(fact.name, ledger ? Tone::Text : Tone::Muted, TextSize::Small,
                           ledger ? QFont::DemiBold : QFont::Normal);
    name->setAlignment(Qt::AlignTop | (ledger ? Qt::AlignRight : Qt::AlignLeft));
    name->setSizePolicy(QSizePolicy::Minimum, QSizePolicy::Preferred);
    Label* value = wrappedLabel(ledger && !fact.strong ? Tone::Muted : Tone::Text,
                                fact.strong ? QFont::DemiBold : QFont::Normal);
    value->setAlignment(Qt::AlignTop);
    value->setText(fact.value);
    grid_->addWidget(name, row, 0);
    grid_->addWidget(value, row++, 1);
  }
}

}  // namespace tidemark::ui

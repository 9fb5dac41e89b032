#pragma once

#include <QGridLayout>
#include <vector>

#include "ui/kit/label.h"

namespace tidemark::ui {

struct FactRow {
  QString name;
  QString value;
  bool strong = false;

  bool operator==(const FactRow&) const = default;
};

// Names on the left, and values that wrap on the right.
class FactList : public QWidget {
  Q_OBJECT

 public:
  // In a ledger, the names are counts that line up on the right.
  enum class Look : std::uint8_t { Facts, Ledger };

  explicit FactList(Look look = Look::Facts);
  void setFacts(std::vector<FactRow> facts);

 private:
  Look look_;
  std::vector<FactRow> facts_;
  QGridLayout* grid_ = new QGridLayout(this);
};

}  // namespace tidemark::ui

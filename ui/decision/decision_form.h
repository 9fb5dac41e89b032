#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "ui/core/session.h"
#include "ui/decision/field_mapping.h"
#include "ui/decision/fix_offer.h"

namespace tidemark::ui {

// The part of a decision that the operator writes, above its preview.
class DecisionForm : public QWidget {
  Q_OBJECT

 public:
  virtual void fill(Decision& decision) const = 0;

 Q_SIGNALS:
  void edited();
  // It has gained controls since it was made.
  void built();
};

// A corrected payload.
class AmendForm : public DecisionForm {
  Q_OBJECT

 public:
  explicit AmendForm(const Entry& entry);
  void fill(Decision& decision) const override;

 private:
  QPlainTextEdit* text_ = new QPlainTextEdit;
};

// Pipeline changes for a retry, offered from what one of its entries holds.
class FixForm : public DecisionForm {
  Q_OBJECT

 public:
  FixForm(Session& session, const Decision& retry);
  void fill(Decision& decision) const override;

 private:
  void offer(const FixOffer& offer);
  void offerFilter();
  void addSource(const FieldMapping::Need& need);
  void addRow(const QString& name, QWidget* control, QWidget* aside = nullptr);

  std::optional<FixOffer> offer_;
  std::vector<QComboBox*> sources_;
  QComboBox* scope_ = nullptr;
  QCheckBox* accept_ = nullptr;
  QCheckBox* leaveOut_ = nullptr;
  QLineEdit* other_ = nullptr;
  const bool onFlink_;
  QGridLayout* grid_ = new QGridLayout(this);
  Query sample_;
};

}  // namespace tidemark::ui

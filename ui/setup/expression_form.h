#pragma once

#include <QLineEdit>
#include <QVBoxLayout>
#include <QWidget>
#include <map>
#include <vector>

#include "ui/kit/expression_edit.h"
#include "ui/kit/label.h"
#include "ui/setup/pipeline_draft.h"

namespace tidemark::ui {

// The filter, the computed fields and the measures of a draft. What is wrong with an expression is
// said under it.
class ExpressionForm : public QWidget {
  Q_OBJECT

 public:
  // `reasons` are the hints of values that are not edited, by key.
  ExpressionForm(PipelineDraft& draft, std::map<std::string, std::string> reasons,
                 bool measuresAreLocked);

  [[nodiscard]] static bool has(const std::string& key);
  // For completion.
  void setFieldNames(const QStringList& names);
  // After something else has changed the draft.
  void showDraft();

 Q_SIGNALS:
  void edited();

 private:
  struct Row {
    QWidget* frame;
    QLineEdit* name;
    ExpressionEdit* text;
    Label* hint;
  };
  struct Section {
    std::string prefix;
    QString noun;
    QString example;
    bool locked = false;
    QVBoxLayout* layout = new QVBoxLayout;
    std::vector<Row> rows;
    QWidget* add = nullptr;  // the button

    // The rows that have an expression, as they stand.
    [[nodiscard]] PipelineDraft::Expressions written() const;
  };

  void addHeading(const QString& heading);
  void addSection(Section& section, const QString& heading, const QString& hint);
  Row addRow(Section& section);
  void removeRow(Section& section, QWidget* frame);
  void takeRows(const Section& section);
  void showHint(Label* hint, const std::string& key, const QString& usual);
  void showHints();

  PipelineDraft& draft_;
  std::map<std::string, std::string> reasons_;
  QStringList fieldNames_;
  QVBoxLayout* layout_ = new QVBoxLayout(this);
  ExpressionEdit* filter_;
  Label* filterHint_;
  Section computed_;
  Section measures_;
};

}  // namespace tidemark::ui

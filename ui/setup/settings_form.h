#pragma once

#include <QGridLayout>
#include <QTabWidget>
#include <functional>
#include <map>

#include "ui/kit/label.h"
#include "ui/setup/pipeline_draft.h"
#include "ui/setup/setting_editor.h"

namespace tidemark::ui {

class ExpressionForm;

struct SettingsFormOptions {
  enum class Access : std::uint8_t { Editable, Locked, Hidden };

  bool narrow = false;  // hints go under their controls, and not beside them
  std::vector<FieldChoice> fields;
  std::function<Access(const std::string& key)> access;
  std::map<std::string, std::string> reasons;  // replace the hints of values that are not edited
};

// Every setting of a pipeline, on tabs. What is wrong with a value is said in place of its hint.
class SettingsForm : public QTabWidget {
  Q_OBJECT

 public:
  SettingsForm(const Pipeline& pipeline, SettingsFormOptions options);

  [[nodiscard]] const PipelineDraft& draft() const { return draft_; }
  // KEY=VALUE
  void assign(const std::string& assignment);
  // When the input turns out to have others.
  void setFields(std::vector<FieldChoice> fields);
  // Turns to the tab that has this setting.
  void reveal(const std::string& key);

 Q_SIGNALS:
  void edited();

 private:
  struct Row {
    SettingNote note;
    int tab;
    Label* name;
    SettingEditor* editor;
    Label* hint;
  };

  QGridLayout* addPage(const QString& title);
  void addRow(QGridLayout* grid, const SettingNote& note, bool locked);
  void addExpressions();
  void offerFields();
  void showDraft();

  PipelineDraft draft_;
  SettingsFormOptions options_;
  std::vector<Row> rows_;
  ExpressionForm* expressions_ = nullptr;
  int expressionTab_ = 0;
  std::vector<FieldChoice> offered_;
};

}  // namespace tidemark::ui

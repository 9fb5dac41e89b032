#pragma once

#include <QWidget>

#include "engine/config/setting_value.h"
#include "ui/setup/setting_notes.h"

namespace tidemark::ui {

// A field that an input is known to have.
struct FieldChoice {
  QString name;
  QString example;

  bool operator==(const FieldChoice&) const = default;
};

// The control for one setting: a list to choose from, fields to tick, or a line to type.
class SettingEditor : public QWidget {
  Q_OBJECT

 public:
  // A setting that names fields offers `fields`, if there are any.
  [[nodiscard]] static SettingEditor* make(const SettingNote& note, bool isList,
                                           const std::vector<FieldChoice>& fields);

  // Does not emit edited().
  virtual void setValue(const SettingValue& value) = 0;
  // For a setting that names fields, when those have changed. setValue() must follow.
  virtual void offerFields(const std::vector<FieldChoice>& /*fields*/) {}
  virtual void lock() { setEnabled(false); }

 Q_SIGNALS:
  void edited(const tidemark::SettingValue& value);

 protected:
  void wrap(QWidget* control, const SettingNote& note);
};

}  // namespace tidemark::ui

#pragma once

#include <QComboBox>
#include <QDeadlineTimer>
#include <vector>

#include "ui/core/session.h"

namespace tidemark::ui {

// Chooses a range of event time. Its days are those of the engine's clock in the chosen zone.
class RangePicker : public QObject {
  Q_OBJECT

 public:
  RangePicker(const Session& session, QObject* parent);

  [[nodiscard]] QComboBox* box() const { return box_; }
  [[nodiscard]] TimeRange range() const;
  // Does not emit changed().
  void setRange(TimeRange range);
  void chooseYesterday();

 Q_SIGNALS:
  void changed();

 private:
  void choose(int item);
  void askForRange();

  const Session& session_;
  QComboBox* box_;
  int chosen_ = 0;
  TimeRange custom_;
};

// Chooses what to compare the results of now with.
class SincePicker : public QObject {
  Q_OBJECT

 public:
  SincePicker(const Session& session, QObject* parent);

  [[nodiscard]] QComboBox* box() const { return box_; }
  [[nodiscard]] bool compares() const { return chosen_ != 0; }
  // On the clock. None: each result's first final revision.
  [[nodiscard]] std::optional<Time> since() const { return since_; }
  // Does not emit changed().
  void stopComparing();

 Q_SIGNALS:
  void changed();

 private:
  void choose(int item);
  void showChoice();

  const Session& session_;
  QComboBox* box_;
  int chosen_ = 0;
  std::optional<Time> since_;
};

// Chooses values that key fields must have: one from the list, or any that is typed.
class KeyPicker : public QObject {
  Q_OBJECT

 public:
  KeyPicker(const Session& session, QObject* parent);

  [[nodiscard]] QComboBox* box() const { return box_; }
  [[nodiscard]] const std::vector<KeyMatch>& key() const { return key_; }
  // Does not emit changed().
  void setKey(std::vector<KeyMatch> key);
  // Reads the values of the key fields, unless it has done so a moment ago.
  void loadChoices();

 Q_SIGNALS:
  void changed();

 private:
  void choose(int item);
  void askForKey();
  void offer(const std::vector<std::vector<std::string>>& values);

  const Session& session_;
  QComboBox* box_;
  std::vector<KeyMatch> key_;
  std::vector<std::vector<KeyMatch>> choices_{{}};  // one for each item but the last
  std::vector<std::vector<std::string>> offered_;
  QDeadlineTimer fresh_;
  Query loading_;
};

}  // namespace tidemark::ui

#pragma once

#include <QLineEdit>
#include <QPushButton>

#include "ui/kit/banner.h"
#include "ui/kit/card.h"
#include "ui/kit/console_page.h"
#include "ui/setup/settings_form.h"

namespace tidemark::ui {

// The pipeline's settings. A store takes changes from now on, as an audited decision. A replay that
// can start again takes any change, from its first record.
class SettingsPage : public ConsolePage {
  Q_OBJECT

 public:
  enum class Applying : std::uint8_t { FromNowOn, ByReplaying };

  SettingsPage(Session& session, Applying how);

  void reveal(const Destination& destination) override;

 Q_SIGNALS:
  // Each is KEY=VALUE.
  void replayWanted(const std::vector<std::string>& overrides);
  void saveWanted(const tidemark::Pipeline& pipeline);

 protected:
  void refresh() override;

 private:
  void startAfresh();
  void showEdits();
  void apply();
  void send(const Decision& decision);
  void showFailure(const QString& why);

  Applying how_;
  Card* card_ = new Card("Pipeline settings");
  SettingsForm* form_ = nullptr;
  Banner* message_ = new Banner;
  QLineEdit* why_ = new QLineEdit;
  QPushButton* save_;
  QPushButton* discard_;
  QPushButton* apply_;
  Query applying_;
  bool warned_ = false;  // of what the present edits settle, delete or break
};

}  // namespace tidemark::ui

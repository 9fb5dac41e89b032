#pragma once

#include <QPlainTextEdit>
#include <QPushButton>
#include <QTimer>

#include "ui/core/paged_table.h"
#include "ui/kit/banner.h"
#include "ui/kit/card.h"
#include "ui/kit/fitted_table.h"
#include "ui/setup/opening.h"
#include "ui/setup/settings_form.h"
#include "ui/setup/wizard_frame.h"

namespace tidemark::ui {

// The pipeline that was guessed for a recording or a topic, beside its first records as that
// pipeline would read them. What is wrong is said above those, with buttons that mend it.
class SetupView : public WizardFrame {
  Q_OBJECT

 public:
  // `request` is what led here; its speed carries over.
  SetupView(Setup setup, OpenRequest request);

 Q_SIGNALS:
  void openWanted(const tidemark::ui::OpenRequest& request);
  void saveWanted(const tidemark::Guess& pipeline);

 private:
  QWidget* makeForm();
  QWidget* makeSample();
  void addButtons();
  QWidget* makePolicy();
  void readAgain();
  void showPolicy(const Pipeline& pipeline);
  void followSink(const Pipeline& pipeline);
  void testSinkNow();
  void enableStarting();
  void showPreview(const SamplePreview& preview, const Pipeline& pipeline);
  void arrangeColumns(const Pipeline& pipeline);
  void showProblems(const std::vector<Problem>& problems);
  void applyRemedy(const std::string& assignment);
  void showPayload();
  void start(const std::filesystem::path& store);
  void askForStore();

  Setup setup_;
  OpenRequest request_;
  SettingsForm* form_ = nullptr;
  Card* sample_ = new Card("As they will be read");
  QVBoxLayout* findings_ = new QVBoxLayout;
  QWidget* problems_ = nullptr;
  PagedTable<PreviewRow>* rows_ = nullptr;
  FittedTable* table_ = nullptr;
  QVBoxLayout* tablePlace_ = new QVBoxLayout;
  std::optional<std::pair<std::vector<std::string>, std::optional<std::size_t>>>
      columnsFor_;  // computed, unit
  QPlainTextEdit* payload_ = new QPlainTextEdit;
  std::vector<PreviewRow> shown_;
  QPushButton* save_;
  QPushButton* keep_ = nullptr;
  QPushButton* trial_ = nullptr;
  Banner* policy_ = new Banner;
  Banner* advice_ = new Banner;
  Banner* sink_ = new Banner;
  bool readable_ = false;
  bool sinkWorks_ = true;  // or there is none
  std::string sinkTested_;
  QTimer typingSink_;
  Query reading_;
  Query testingSink_;
};

}  // namespace tidemark::ui

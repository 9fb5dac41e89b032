#pragma once

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <array>

#include "engine/kafka/topics.h"
#include "ui/core/paged_table.h"
#include "ui/kit/banner.h"
#include "ui/kit/fitted_table.h"
#include "ui/setup/setup.h"
#include "ui/setup/wizard_frame.h"

namespace tidemark::ui {

// How to reach a cluster, and its topics. It connects only when it is asked to, and remembers all
// that was typed but the password.
class ConnectView : public WizardFrame {
  Q_OBJECT

 public:
  ConnectView();

 Q_SIGNALS:
  void sampled(const tidemark::ui::Setup& setup);

 private:
  QWidget* makeForm();
  QWidget* makeTopics();
  QLineEdit* addLine(const QString& label, const QString& key, const QString& example);
  QComboBox* addBox(const QString& label, const QString& key,
                    const std::vector<std::pair<QString, QString>>& choices);
  // As KEY=VALUE.
  [[nodiscard]] std::vector<std::string> connection() const;
  void showRows();
  void forgetTopics();
  void test();
  void showTopics();
  [[nodiscard]] const TopicSummary* chosenTopic() const;
  void preview();
  void askForRegistry(const QString& topic);

  QFormLayout* form_ = new QFormLayout;
  QLineEdit* brokers_ = nullptr;
  QComboBox* security_ = nullptr;
  QComboBox* mechanism_ = nullptr;
  QLineEdit* user_ = nullptr;
  QLineEdit* password_ = nullptr;
  QLineEdit* certificate_ = nullptr;
  QLineEdit* others_ = nullptr;
  QLineEdit* tokenUrl_ = nullptr;
  // The registry's URL, user, password and certificate. They show once a topic needs them.
  std::array<QLineEdit*, 4> registry_{};
  bool needsRegistry_ = false;
  QPushButton* test_;
  Banner* outcome_ = new Banner;
  QLineEdit* filter_;
  std::vector<TopicSummary> topics_;
  PagedTable<TopicSummary>* rows_;
  FittedTable* table_;
  QPushButton* preview_;
  Query asking_;
};

}  // namespace tidemark::ui

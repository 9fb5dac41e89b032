#pragma once

#include <QTimer>
#include <map>

#include "engine/remote/server_link.h"
#include "ui/core/paged_table.h"
#include "ui/kit/banner.h"
#include "ui/kit/fitted_table.h"
#include "ui/overview/desktop_notifier.h"

namespace tidemark::ui {

// Every pipeline of a server, the worst first. It goes on watching and notifying out of sight.
class PipelinesPage : public QWidget {
  Q_OBJECT

 public:
  // A pipeline without figures cannot be read just now.
  struct Row {
    std::string name;
    Cell standing;
    QString headline;
    std::vector<Cell> figures;
  };

  PipelinesPage(std::shared_ptr<const ServerLink> link, const ServerStatus& first);

  [[nodiscard]] const std::shared_ptr<const ServerLink>& link() const { return link_; }
  // How many need a look, and the tone of the worst.
  [[nodiscard]] std::pair<std::int64_t, Tone> trouble() const { return trouble_; }

 Q_SIGNALS:
  void changed();
  void openWanted(const std::string& pipeline);
  void signOutWanted();

 private:
  void poll();
  void accept(std::vector<PipelineStatus> pipelines);
  void lose(const QString& why);
  void notify(const PipelineStatus& pipeline);
  void openSelected();

  std::shared_ptr<const ServerLink> link_;
  Banner* headline_ = new Banner(TextSize::Medium);
  PagedTable<Row>* rows_;
  FittedTable* table_;
  DesktopNotifier* ofServer_;
  std::map<std::string, DesktopNotifier*> notifiers_;
  std::set<std::string> unreadable_;
  std::pair<std::int64_t, Tone> trouble_;
  bool isLost_ = false;
  QTimer nextPoll_;
  Query polling_;
};

}  // namespace tidemark::ui

#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <array>
#include <map>

#include "ui/kit/console_page.h"
#include "ui/kit/label.h"

namespace tidemark::ui {

inline constexpr int kTopBarHeight = 48;

struct PageLink {
  PageId page;
  const char* name;
  const char* icon;
};

inline constexpr std::array kPageLinks{PageLink{PageId::Overview, "Overview", "overview"},
                                       PageLink{PageId::Windows, "Windows", "windows"},
                                       PageLink{PageId::Quarantine, "Quarantine", "quarantine"},
                                       PageLink{PageId::Approvals, "Approvals", "check-circle"},
                                       PageLink{PageId::Lateness, "Lateness", "clock"},
                                       PageLink{PageId::Audit, "Audit", "audit"},
                                       PageLink{PageId::Events, "Events", "events"}};

inline constexpr PageLink kDemoLink{PageId::Demo, "Demo", "demo"};

class NavigationButton;

// The pages with what is pending on each, and the pipeline's main settings.
class Sidebar : public QFrame {
  Q_OBJECT

 public:
  Sidebar(const Session& session, bool withDemo);

  void setCurrent(PageId page);
  // Of a session on a server: how many of its pipelines need a look.
  void showPipelines(std::int64_t troubled, Tone worst);

 Q_SIGNALS:
  void chosen(tidemark::ui::PageId page);
  void pipelinesWanted();

 private:
  QLayout* makeSummary();
  void showStatus();
  void countProposals();

  const Session& session_;
  std::map<PageId, NavigationButton*> buttons_;
  NavigationButton* pipelines_ = nullptr;
  std::vector<Label*> settings_;
  // The entries past the cutoff and the last decision, when proposals were last counted.
  std::optional<std::pair<std::int64_t, AuditId>> counted_;
  Query counting_;
};

}  // namespace tidemark::ui

#pragma once

#include "engine/config/job_settings.h"
#include "ui/kit/banner.h"
#include "ui/kit/console_page.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {

// In place of a page that reads the raw records.
class NotOnFlinkPage : public ConsolePage {
 public:
  NotOnFlinkPage(Session& session, const QString& name) : ConsolePage(session) {
    auto* banner = new Banner(TextSize::Large);
    banner->showMessage(Tone::Accent, name + " is not offered on Flink.", qt(kNoRawRecords));
    auto* rest = new QWidget;
    fillWith(this, stackOf({banner, rest}, rest));
  }

 private:
  void refresh() override {}
};

}  // namespace tidemark::ui

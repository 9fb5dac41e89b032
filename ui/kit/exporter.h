#pragma once

#include <functional>

#include "ui/core/export.h"
#include "ui/kit/banner.h"
#include "ui/kit/job_bar.h"

namespace tidemark::ui {

// Asks for a file, exports to it in the background, and says in place how that went. It takes no
// room until then.
class Exporter : public QWidget {
  Q_OBJECT

 public:
  explicit Exporter(Session& session);

  // A button that exports what `rows` gives as it is pressed. `name` is for the file: "entries".
  [[nodiscard]] QPushButton* button(const QString& text, const QString& name,
                                    std::function<Export()> rows);
  // For a file that is no listing. `work` runs in the background, and returns what to say then.
  void run(const QString& title, std::function<QString(const Progress&)> work);
  void dismiss() { outcome_->hide(); }

 private:
  void askForFile(const QString& name, const Export& rows);
  void write(const QString& file, const Export& rows);

  Session& session_;
  JobBar* progress_ = new JobBar;
  Banner* outcome_ = new Banner;
};

}  // namespace tidemark::ui

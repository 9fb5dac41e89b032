#pragma once

#include "ui/decision/review_panel.h"
#include "ui/kit/console_page.h"

namespace tidemark::ui {

// A page from which decisions are made. Its review panel stands to the right of its content.
class ReviewPage : public ConsolePage {
  Q_OBJECT

 protected:
  explicit ReviewPage(Session& session);

  // `top` spans the page. `aside` stands where the panel does, while that is shut. Either may be
  // null.
  void arrange(QWidget* top, QWidget* content, QWidget* aside = nullptr);
  void showAside(bool wanted);
  [[nodiscard]] ReviewPanel* panel() const { return panel_; }
  // Two cards, one above the other, with a handle between them. The shell remembers it by `name`.
  [[nodiscard]] static QWidget* split(const QString& name, QWidget* upper, QWidget* lower,
                                      int lowerHeight);

 private:
  ReviewPanel* panel_;
  QWidget* aside_ = nullptr;
  bool wantsAside_ = true;
};

}  // namespace tidemark::ui

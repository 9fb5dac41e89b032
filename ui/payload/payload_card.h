#pragma once

#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabBar>
#include <optional>
#include <string>

#include "ui/kit/card.h"
#include "ui/kit/fact_list.h"

namespace tidemark::ui {

// One record: its payload, formatted or as received, beside a sentence and some facts about it.
class PayloadCard : public Card {
  Q_OBJECT

 public:
  struct Content {
    std::string payload;
    std::optional<std::string> amended;
    QString headline;
    std::vector<FactRow> facts;

    bool operator==(const Content&) const = default;
  };

  explicit PayloadCard(const QString& title);

  void setContent(Content content);
  // In place of a record.
  void setHint(const QString& hint);
  // A small button in the header, which is in sight only while there is a record.
  QPushButton* addButton(const QString& text, const QString& icon = {});

 private:
  [[nodiscard]] const std::string& chosenPayload() const;
  void showPayload();

  Content content_;
  QTabBar* tabs_ = new QTabBar;
  QPlainTextEdit* text_ = new QPlainTextEdit;
  Label* headline_;
  FactList* facts_ = new FactList;
  Label* hint_ = new Label({}, Tone::Muted);
  QWidget* record_ = new QWidget;
  QWidget* buttons_ = new QWidget;
};

}  // namespace tidemark::ui

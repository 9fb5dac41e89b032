#pragma once

#include <QComboBox>
#include <QFrame>
#include <QLineEdit>
#include <QPushButton>
#include <chrono>

// Qt's own controls in the console's look. A layout takes ownership of each. A button's text treats
// & as a mnemonic, so double it in users' text.

namespace tidemark::ui {

// The one action that a view leads to.
[[nodiscard]] QPushButton* primaryButton(const QString& text);
// `icon` names a file of resources/icons.
[[nodiscard]] QPushButton* secondaryButton(const QString& text, const QString& icon = {});
[[nodiscard]] QPushButton* linkButton(const QString& text);
// `name` is its tooltip and what a screen reader says.
[[nodiscard]] QPushButton* iconButton(const QString& icon, const QString& name);

// Unless `whyNot` is empty, disables the control, which then says that.
void forbid(QWidget* control, const QString& whyNot);

// A search waits this long for the next key.
inline constexpr std::chrono::milliseconds kPauseAfterTyping{250};
[[nodiscard]] QLineEdit* searchBox(const QString& placeholder);
[[nodiscard]] QComboBox* comboBox(const QString& name);
// A combo box in a row of filters, which stays narrow whatever its items are.
[[nodiscard]] QComboBox* filterBox(const QString& name);

// A hairline between parts of a card.
[[nodiscard]] QFrame* divider(Qt::Orientation orientation = Qt::Horizontal);

}  // namespace tidemark::ui

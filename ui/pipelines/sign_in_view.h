#pragma once

#include <QCheckBox>
#include <QLineEdit>
#include <QPushButton>

#include "engine/remote/server_link.h"
#include "ui/core/query.h"
#include "ui/kit/banner.h"
#include "ui/setup/wizard_frame.h"

namespace tidemark::ui {

struct SignedIn {
  std::shared_ptr<const ServerLink> link;
  ServerStatus status;
  std::string pipeline;  // if the address named one
  QString tokenToKeep;   // if it is to be remembered
};

// Asks for a server's address and a token, and tries them.
class SignInView : public WizardFrame {
  Q_OBJECT

 public:
  // With an address, it signs in at once if `given` or the keychain has a token.
  SignInView(const QString& address, const Credentials& given);

 Q_SIGNALS:
  void signedIn(const tidemark::ui::SignedIn& user);

 private:
  [[nodiscard]] QWidget* makeForm();
  void submit();
  void signIn(const ServerAddress& address, const QString& token, bool keepsToken);

  QLineEdit* address_ = new QLineEdit;
  QLineEdit* token_ = new QLineEdit;
  QLineEdit* authority_ = new QLineEdit;
  QCheckBox* remember_ = new QCheckBox("Keep the token in the system's keychain");
  Banner* message_ = new Banner;
  QPushButton* submit_;
  Query signing_;
};

}  // namespace tidemark::ui

#include "ui/pipelines/sign_in_view.h"

#include <QFileInfo>
#include <QFormLayout>
#include <QSettings>

#include "engine/base/error.h"
#include "engine/http/http_target.h"
#include "ui/kit/card.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"
#include "ui/pipelines/keychain.h"

namespace tidemark::ui {
namespace {

QString authorityKey(const ServerAddress& address) {
  return qt("authorities/" + percentEncoded(address.url));
}

}  // namespace

SignInView::SignInView(const QString& address, const Credentials& given)
    : WizardFrame("Connect to a server", "Watch and decide from here, under your own name."),
      submit_(primaryButton("Sign in")) {
  auto* findings = new Card("Signing in");
  findings->body()->addWidget(paddedWhileShown(message_));
  findings->body()->addStretch();
  arrange(makeForm(), findings);
  footer()->addWidget(submit_);
  setWindowTitle("Connect to a server");
  setFocusProxy(address.isEmpty() ? address_ : token_);
  connect(submit_, &QPushButton::clicked, this, &SignInView::submit);
  connect(this, &WizardFrame::backWanted, this, [this] { signing_.cancel(); });
  message_->showMessage(Tone::Muted, "You need a token.",
                        "Whoever runs “tidemark serve” makes yours with “tidemark user add”. Your "
                        "role decides what you may see and do.");
  address_->setText(address);
  authority_->setText(qt(given.caFile));
  token_->setText(qt(given.token));
  if (!address.isEmpty()) submit();
}

QWidget* SignInView::makeForm() {
  auto* form = new QFormLayout;
  form->setContentsMargins(kPadding - 1, 4, kPadding - 1, kPadding);
  form->setSpacing(kGap);
  const auto add = [&](const QString& label, QLineEdit* line, const QString& example) {
    line->setAccessibleName(label);
    line->setPlaceholderText(example);
    auto* name = new Label(label);
    name->setFixedSize(104, 32);
    form->addRow(name, line);
    connect(line, &QLineEdit::returnPressed, submit_, &QPushButton::click);
  };
  add("Address", address_, "https://ops.example.com:7878");
  add("Token", token_, "None: the one in the keychain");
  add("CA certificate", authority_, "A PEM file; none: the system's");
  token_->setEchoMode(QLineEdit::Password);
  remember_->setChecked(true);
  form->addRow(QString(), remember_);
  auto* card = new Card("Server");
  card->body()->addLayout(form);
  card->body()->addStretch();
  return card;
}

void SignInView::submit() try {
  const ServerAddress address = ServerAddress::parse(address_->text().toStdString());
  if (authority_->text().isEmpty())
    authority_->setText(QSettings().value(authorityKey(address)).toString());
  // Only a token that was typed here is kept.
  if (!token_->text().isEmpty())
    return signIn(address, token_->text(), remember_->isChecked() && isVisible());
  readToken(qt(address.url), this, [this, address](const QString& token) {
    if (!token.isEmpty()) return signIn(address, token, false);
    message_->showMessage(Tone::Warning, "Enter your token.",
                          "The keychain has none for this server.");
    token_->setFocus();
  });
} catch (const UsageError& error) {
  message_->showError(qt(error.what()));
}

void SignInView::signIn(const ServerAddress& address, const QString& token, bool keepsToken) {
  message_->showMessage(Tone::Accent, "Signing in…");
  const QString authority = authority_->text().trimmed();
  signing_.run(
      [=] {
        auto link = std::make_shared<const ServerLink>(
            address, Credentials{token.toStdString(), authority.toStdString()});
        return SignedIn{link, link->statuses(), address.pipeline, keepsToken ? token : QString()};
      },
      [this, address, authority](const SignedIn& user) {
        QSettings().setValue(authorityKey(address), authority.isEmpty()
                                                        ? authority
                                                        : QFileInfo(authority).absoluteFilePath());
        Q_EMIT signedIn(user);
      },
      [this](const QString& why) {
        message_->showMessage(Tone::Bad, "You are not signed in.", why);
      });
}

}  // namespace tidemark::ui

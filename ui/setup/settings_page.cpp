#include "ui/setup/settings_page.h"

#include <functional>

#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/sink/sink.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {

namespace {

QString whyNotChanged(const Session& session) {
  return session.readOnlyBecause().isEmpty() ? session.whyNot(Role::Approver, "change settings")
                                             : session.readOnlyBecause();
}

// What an operator should know before these settings apply, a sentence each. Blocks.
QStringList warningsOn(const Client& client, const Decision& change, const Pipeline& wanted) {
  const Preview preview = client.preview(change);
  QStringList warnings{userText(preview.shortening)};
  if (preview.sideEffects.any()) warnings << qt(describeSideEffects(preview.sideEffects));
  const bool movesSink = std::ranges::any_of(
      change.settings, [](const std::string& setting) { return setting.starts_with("sink."); });
  if (const std::string stored = parseStoredPipeline(formatPipeline(wanted)).sink.databaseUrl;
      movesSink && stored != wanted.sink.databaseUrl) {
    warnings << qt(
        "A store never keeps a password, so the engine will read the database's URL from " +
        stored + " in its environment.");
  }
  try {
    if (movesSink && wanted.sink.isOn()) warnings << qt(testSink(wanted));
  } catch (const Error& error) {  // the engine may reach what this machine cannot
    warnings << "The sink could not be reached from here. " + userText(error.what());
  }
  warnings.removeAll(QString());
  return warnings;
}

}  // namespace

SettingsPage::SettingsPage(Session& session, Applying how)
    : ConsolePage(session),
      how_(how),
      save_(secondaryButton("Save pipeline file…")),
      discard_(secondaryButton("Discard changes")),
      apply_(primaryButton({})) {
  const bool replays = how == Applying::ByReplaying;
  card_->setNote(replays
                     ? "A change replays from the first record, and drops the decisions made here."
                     : "A change applies from now on, and is audited. Windows, keys and ids "
                       "are fixed for this store.");
  if (!whyNotChanged(session).isEmpty()) card_->setNote(whyNotChanged(session));
  why_->setAccessibleName("Why you change them");
  why_->setPlaceholderText("Why? For the audit log");
  why_->setFixedWidth(320);
  card_->body()->addWidget(paddedWhileShown(message_, kGap));
  card_->body()->addWidget(divider());
  card_->body()->addWidget(paddedRow({save_, nullptr, why_, discard_, apply_}));
  why_->setVisible(!replays);
  fillWith(this, card_);

  connect(save_, &QPushButton::clicked, this,
          [this] { Q_EMIT saveWanted(form_->draft().pipeline()); });
  connect(discard_, &QPushButton::clicked, this, [this] {
    message_->hide();
    startAfresh();
  });
  connect(apply_, &QPushButton::clicked, this, &SettingsPage::apply);
  connect(why_, &QLineEdit::returnPressed, apply_, &QPushButton::click);
  startAfresh();
}

void SettingsPage::reveal(const Destination& destination) {
  const auto* request = std::get_if<SettingsRequest>(&destination);
  if (request == nullptr) return;
  refresh();
  for (const std::string& edit : request->edits) {
    form_->assign(edit);
    form_->reveal(edit.substr(0, edit.find('=')));
  }
  why_->setFocus();
}

// Edits that are under way stay: they are sent as changes, so they undo nobody else's.
void SettingsPage::refresh() {
  const PipelineDraft& draft = form_->draft();
  if (draft.overrides().empty() &&
      formatPipeline(draft.base()) != formatPipeline(session().pipeline())) {
    startAfresh();
  }
}

void SettingsPage::startAfresh() {
  using Access = SettingsFormOptions::Access;
  const PipelineDraft now(session().pipeline());
  const auto access = [now, replays = how_ == Applying::ByReplaying,
                       isRemote = session().isRemote()](const std::string& key) {
    if (key.starts_with("sink.") && !key.starts_with("sink.kafka.") && !replays && !isRemote)
      return Access::Editable;
    if (key.starts_with("source.") || key.starts_with("sink.")) {
      const bool unused = key == "source.start" ? now.base().source.topic.empty()
                                                : now.valueOf(key).items.front().empty();
      return unused ? Access::Hidden : Access::Locked;
    }
    return !replays && now.definesResults(key) ? Access::Locked : Access::Editable;
  };
  SettingsForm* old = std::exchange(form_, new SettingsForm(now.base(), {.access = access}));
  card_->body()->insertWidget(0, form_, 1);
  old != nullptr ? form_->setCurrentIndex(old->currentIndex()) : form_->reveal("window.type");
  delete old;
  connect(form_, &SettingsForm::edited, this, [this] {
    message_->hide();
    showEdits();
  });
  showEdits();
}

void SettingsPage::showEdits() {
  warned_ = false;
  const std::int64_t edits = std::ssize(form_->draft().overrides());
  const std::string fault = form_->draft().fault();
  const std::string these = edits == 0 ? "changes" : countOf(edits, "change");
  apply_->setText(qt((how_ == Applying::ByReplaying ? "Replay with " : "Apply ") + these));
  apply_->setEnabled(edits > 0 && fault.empty() && whyNotChanged(session()).isEmpty());
  discard_->setEnabled(edits > 0);
  save_->setEnabled(fault.empty());
  if (!fault.empty()) message_->showError(qt(fault));
}

void SettingsPage::apply() {
  if (how_ == Applying::ByReplaying) {
    Q_EMIT replayWanted(form_->draft().overrides());
    return;
  }
  if (applying_.busy()) return;
  if (why_->text().trimmed().isEmpty()) {
    message_->showMessage(Tone::Warning, "Say why: the audit log keeps it with your name.");
    why_->setFocus();
    return;
  }
  const Decision decision{.action = Action::PipelineChange,
                          .settings = form_->draft().overrides(),
                          .why = why_->text().toStdString()};
  if (warned_) return send(decision);
  message_->showMessage(Tone::Accent, "Trying the change…");
  applying_.run(
      [client = session().client(), decision, wanted = form_->draft().pipeline()] {
        return warningsOn(*client, decision, wanted);
      },
      [this, decision](const QStringList& warnings) {
        if (warnings.empty()) return send(decision);
        warned_ = decision.settings == form_->draft().overrides();
        message_->showMessage(Tone::Warning, warnings.join(' '), "Nothing has changed yet.");
        if (warned_) apply_->setText("Apply anyway");
      },
      std::bind_front(&SettingsPage::showFailure, this));
}

void SettingsPage::send(const Decision& decision) {
  message_->showMessage(Tone::Accent, "Applying…");
  applying_.run(
      session().deciding(decision),
      [this](const AuditRecord& receipt) {
        why_->clear();
        startAfresh();
        const bool waits = receipt.action == Action::Request;
        message_->showMessage(
            waits ? Tone::Warning : Tone::Good, userText(receipt.note),
            waits
                ? "Nothing has changed yet. Another approver must answer it, on Approvals."
                : "It stays through restarts, until the pipeline file or --set gives a new value.");
        session().poll();
      },
      std::bind_front(&SettingsPage::showFailure, this));
}

void SettingsPage::showFailure(const QString& why) {
  if (why.startsWith(qt(kOutcomeUnknown))) return message_->showError(why);
  message_->showMessage(Tone::Bad, "Nothing was changed.", why);
}

}  // namespace tidemark::ui

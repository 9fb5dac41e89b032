#include "ui/pages/settings_page.h"

#include <functional>

#include "engine/model/pipeline_file.h"
#include "engine/model/text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/rows.h"

namespace tidemark::ui {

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
  if (!session.readOnlyBecause().isEmpty()) card_->setNote(session.readOnlyBecause());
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
  const auto access = [now, replays = how_ == Applying::ByReplaying](const std::string& key) {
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
  apply_->setEnabled(edits > 0 && fault.empty() && session().readOnlyBecause().isEmpty());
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
  applying_.run([client = session().client(), decision] { return client->preview(decision); },
                [this, decision](const Preview& preview) {
                  if (preview.shortening.empty()) return send(decision);
                  warned_ = decision.settings == form_->draft().overrides();
                  message_->showMessage(Tone::Warning, userText(preview.shortening),
                                        "Nothing has changed yet, and this cannot be undone.");
                  if (warned_) apply_->setText("Apply anyway");
                },
                std::bind_front(&SettingsPage::showFailure, this));
}

void SettingsPage::send(const Decision& decision) {
  message_->showMessage(Tone::Accent, "Applying…");
  applying_.run(
      [client = session().client(), decision] { return client->decide(decision); },
      [this](const AuditRecord& receipt) {
        why_->clear();
        startAfresh();
        message_->showMessage(
            Tone::Good, userText(receipt.note),
            "It stays through restarts, until the pipeline file or --set gives a new value.");
        session().poll();
      },
      std::bind_front(&SettingsPage::showFailure, this));
}

void SettingsPage::showFailure(const QString& why) {
  message_->showMessage(Tone::Bad, "Nothing was changed.", why);
}

}  // namespace tidemark::ui

#include "ui/setup/setup_view.h"

#include <span>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/config/secrets.h"
#include "engine/sink/sink.h"
#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/file_dialogs.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

constexpr std::size_t kMostProblemsShown = 3;

Cell sampledTime(std::optional<Time> time) {
  return time ? Cell{qt(describeTime(*time))} : absentCell();
}

Cell sampledKind(const PreviewRow& row) {
  if (row.kind == RecordKind::Invalid) return {"Invalid", Tone::Bad, Shape::Cross, Tone::Bad};
  if (row.kind == RecordKind::Heartbeat) return {"Heartbeat", Tone::Text, Shape::Ring, Tone::Muted};
  if (row.kind == RecordKind::Filtered) return {"Filtered", Tone::Muted, Shape::Ring, Tone::Muted};
  return {"Event", Tone::Text, Shape::Dot, Tone::Good};
}

std::vector<PagedTable<PreviewRow>::Field> sampleFields(bool ofTopic, const Pipeline& pipeline) {
  using Row = PreviewRow;
  std::vector<PagedTable<Row>::Field> fields{
      {{ofTopic ? "Offset" : "Line", 40, true},
       [](const Row& row) { return mutedCell(qt(describeCount(row.line))); }},
      {{"Read as", 72}, sampledKind},
      {{"Id"},
       [](const Row& row) {
         return row.eventId.empty() ? absentCell()
                                    : Cell{.text = userText(row.eventId), .mono = true};
       }},
      {{"Event time (UTC)", 128}, [](const Row& row) { return sampledTime(row.eventTime); }},
      {{"Arrival time (UTC)", 128}, [](const Row& row) { return sampledTime(row.arrival); }},
      {{"Key"},
       [](const Row& row) { return row.key.empty() ? absentCell() : Cell{keyText(row.key)}; }},
      {{"Amount", 64, true}, [units = Units(pipeline)](const Row& row) {
         return amountCell(row.amount, units, row.key);
       }}};
  std::size_t at = 0;
  for (const auto& [name, text] : pipeline.computed) {
    fields.push_back({{"= " + userText(name), 48, true}, [at = at++](const Row& row) {
                        return row.computed.at(at) ? mutedCell(userText(*row.computed[at]).left(32))
                                                   : absentCell();
                      }});
  }
  return fields;
}

std::vector<FieldChoice> choicesOf(const std::vector<FoundField>& fields) {
  std::vector<FieldChoice> choices;
  choices.reserve(fields.size());
  for (const FoundField& field : fields) choices.push_back({qt(field.name), qt(field.example)});
  return choices;
}

std::string describeFates(const SamplePreview& preview) {
  if (preview.records == 0) return "";
  const std::string all = describeCount(preview.records);
  const std::string invalid = preview.invalid == 0
                                  ? "no invalid record in " + all
                                  : fmt::format("{} of {} would be quarantined as invalid",
                                                describeCount(preview.invalid), all);
  return preview.filtered == 0
             ? invalid
             : fmt::format("{}; {} filtered out", invalid, describeCount(preview.filtered));
}

QString describeSample(const Setup& setup) {
  const Sample& sample = setup.sample;
  const char* which = setup.isTopic() ? "the latest " : sample.isWhole() ? "" : "the first ";
  return qt(sample.form() + "; " + which + countOf(sample.size(), "record"));
}

QString setupTitle(const Setup& setup) {
  const SourceSettings& source = setup.guess.pipeline.source;
  return userText(setup.isTopic() ? source.topic
                                  : std::filesystem::path(source.file).filename().string());
}

}  // namespace

SetupView::SetupView(Setup setup, OpenRequest request)
    : WizardFrame(setupTitle(setup), describeSample(setup)),
      setup_(std::move(setup)),
      request_(std::move(request)),

      save_(secondaryButton("Save pipeline file…")) {
  QWidget* form = makeForm();
  arrange(form, makeSample());
  addButtons();
  setWindowTitle("Set up " + setupTitle(setup_));
  typingSink_.setSingleShot(true);
  connect(&typingSink_, &QTimer::timeout, this, &SetupView::testSinkNow);
  connect(form_, &SettingsForm::edited, this, &SetupView::readAgain);
  arrangeColumns(setup_.guess.pipeline);
  readAgain();
}

QWidget* SetupView::makeForm() {
  using Access = SettingsFormOptions::Access;
  SettingsFormOptions options{.narrow = true, .reasons = setup_.guess.reasons};
  options.fields = choicesOf(setup_.sample.fields());
  options.access = [topic = setup_.isTopic()](const std::string& key) {
    if (key == "source.order") return topic ? Access::Hidden : Access::Editable;
    if (key == "source.start" || key == "source.records")
      return topic ? Access::Editable : Access::Hidden;
    return key.starts_with("source.") ? Access::Hidden : Access::Editable;
  };
  form_ = new SettingsForm(setup_.guess.pipeline, std::move(options));
  auto* card = new Card("Pipeline", setup_.isTopic() ? "its fields are guessed from the records"
                                                     : "guessed from the records");
  card->body()->addWidget(form_);
  return card;
}

// There is one for each computed field.
void SetupView::arrangeColumns(const Pipeline& pipeline) {
  std::pair wanted{std::vector<std::string>(), Units(pipeline).field()};
  for (const auto& [name, text] : pipeline.computed) wanted.first.push_back(name);
  if (std::exchange(columnsFor_, wanted) == wanted) return;
  delete table_;
  delete rows_;
  rows_ = new PagedTable<PreviewRow>(
      sampleFields(setup_.isTopic(), pipeline),
      [](const PreviewRow& row) { return fmt::format("{} {}", row.line, row.payload); }, this);
  table_ = new FittedTable(rows_, "Sample records");
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setEmptyText("There are no records yet", "Name the fields that they will have.");
  table_->setOptionalColumns({4, 0});
  tablePlace_->addWidget(table_);
  connect(table_, &TableView::selectionUpdated, this, &SetupView::showPayload);
}

QWidget* SetupView::makeSample() {
  auto* table = new QWidget;
  table->setLayout(tablePlace_);
  tablePlace_->setContentsMargins({});
  payload_->setAccessibleName("The selected record, as received");
  payload_->setReadOnly(true);
  payload_->setTabChangesFocus(true);
  payload_->setFont(monoFont());
  payload_->setFixedHeight(64);
  QWidget* received = paddedRow({payload_}, 0, 4);
  received->layout()->setContentsMargins(kGap - 1, 0, kGap, 4);
  sample_->body()->addWidget(
      stackOf({divider(), table, divider(),
               paddedRow({new Label("As received", Tone::Muted)}, kGap, 0), received},
              table));
  auto* side = new QWidget;
  side->setLayout(findings_);
  findings_->setContentsMargins({});
  findings_->setSpacing(kGap);
  findings_->addWidget(makePolicy());
  findings_->addWidget(sample_, 1);
  return side;
}

// A store keeps its windows for good, so they are not left to a tab that nobody may open.
QWidget* SetupView::makePolicy() {
  QPushButton* change = secondaryButton("Change");
  QPushButton* accept = secondaryButton("Allow that");
  for (QPushButton* button : {change, accept}) button->setProperty("compact", true);
  policy_->buttons()->addWidget(change);
  advice_->buttons()->addWidget(accept);
  connect(change, &QPushButton::clicked, this, [this] { form_->reveal("window.size"); });
  connect(accept, &QPushButton::clicked, this, [this] {
    for (const std::string& assignment : setup_.guess.advisedSettings) form_->assign(assignment);
    advice_->hide();
  });
  if (!setup_.guess.advice.empty()) advice_->showMessage(Tone::Accent, qt(setup_.guess.advice));
  return stackOf({sink_, policy_, advice_}, nullptr, kGap);
}

void SetupView::showPolicy(const Pipeline& pipeline) {
  policy_->showMessage(
      Tone::Muted,
      qt(fmt::format("Windows: {}. A store keeps them for good.",
                     describeWindows(pipeline.window))),
      qt(fmt::format("Late events correct a window for {}. After {}, a change needs an approval.",
                     describeDuration(pipeline.lateness.allowed),
                     describeDuration(pipeline.lateness.cutoff))));
}

void SetupView::followSink(const Pipeline& pipeline) {
  const SinkSettings& sink = pipeline.sink;
  const std::string place = sink.isOn()
                                ? fmt::format("{} {} {} {} {}", sink.cluster.brokers, sink.topic,
                                              sink.deadLetterTopic, sink.databaseUrl, sink.table)
                                : "";
  if (std::exchange(sinkTested_, place) == place) return;
  testingSink_.cancel();
  typingSink_.stop();
  sinkWorks_ = !sink.isOn();
  if (sinkWorks_) return sink_->hide();
  sink_->showMessage(Tone::Accent, "Testing the sink…");
  typingSink_.start(2 * kPauseAfterTyping);
}

void SetupView::testSinkNow() {
  if (!form_->draft().fault().empty()) return sinkTested_.clear();
  testingSink_.run([pipeline = form_->draft().pipeline()] { return testSink(pipeline); },
                   [this](const std::string& warning) {
                     warning.empty() ? sink_->showMessage(
                                           Tone::Good, "The sink answers, and can be written to.")
                                     : sink_->showMessage(Tone::Warning, qt(warning));
                     sinkWorks_ = true;
                     enableStarting();
                   },
                   [this](const QString& why) {
                     sink_->showMessage(Tone::Bad, "The sink cannot be reached.", why);
                   });
}

void SetupView::enableStarting() {
  trial_->setEnabled(readable_);
  keep_->setEnabled(readable_ && sinkWorks_);
}

void SetupView::addButtons() {
  footer()->addWidget(save_);
  connect(save_, &QPushButton::clicked, this, [this] {
    Guess edited{form_->draft().pipeline(), setup_.guess.reasons};
    std::erase_if(edited.reasons,
                  [this](const auto& reason) { return form_->draft().isEdited(reason.first); });
    Q_EMIT saveWanted(edited);
  });
  keep_ = secondaryButton(setup_.isTopic() ? "Run into a store…" : "Replay into a store…");
  trial_ = primaryButton(setup_.isTopic() ? "Try it live" : "Replay the recording");
  keep_->setToolTip("Keeps the results and your decisions, and publishes them if there is a sink");
  trial_->setToolTip("In a scratch store. Nothing is written to Kafka");
  connect(keep_, &QPushButton::clicked, this, &SetupView::askForStore);
  connect(trial_, &QPushButton::clicked, this, [this] { start({}); });
  for (QPushButton* button : {keep_, trial_}) footer()->addWidget(button);
}

void SetupView::readAgain() {
  const std::string fault = form_->draft().fault();
  save_->setEnabled(fault.empty());
  readable_ = false;
  enableStarting();
  reading_.cancel();
  if (!fault.empty()) {
    sample_->setNote("under the last settings that were valid");
    return showProblems({{.text = fault, .stopsRun = true}});
  }
  showPolicy(form_->draft().pipeline());
  followSink(form_->draft().pipeline());
  reading_.run([sample = setup_.sample,
                pipeline = form_->draft().pipeline()] { return sample.preview(pipeline); },
               [this, pipeline = form_->draft().pipeline()](const SamplePreview& preview) {
                 showPreview(preview, pipeline);
               },
               [this](const QString& why) {
                 showProblems({{.text = why.toStdString(), .stopsRun = true}});
               });
}

void SetupView::showPreview(const SamplePreview& preview, const Pipeline& pipeline) {
  arrangeColumns(pipeline);
  form_->setFields(choicesOf(preview.fields));
  shown_ = preview.rows;
  rows_->setRows(preview.rows);
  sample_->setNote(qt(describeFates(preview)));
  showProblems(preview.problems);
  showPayload();
  readable_ = std::ranges::none_of(preview.problems, &Problem::stopsRun);
  enableStarting();
}

void SetupView::showProblems(const std::vector<Problem>& problems) {
  if (problems_ != nullptr) {
    problems_->hide();
    problems_->deleteLater();  // one of its buttons may have led here
  }
  problems_ = stackOf({}, nullptr, kGap);
  findings_->insertWidget(0, problems_);
  for (const Problem& problem :
       std::span(problems).first(std::min(problems.size(), kMostProblemsShown))) {
    auto* banner = new Banner;
    problems_->layout()->addWidget(banner);
    banner->showMessage(problem.stopsRun ? Tone::Bad : Tone::Warning, qt(problem.text));
    for (const Problem::Remedy& remedy :
         std::span(problem.remedies).first(std::min<std::size_t>(problem.remedies.size(), 2))) {
      QPushButton* button = secondaryButton(qt(remedy.label).replace('&', "&&"));
      button->setProperty("compact", true);
      banner->buttons()->addWidget(button);
      connect(button, &QPushButton::clicked, this,
              [this, remedy] { applyRemedy(remedy.assignment); });
    }
  }
  problems_->setHidden(problems.empty());
}

void SetupView::applyRemedy(const std::string& assignment) {
  if (assignment.starts_with("source.records") &&
      !setup_.isTopic()) {  // other records need another sample
    OpenRequest again = request_;
    again.overrides = {assignment};
    again.setUp = true;
    Q_EMIT openWanted(again);
    return;
  }
  form_->reveal(assignment.substr(0, assignment.find('=')));
  form_->assign(assignment);
}

void SetupView::showPayload() {
  const auto at = static_cast<std::size_t>(std::max(table_->currentIndex().row(), 0));
  if (at >= shown_.size()) return payload_->clear();
  const PreviewRow& row = shown_[at];
  payload_->setPlainText(
      qt((row.fault.empty() ? "" : printable(row.fault) + '\n') + printable(row.payload)));
}

void SetupView::start(const std::filesystem::path& store) {
  Pipeline pipeline = form_->draft().pipeline();
  OpenRequest request{
      .file = std::exchange(pipeline.source.file, {}), .store = store, .speed = request_.speed};
  request.overrides = overridesFor(pipeline);
  // A name is always given, so that even the default pipeline counts as one that was chosen.
  request.overrides.push_back("name=" + SettingValue{{pipeline.name}}.toToml());
  // Those have a variable in place of each secret, and the run needs what was typed.
  SettingValues typed = readOverrides(form_->draft().overrides());
  typed.merge(readOverrides(request_.overrides));
  for (const auto& [key, value] : typed) {
    if (holdsSecret(key, value.toToml())) request.overrides.push_back(key + '=' + value.toToml());
  }
  request.overrides.insert(request.overrides.end(), setup_.connection.begin(),
                           setup_.connection.end());
  Q_EMIT openWanted(request);
}

void SetupView::askForStore() {
  // A store is continued, never replaced.
  askForFileToSave(
      this, "A new store, or one to continue", "Stores (*.db)",
      userText(form_->draft().pipeline().name), "db",
      [this](const QString& path) { start(path.toStdString()); },
      QFileDialog::DontConfirmOverwrite);
}

}  // namespace tidemark::ui

#include "ui/setup/connect_view.h"

#include <QSettings>

#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/config/secrets.h"
#include "engine/config/setting_value.h"
#include "ui/kit/card.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"
#include "ui/setup/pipeline_draft.h"

namespace tidemark::ui {
namespace {

std::vector<PagedTable<TopicSummary>::Field> topicFields() {
  using Row = TopicSummary;
  return {{{"Topic"}, [](const Row& row) { return Cell{userText(row.name)}; }},
          {{"Partitions", 80, true},
           [](const Row& row) { return Cell{qt(describeCount(row.partitions))}; }},
          {{"Records", 112, true},
           [](const Row& row) { return Cell{qt(describeCount(row.records))}; }}};
}

}  // namespace

ConnectView::ConnectView()
    : WizardFrame("Connect to Kafka",
                  "Previewing is read-only. It does not affect other consumers."),
      test_(secondaryButton("Test the connection")),
      filter_(searchBox("Find a topic")),
      rows_(new PagedTable<TopicSummary>(
          topicFields(), [](const TopicSummary& topic) { return topic.name; }, this)),
      table_(new FittedTable(rows_, "Topics")),
      preview_(primaryButton({})) {
  QWidget* form = makeForm();
  arrange(form, makeTopics());
  footer()->addWidget(preview_);
  setFocusProxy(brokers_);
  setWindowTitle("Connect to Kafka");
  connect(test_, &QPushButton::clicked, this, &ConnectView::test);
  connect(preview_, &QPushButton::clicked, this, &ConnectView::preview);
  connect(table_, &QTableView::activated, preview_, &QPushButton::click);
  connect(filter_, &QLineEdit::textChanged, this, &ConnectView::showTopics);
  connect(this, &WizardFrame::backWanted, this, &ConnectView::forgetTopics);
  const auto followSelection = [this] {
    const TopicSummary* topic = chosenTopic();
    preview_->setEnabled(topic != nullptr);
    preview_->setText(topic != nullptr ? "Preview " + userText(topic->name) : "Preview a topic");
  };
  connect(table_, &TableView::selectionUpdated, this, followSelection);
  forgetTopics();
  followSelection();
}

QWidget* ConnectView::makeForm() {
  form_->setContentsMargins(kPadding - 1, 4, kPadding - 1, kPadding);
  form_->setSpacing(kGap);
  form_->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  brokers_ = addLine("Brokers", "brokers", "host:9092, with commas between several");
  security_ = addBox("Security", "security",
                     {{"None", "PLAINTEXT"},
                      {"TLS", "SSL"},
                      {"SASL over TLS", "SASL_SSL"},
                      {"SASL, unencrypted", "SASL_PLAINTEXT"}});
  mechanism_ = addBox("Mechanism", "mechanism",
                      {{"PLAIN", "PLAIN"},
                       {"SCRAM-SHA-256", "SCRAM-SHA-256"},
                       {"SCRAM-SHA-512", "SCRAM-SHA-512"},
                       {"OAuth, with client credentials", "OAUTHBEARER"}});
  tokenUrl_ = addLine("Token endpoint", "token_url", "https://login.example.com/oauth2/token");
  user_ = addLine("User", "user", {});
  password_ = addLine("Password", {}, "Never saved; ${NAME} reads the environment");
  password_->setEchoMode(QLineEdit::Password);
  certificate_ = addLine("CA certificate", "certificate", "A PEM file; none: the system's");
  others_ = addLine("Other properties", {}, "librdkafka's, as name=value; name=value");
  form_->addRow(QString(), test_);
  registry_ = {addLine("Schema registry", "registry", "https://registry.example.com"),
               addLine("Registry user", "registry_user", "If it needs one"),
               addLine("Its password", {}, "Or a token, with no user. Never saved"),
               addLine("Its CA", "registry_certificate", "A PEM file; none: the system's")};
  registry_[2]->setEchoMode(QLineEdit::Password);
  // They have no bearing on the list of topics.
  for (QLineEdit* line : registry_) {
    disconnect(line, nullptr, this, nullptr);
    disconnect(line, nullptr, test_, nullptr);
    connect(line, &QLineEdit::returnPressed, preview_, &QPushButton::click);
  }
  auto* card = new Card("Cluster");
  card->body()->addLayout(form_);
  card->body()->addStretch();
  return card;
}

// With a `key`, its text is remembered.
QLineEdit* ConnectView::addLine(const QString& label, const QString& key, const QString& example) {
  auto* line = new QLineEdit(key.isEmpty() ? "" : QSettings().value("kafka/" + key).toString());
  line->setObjectName(key);
  line->setAccessibleName(label);
  line->setPlaceholderText(example);
  auto* name = new Label(label);
  name->setFixedSize(104, 32);
  form_->addRow(name, line);
  connect(line, &QLineEdit::textEdited, this, &ConnectView::forgetTopics);
  connect(line, &QLineEdit::returnPressed, test_, &QPushButton::click);
  return line;
}

QComboBox* ConnectView::addBox(const QString& label, const QString& key,
                               const std::vector<std::pair<QString, QString>>& choices) {
  QComboBox* box = comboBox(label);
  box->setObjectName(key);
  for (const auto& [name, value] : choices) box->addItem(name, value);
  box->setCurrentIndex(std::max(box->findData(QSettings().value("kafka/" + key).toString()), 0));
  auto* name = new Label(label);
  name->setFixedSize(104, 32);
  form_->addRow(name, box);
  connect(box, &QComboBox::activated, this, &ConnectView::forgetTopics);
  return box;
}

QWidget* ConnectView::makeTopics() {
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  filter_->setFixedWidth(240);
  auto* card = new Card("Topics");
  card->header()->addWidget(filter_);
  card->header()->setContentsMargins(kPadding - 1, kGap, kGap, kGap);
  card->body()->addWidget(stackOf({divider(), table_}, table_));
  return stackOf({outcome_, card}, card, kGap);
}

std::vector<std::string> ConnectView::connection() const {
  std::vector<std::string> settings;
  const auto set = [&](const QString& key, const QString& value) {
    if (value.isEmpty()) return;
    settings.push_back("source." + key.toStdString() + '=' +
                       SettingValue{{value.toStdString()}}.toToml());
  };
  const QString protocol = security_->currentData().toString();
  set("brokers", brokers_->text().remove(' '));
  if (protocol != "PLAINTEXT") set("kafka.security.protocol", protocol);
  if (protocol.endsWith("SSL")) set("kafka.ssl.ca.location", certificate_->text().trimmed());
  if (protocol.startsWith("SASL")) {
    set("kafka.sasl.mechanism", mechanism_->currentData().toString());
    const bool isOauth = mechanism_->currentData() == "OAUTHBEARER";
    set(isOauth ? "kafka.sasl.oauthbearer.client.id" : "kafka.sasl.username",
        user_->text().trimmed());
    set(isOauth ? "kafka.sasl.oauthbearer.client.secret" : "kafka.sasl.password",
        password_->text());
    if (isOauth) set("kafka.sasl.oauthbearer.token.endpoint.url", tokenUrl_->text().trimmed());
  }
  if (const auto [url, user, password, certificate] = registry_; needsRegistry_) {
    set("registry.url", url->text().trimmed());
    set("registry.username", user->text().trimmed());
    set(user->text().trimmed().isEmpty() ? "registry.token" : "registry.password",
        password->text());
    set("registry.ca_file", certificate->text().trimmed());
  }
  for (const QString& property : others_->text().split(';')) {
    set("kafka." + property.section('=', 0, 0).trimmed(), property.section('=', 1).trimmed());
  }
  return settings;
}

void ConnectView::showRows() {
  const QString protocol = security_->currentData().toString();
  for (QWidget* part : std::initializer_list<QWidget*>{mechanism_, user_, password_}) {
    form_->setRowVisible(part, protocol.startsWith("SASL"));
  }
  const bool isOauth = protocol.startsWith("SASL") && mechanism_->currentData() == "OAUTHBEARER";
  form_->setRowVisible(tokenUrl_, isOauth);
  user_->setPlaceholderText(isOauth ? "The client's id; its secret is the password" : "");
  form_->setRowVisible(certificate_, protocol.endsWith("SSL"));
  for (QLineEdit* line : registry_) form_->setRowVisible(line, needsRegistry_);
}

// Topics that are listed are always those of the cluster in the form.
void ConnectView::forgetTopics() {
  needsRegistry_ = false;
  showRows();
  test_->setEnabled(!brokers_->text().trimmed().isEmpty());
  asking_.cancel();
  outcome_->hide();
  topics_.clear();
  table_->setEmptyText("Not connected", "Test the connection to list the cluster's topics.");
  showTopics();
}

void ConnectView::test() {
  forgetTopics();
  QSettings settings;
  for (const QLineEdit* line : {brokers_, user_, certificate_, tokenUrl_}) {
    settings.setValue("kafka/" + line->objectName(), line->text());
  }
  for (const QComboBox* box : {security_, mechanism_}) {
    settings.setValue("kafka/" + box->objectName(), box->currentData());
  }
  const QString brokers = brokers_->text().trimmed();
  outcome_->showMessage(Tone::Accent, "Connecting to " + brokers + "…");
  asking_.run(
      [how = connection()] { return listTopics(withOverrides({}, how).source.cluster); },
      [this, brokers](std::vector<TopicSummary> topics) {
        topics_ = std::move(topics);
        outcome_->showMessage(Tone::Good,
                              "Connected to " + brokers +
                                  qt(", which has " + countOf(std::ssize(topics_), "topic") + '.'));
        table_->setEmptyText(topics_.empty() ? "This cluster has no topics"
                                             : "No topic has that name");
        showTopics();
        table_->setFocus();
      },
      [this](const QString& why) {
        outcome_->showMessage(Tone::Bad, "Not connected.", qt(withoutOrigin(why.toStdString())));
      });
}

void ConnectView::showTopics() {
  std::vector<TopicSummary> shown = topics_;
  std::erase_if(shown, [wanted = filter_->text().trimmed()](const TopicSummary& topic) {
    return !qt(topic.name).contains(wanted, Qt::CaseInsensitive);
  });
  rows_->setRows(std::move(shown));
}

const TopicSummary* ConnectView::chosenTopic() const {
  const std::vector<Page> selected = table_->selectedRanges();
  return selected.empty() ? nullptr : rows_->rowAt(static_cast<int>(selected.front().offset));
}

void ConnectView::preview() {
  const TopicSummary* topic = chosenTopic();
  if (topic == nullptr || topics_.empty()) return;
  const QString name = userText(topic->name);
  outcome_->showMessage(Tone::Accent, "Reading the latest records of " + name + "…");
  for (const QLineEdit* line : registry_) {
    if (needsRegistry_ && !line->objectName().isEmpty() &&
        !holdsSecret("url", line->text().toStdString()))
      QSettings().setValue("kafka/" + line->objectName(), line->text());
  }
  const auto sample = [how = connection(), chosen = topic->name]() -> std::optional<Setup> {
    try {
      return Setup::ofTopic(how, chosen);
    } catch (const RegistryNeeded&) {
      return std::nullopt;
    }
  };
  asking_.run(
      sample,
      [this, name](const std::optional<Setup>& setup) {
        if (!setup) return askForRegistry(name);
        outcome_->hide();
        Q_EMIT sampled(*setup);
      },
      [this, name](const QString& why) {
        outcome_->showMessage(Tone::Bad, "Cannot preview " + name + '.', why);
      });
}

void ConnectView::askForRegistry(const QString& topic) {
  needsRegistry_ = true;
  showRows();
  outcome_->showMessage(Tone::Warning,
                        topic + " is Avro or Protobuf, with its schemas in a registry.",
                        "Give the registry's URL and preview again, which tests it.");
  registry_[0]->setFocus();
}

}  // namespace tidemark::ui

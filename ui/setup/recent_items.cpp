#include "ui/setup/recent_items.h"

#include <QDir>
#include <QSettings>
#include <algorithm>

#include "engine/config/secrets.h"
#include "ui/core/cell.h"

namespace tidemark::ui {
namespace {

constexpr std::size_t kMostRecentItems = 6;

std::filesystem::path wholePath(const std::filesystem::path& path) {
  std::error_code unknown;
  return path.empty() ? path : absolute(path, unknown).lexically_normal();
}

QString folderOf(const std::filesystem::path& file) {
  QString folder = userText(file.parent_path().string());
  const QString home = QDir::homePath();
  return (folder + '/').startsWith(home + '/') ? folder.replace(0, home.size(), '~') : folder;
}

// A secret may stay only as the name of a variable.
bool assignsSecret(const std::string& assignment) {
  const std::string key = assignment.substr(0, assignment.find('='));
  const QString value = qt(assignment.substr(key.size())).remove(0, 1).remove('"');
  const bool variable = value.startsWith("${") && value.indexOf('}') == value.size() - 1;
  return holdsSecret(key, value.toStdString()) && !variable;
}

void storeRecent(const std::vector<RecentItem>& items) {
  QSettings settings;
  settings.remove("recent");
  settings.beginWriteArray("recent");
  for (int index = 0; const RecentItem& item : items) {
    QStringList overrides;
    for (const std::string& assignment : item.request.overrides) overrides += qt(assignment);
    settings.setArrayIndex(index++);
    settings.setValue("kind", static_cast<int>(item.kind));
    settings.setValue("place", item.place);
    settings.setValue("file", qt(item.request.file.string()));
    settings.setValue("config", qt(item.request.config.string()));
    settings.setValue("server", qt(item.request.server));
    settings.setValue("overrides", overrides);
  }
  settings.endArray();
}

void putFirst(RecentItem item) {
  std::vector<RecentItem> items = recentItems();
  std::erase_if(items, [&](const RecentItem& other) {
    return other.place == item.place && other.request.name() == item.request.name();
  });
  items.insert(items.begin(), std::move(item));
  items.resize(std::min(items.size(), kMostRecentItems));
  storeRecent(items);
}

}  // namespace

std::vector<RecentItem> recentItems() {
  QSettings settings;
  std::vector<RecentItem> items(
      std::clamp<int>(settings.beginReadArray("recent"), 0, kMostRecentItems));
  for (int index = 0; RecentItem & item : items) {
    settings.setArrayIndex(index++);
    item.kind = static_cast<RecentItem::Kind>(std::clamp(settings.value("kind").toInt(), 0, 4));
    item.place = settings.value("place").toString();
    item.request.file = settings.value("file").toString().toStdString();
    item.request.config = settings.value("config").toString().toStdString();
    item.request.server = settings.value("server").toString().toStdString();
    for (const QString& assignment : settings.value("overrides").toStringList()) {
      item.request.overrides.push_back(assignment.toStdString());
    }
  }
  return items;
}

void rememberOpened(const OpenRequest& request, const OpenStore& store, bool attached) {
  if (request.link) return;
  using Kind = RecentItem::Kind;
  RecentItem item{.request = {.file = wholePath(request.file),
                              .config = wholePath(request.config),
                              .overrides = request.overrides}};
  if (attached || !request.store.empty()) {
    item = {.kind = Kind::Store, .request = {.file = wholePath(store.info.file.value())}};
  } else if (request.recording().empty()) {
    if (request.file.empty()) std::swap(item.request.file, item.request.config);
    item.kind = item.request.file.empty() ? Kind::Topic : Kind::Pipeline;
  }
  std::error_code unknown;
  const bool pipe = item.kind == Kind::Recording && !is_regular_file(request.file, unknown);
  if (request.demo || pipe || std::ranges::any_of(item.request.overrides, assignsSecret)) return;
  item.place = item.kind == Kind::Topic ? userText(store.status.pipeline.source.cluster.brokers)
                                        : folderOf(item.request.file);
  putFirst(std::move(item));
}

void rememberServer(const std::string& url, const User& user) {
  putFirst({RecentItem::Kind::Server, userText(user.name), {.server = url}});
}

void forgetRecentItems() {
  storeRecent({});
}

}  // namespace tidemark::ui

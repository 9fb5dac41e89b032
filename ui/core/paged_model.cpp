#include "ui/core/paged_model.h"

#include <QTimer>
#include <algorithm>
#include <limits>
#include <unordered_map>

namespace tidemark::ui {
namespace {

constexpr std::size_t kPagesInView = 3;

void moveToFront(std::vector<int>& pages, int page, std::size_t keep) {
  if (!pages.empty() && pages.front() == page) return;
  std::erase(pages, page);
  pages.insert(pages.begin(), page);
  if (pages.size() > keep) pages.pop_back();
}

const std::any* findRow(const std::map<int, std::vector<std::any>>& pages, int row) {
  const auto page = pages.find(row / PagedModel::kPageRows);
  const auto within = static_cast<std::size_t>(row % PagedModel::kPageRows);
  return page != pages.end() && within < page->second.size() ? &page->second[within] : nullptr;
}

int alignmentOf(const Column& column) {
  return static_cast<int>(Qt::AlignVCenter | (column.numeric ? Qt::AlignRight : Qt::AlignLeft));
}

}  // namespace

PagedModel::PagedModel(std::vector<Column> columns, QObject* parent)
    : QAbstractTableModel(parent), columns_(std::move(columns)) {}

void PagedModel::restart(AnySource source) {
  reading_.cancel();
  beginResetModel();
  count_ = 0;
  pages_.clear();
  recent_.clear();
  missing_.clear();
  state_ = State::Loading;
  endResetModel();
  replace(std::move(source));
  Q_EMIT updated();
}

void PagedModel::replace(AnySource source) {
  source_ = std::move(source);
  refresh();
}

void PagedModel::setColumnTitle(int index, const QString& title) {
  if (std::exchange(columns_[index].title, title) != title)
    Q_EMIT headerDataChanged(Qt::Horizontal, index, index);
}

void PagedModel::refresh() {
  stale_ = true;
  readNext();
}

void PagedModel::sort(int column, Qt::SortOrder order) {
  if (column < 0 || column >= columnCount() || !columns_[column].sortKey) return;
  const Sort wanted{*columns_[column].sortKey, order == Qt::DescendingOrder};
  if (std::exchange(sort_, wanted) != wanted) restart(source_);
}

// One reading at a time, so that an older answer never lands on a newer one.
void PagedModel::readNext() {
  if (reading_.busy() || !source_.read || (!stale_ && missing_.empty())) return;
  const bool recount = std::exchange(stale_, false);
  reading_.run(
      [source = source_, sort = sort_, recount, wanted = recount ? pagesToRefresh() : missing_] {
        Reading reading;
        if (recount) reading.count = source.count();
        for (const int page : wanted) {
          reading.pages[page] = source.read(sort, {std::int64_t{page} * kPageRows, kPageRows});
        }
        return reading;
      },
      [this](Reading reading) {
        std::erase_if(missing_, [&](int page) { return reading.pages.contains(page); });
        state_ = State::Ready;
        if (reading.count) {
          const auto count =
              std::min<std::int64_t>(*reading.count, std::numeric_limits<int>::max());
          replacePages(static_cast<int>(count), std::move(reading.pages));
        } else {
          addPages(std::move(reading.pages));
        }
        readNext();
        Q_EMIT updated();
      },
      [this](const QString& message) { fail(message); });
}

// Those in view, and those that hold the selection.
std::vector<int> PagedModel::pagesToRefresh() const {
  std::vector<int> pages = recent_;
  pages.resize(std::clamp<std::size_t>(pages.size(), 1, kPagesInView));
  for (const QModelIndex& index : persistentIndexList()) {
    const int page = index.row() / kPageRows;
    if (pages_.contains(page) && std::ranges::count(pages, page) == 0) pages.push_back(page);
  }
  return pages;
}

void PagedModel::addPages(Pages pages) {
  pages_.merge(pages);
  for (auto page = pages_.begin(); page != pages_.end() && pages_.size() > kCachedPages;) {
    page = std::ranges::count(recent_, page->first) == 0 ? pages_.erase(page) : std::next(page);
  }
  if (count_ > 0) Q_EMIT dataChanged(index(0, 0), index(count_ - 1, columnCount() - 1));
}

void PagedModel::replacePages(int count, Pages pages) {
  if (count > count_) {
    beginInsertRows({}, count_, count - 1);
    count_ = count;
    endInsertRows();
  }
  followRows(std::move(pages));
  if (count < count_) {
    beginRemoveRows({}, count, count_ - 1);
    count_ = count;
    endRemoveRows();
  }
  std::erase_if(missing_, [&](int page) { return pages_.contains(page); });
  addPages({});
}

// Takes the new pages, and moves the selection to where its rows now are.
void PagedModel::followRows(Pages pages) {
  std::unordered_map<std::string, int> places;
  for (const auto& [page, rows] : pages) {
    int place = page * kPageRows;
    for (const std::any& row : rows) places.emplace(identityOf(row), place++);
  }
  const auto follow = [&](const QModelIndex& old) {
    const std::any* row = findRow(pages_, old.row());
    if (row == nullptr) return old;
    const auto place = places.find(identityOf(*row));
    return place == places.end() ? QModelIndex() : index(place->second, old.column());
  };
  const auto stays = [&](const QModelIndex& old) { return follow(old) == old; };
  if (std::ranges::all_of(persistentIndexList(), stays)) {
    pages_ = std::move(pages);
    return;
  }
  Q_EMIT layoutAboutToBeChanged({}, VerticalSortHint);
  const QModelIndexList from = persistentIndexList();
  QModelIndexList to;
  for (const QModelIndex& old : from) to.append(follow(old));
  pages_ = std::move(pages);
  changePersistentIndexList(from, to);
  Q_EMIT layoutChanged({}, VerticalSortHint);
}

void PagedModel::fail(const QString& message) {
  beginResetModel();
  count_ = 0;
  pages_.clear();
  missing_.clear();
  state_ = State::Failed;
  error_ = message;
  endResetModel();
  readNext();
  Q_EMIT updated();
}

const std::any* PagedModel::anyRowAt(int row) const {
  if (row < 0 || row >= count_) return nullptr;
  const int page = row / kPageRows;
  moveToFront(recent_, page, kCachedPages);
  if (!pages_.contains(page)) {
    // Pages that were only scrolled past are forgotten before they are read.
    if (missing_.empty())
      QTimer::singleShot(0, const_cast<PagedModel*>(this), &PagedModel::readNext);
    moveToFront(missing_, page, kPagesInView);
  }
  return findRow(pages_, row);
}

void PagedModel::readRanges(std::vector<Page> ranges, std::function<void(const Rows&)> done) {
  ranges_.run(
      [source = source_, sort = sort_, ranges = std::move(ranges)] {
        Rows rows;
        for (const Page& range : ranges) {
          std::ranges::move(source.read(sort, range), std::back_inserter(rows));
        }
        return rows;
      },
      std::move(done), [this](const QString& message) { fail(message); });
}

void PagedModel::readText(std::vector<Page> ranges, std::function<void(const QString&)> done) {
  readRanges(std::move(ranges), [this, done = std::move(done)](const Rows& rows) {
    QString text;
    for (const std::any& row : rows) {
      for (int column = 0; column < columnCount(); ++column) {
        text += cellAt(row, column).text + (column + 1 < columnCount() ? '\t' : '\n');
      }
    }
    done(text);
  });
}

int PagedModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : count_;
}

int PagedModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant PagedModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::TextAlignmentRole) return alignmentOf(columns_[index.column()]);
  if (role != Qt::DisplayRole && role != kCellRole) return {};
  const std::any* row = anyRowAt(index.row());
  const Cell cell = row != nullptr ? cellAt(*row, index.column()) : Cell{"…", Tone::Muted};
  return role == kCellRole ? QVariant::fromValue(cell) : cell.text;
}

QVariant PagedModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
  if (role == Qt::TextAlignmentRole) return alignmentOf(columns_[section]);
  return role == Qt::DisplayRole ? columns_[section].title : QVariant();
}

}  // namespace tidemark::ui

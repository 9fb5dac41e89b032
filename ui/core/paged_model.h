#pragma once

#include <QAbstractTableModel>
#include <any>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/domain/query.h"
#include "ui/core/cell.h"
#include "ui/core/query.h"

namespace tidemark::ui {

struct Column {
  QString title;
  int width = 0;         // in pixels; 0: shares the room that is left
  bool numeric = false;  // right-aligned
  // What the source is asked to sort by, such as an EntryColumn. None: it cannot be sorted.
  std::optional<int> sortKey;
};

// A Column's sortKey, and the direction. Zero, ascending, until a column is chosen.
struct Sort {
  int key = 0;
  bool descending = false;

  template <class Enum>
  [[nodiscard]] Order<Enum> as() const {
    return {static_cast<Enum>(key), descending};
  }
  bool operator==(const Sort&) const = default;
};

template <class Enum>
[[nodiscard]] constexpr int sortBy(Enum column) {
  return static_cast<int>(column);
}

// A table of any length, of which only the pages in view are held. They are read off the window
// thread when a view first asks for them. Use it through PagedTable, which knows the rows' type.
class PagedModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  static constexpr int kCellRole = Qt::UserRole;  // a Cell
  static constexpr int kPageRows = 200;
  static constexpr std::size_t kCachedPages = 16;

  enum class State : std::uint8_t { Loading, Ready, Failed };

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] const QString& error() const { return error_; }
  // Nothing is being read.
  [[nodiscard]] bool loaded() const { return !reading_.busy() && missing_.empty(); }
  [[nodiscard]] const Column& column(int index) const { return columns_[index]; }
  void setColumnTitle(int index, const QString& title);
  [[nodiscard]] int cachedPages() const { return static_cast<int>(pages_.size()); }

  // Reads the same source again. The view keeps its scroll position, and the selection follows its
  // rows; a row that is gone is no longer selected.
  void refresh();
  // The rows as tab-separated text, whether or not they are loaded.
  void readText(std::vector<Page> ranges, std::function<void(const QString&)> done);

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 Q_SIGNALS:
  // Rows have arrived, or state() has changed.
  void updated();

 protected:
  using Rows = std::vector<std::any>;
  struct AnySource {
    std::function<std::int64_t()> count;
    std::function<Rows(Sort, Page)> read;
  };

  PagedModel(std::vector<Column> columns, QObject* parent);
  void restart(AnySource source);
  void replace(AnySource source);
  // Null, and asked for, if its page is not loaded.
  [[nodiscard]] const std::any* anyRowAt(int row) const;
  void readRanges(std::vector<Page> ranges, std::function<void(const Rows&)> done);

 private:
  using Pages = std::map<int, Rows>;
  struct Reading {
    std::optional<std::int64_t> count;  // of a refresh
    Pages pages;
  };

  [[nodiscard]] virtual Cell cellAt(const std::any& row, int column) const = 0;
  [[nodiscard]] virtual std::string identityOf(const std::any& row) const = 0;

  void readNext();
  [[nodiscard]] std::vector<int> pagesToRefresh() const;
  void addPages(Pages pages);
  void replacePages(int count, Pages pages);
  void followRows(Pages pages);
  void fail(const QString& message);

  std::vector<Column> columns_;
  AnySource source_;
  Sort sort_;
  State state_ = State::Loading;
  QString error_;
  int count_ = 0;
  Pages pages_;
  bool stale_ = false;
  // Page numbers, the most recently wanted first. Views ask through the const data().
  mutable std::vector<int> recent_;
  mutable std::vector<int> missing_;
  Query reading_;
  Query ranges_;
};

// What a PagedModel shows there.
[[nodiscard]] inline Cell cellIn(const QModelIndex& index) {
  return index.data(PagedModel::kCellRole).value<Cell>();
}

}  // namespace tidemark::ui

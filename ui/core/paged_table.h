#pragma once

#include <algorithm>
#include <memory>
#include <mutex>

#include "ui/core/paged_model.h"

namespace tidemark::ui {

// A PagedModel of one type of row.
//
//   auto* table = new PagedTable<Entry>(
//       {{{.title = "Amount", .width = 96, .numeric = true, .sortKey = sortBy(ByAmount)},
//         [](const Entry& entry) { return Cell{...}; }}},
//       [](const Entry& entry) { return std::to_string(entry.id); }, this);
//   table->setSource({[=] { return client->countEntries(filter); },
//                     [=](Sort sort, Page page, const Visitor<Entry>& visit) {
//                       client->entries(filter, sort.as<EntryColumn>(), page, visit);
//                     }});
template <class Row>
class PagedTable : public PagedModel {
 public:
  struct Field {
    Column column;
    std::function<Cell(const Row&)> cell;  // called on the window thread, as the row is painted
  };
  // Both are called off the window thread, so they capture values only.
  struct Source {
    std::function<std::int64_t()> count;
    std::function<void(Sort, Page, const Visitor<Row>&)> read;
  };
  // Tells a row from every other, so that the selection can follow it.
  using Identity = std::function<std::string(const Row&)>;

  // For rows that can only be had all at once. `read` is called each time that they are counted.
  [[nodiscard]] static Source sourceOfAll(
      std::function<std::vector<Row>()> read,
      std::function<void(std::vector<Row>&, Sort)> sortRows = {}) {
    struct Held {
      std::mutex mutex;
      std::vector<Row> rows;
      std::optional<Sort> sort;
    };
    const auto held = std::make_shared<Held>();
    return {
        [held, read = std::move(read)] {
          std::vector<Row> rows = read();
          const std::scoped_lock lock(held->mutex);
          held->rows = std::move(rows);
          held->sort.reset();
          return std::ssize(held->rows);
        },
        [held, sortRows = std::move(sortRows)](Sort sort, Page page, const Visitor<Row>& visit) {
          const std::scoped_lock lock(held->mutex);
          if (sortRows && std::exchange(held->sort, sort) != sort) sortRows(held->rows, sort);
          const auto end = std::min(std::ssize(held->rows), page.offset + page.limit);
          for (auto row = page.offset; row < end; ++row) visit(held->rows[row]);
        }};
  }

  PagedTable(std::vector<Field> fields, Identity identity, QObject* parent)
      : PagedModel(columnsOf(fields), parent),
        fields_(std::move(fields)),
        identity_(std::move(identity)) {}

  // For a new filter: starts again from the top, with nothing selected.
  void setSource(Source source) { restart(erased(std::move(source))); }
  // For newer rows of the same filter: as refresh().
  void updateSource(Source source) { replace(erased(std::move(source))); }
  // For rows that are already in memory, in their order: as refresh().
  void setRows(std::vector<Row> rows) {
    const auto held = std::make_shared<const std::vector<Row>>(std::move(rows));
    updateSource({[held] { return std::ssize(*held); },
                  [held](Sort, Page page, const Visitor<Row>& visit) {
                    const auto end = std::min(std::ssize(*held), page.offset + page.limit);
                    for (auto row = page.offset; row < end; ++row) visit((*held)[row]);
                  }});
  }

  // Null until its page has arrived. Valid until control returns to the event loop.
  [[nodiscard]] const Row* rowAt(int row) const { return std::any_cast<Row>(anyRowAt(row)); }
  // Rows that need not be loaded, such as TableView::selectedRanges(), as they are by then.
  void readRows(std::vector<Page> ranges, std::function<void(std::vector<Row>)> done) {
    readRanges(std::move(ranges), [done = std::move(done)](const Rows& found) {
      std::vector<Row> rows;
      rows.reserve(found.size());
      for (const std::any& row : found) rows.push_back(std::any_cast<const Row&>(row));
      done(std::move(rows));
    });
  }

 private:
  static std::vector<Column> columnsOf(const std::vector<Field>& fields) {
    std::vector<Column> columns;
    columns.reserve(fields.size());
    for (const Field& field : fields) columns.push_back(field.column);
    return columns;
  }
  static AnySource erased(Source source) {
    return {std::move(source.count), [read = std::move(source.read)](Sort sort, Page page) {
              Rows rows;
              read(sort, page, [&](const Row& row) { rows.emplace_back(row); });
              return rows;
            }};
  }
  Cell cellAt(const std::any& row, int column) const override {
    return fields_[column].cell(std::any_cast<const Row&>(row));
  }
  std::string identityOf(const std::any& row) const override {
    return identity_(std::any_cast<const Row&>(row));
  }

  std::vector<Field> fields_;
  Identity identity_;
};

}  // namespace tidemark::ui

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "app/cli/values.h"

// Groups of options that several commands take, and what they mean.

namespace tidemark {

struct RangeOptions {
  std::optional<std::string> from;
  std::optional<std::string> to;
  std::optional<std::string> zoneName;

  // `what` is what the range holds, such as "windows".
  void declare(Command command, const std::string& what);
  [[nodiscard]] TimeRange range() const;
  // That --zone names, if it was given.
  [[nodiscard]] std::optional<TimeZone> zone() const;
};

// Throws UsageError, naming the option.
[[nodiscard]] Time timeOption(std::string_view option, const std::string& text,
                              const TimeZone& zone);
// For --group-by: indexes into fields.keys, or nothing if no name is given. '' stands for none.
[[nodiscard]] std::optional<std::vector<std::size_t>> keyFieldsNamed(
    const std::vector<std::string>& names, const Pipeline& pipeline);

struct WhereOption {
  std::optional<std::string> text;

  void declare(Command command);
  [[nodiscard]] std::string expression() const;
};

struct KeyOptions {
  std::vector<std::string> pairs;

  void declare(Command command);
  [[nodiscard]] std::vector<KeyMatch> matches(const Pipeline& pipeline) const;
};

struct EntryOptions {
  std::vector<std::string> reasons;
  std::optional<std::string> cause;
  RangeOptions events;
  KeyOptions keys;
  std::string text;
  WhereOption where;

  void declare(Command command);
  [[nodiscard]] EntryFilter filter(const Pipeline& pipeline) const;
};

// `columns` names the values of the Column enum in their order.
struct PageOptions {
  Choices columns;
  std::optional<std::string> sort;
  bool descending = false;
  Page page;

  void declare(Command command);

  template <class Column>
  [[nodiscard]] Order<Column> order() const {
    return {static_cast<Column>(sort ? indexOfChoice("--sort", *sort, columns) : 0), descending};
  }
};

}  // namespace tidemark

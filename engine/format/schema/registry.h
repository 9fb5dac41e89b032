#pragma once

#include <functional>
#include <optional>

#include "engine/config/pipeline.h"
#include "engine/domain/schema_set.h"
#include "engine/http/http_target.h"

namespace tidemark {

// A schema registry with Confluent's API.
class Registry {
 public:
  // Throws UsageError for a wrong URL, or an unset variable.
  explicit Registry(const RegistrySettings& settings);

  // With all that it refers to. Nothing if the registry says that it lacks any of that. Throws
  // Error for any other failure, and Cancelled once `abandon` says so.
  [[nodiscard]] std::optional<SchemaText> fetch(std::string_view id,
                                                const std::function<bool()>& abandon) const;

 private:
  [[nodiscard]] std::optional<std::string> get(const std::string& path,
                                               const std::function<bool()>& abandon) const;

  HttpTarget target_;
  HttpRequest request_;
};

}  // namespace tidemark

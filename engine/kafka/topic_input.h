#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "engine/domain/batch.h"
#include "engine/format/schema/schema_resolver.h"
#include "engine/source/source.h"

namespace tidemark {

class TopicLink;

struct TopicOptions {
  bool untilEnd = false;
  bool acceptNewTopic = false;
  std::string group;  // to commit to, for lag tools; empty: none
};

// A pipeline's topic, which is about to be read.
class TopicInput {
 public:
  // Connects. Throws Error within 15 s if the topic cannot be read, or Cancelled if `stop` is set.
  TopicInput(const SourceSettings& settings, TopicOptions options,
             std::shared_ptr<SchemaResolver> resolver, const std::atomic<bool>& stop);

  // For a new store. Throws UsageError if the first records cannot be read, lack a field, or have
  // dates or amounts that can be read in two ways.
  // Returns what to tell the user.
  std::vector<std::string> checkFields(const Pipeline& pipeline, const std::atomic<bool>& stop);
  // For a later input of a store, whose conventions hold where the topic shows none of its own.
  void checkConventions(const Pipeline& pipeline, const Conventions& ofStore,
                        const std::atomic<bool>& stop) {
    lookAtFirstRecords(pipeline, ofStore, stop);
  }
  // As those two have found it.
  [[nodiscard]] const Dialect& dialect() const { return dialect_; }

  // Once only. It throws as checkFields does for dates and amounts, if the store has not read this
  // topic before. The source may outlive this.
  [[nodiscard]] std::unique_ptr<Source> start(SourceContext context, const std::atomic<bool>& stop);

 private:
  std::vector<std::string> lookAtFirstRecords(const Pipeline& pipeline,
                                              const std::optional<Conventions>& ofStore,
                                              const std::atomic<bool>& stop);

  SourceSettings settings_;
  TopicOptions options_;
  std::shared_ptr<SchemaResolver> resolver_;
  std::shared_ptr<TopicLink> link_;
  Dialect dialect_;
};

}  // namespace tidemark

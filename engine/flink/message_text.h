#pragma once

#include <memory>
#include <span>

#include "engine/base/text_arena.h"
#include "engine/config/topic_list.h"
#include "engine/domain/job_messages.h"

// The JSON of docs/flink-messages.md.

namespace tidemark {

inline constexpr int kJobMessageVersion = 1;

// Both ways between a job's messages and their text. One thread at a time may use it.
class JobMessageText {
 public:
  explicit JobMessageText(const Pipeline& pipeline);
  ~JobMessageText();
  JobMessageText(const JobMessageText&) = delete;
  JobMessageText& operator=(const JobMessageText&) = delete;

  [[nodiscard]] std::string format(const JobMessage& message) const;
  // What is malformed gives an UnreadableMessage. Throws Error for a later version. The texts of a
  // held record go into `kept`.
  [[nodiscard]] JobMessage parse(std::string_view text, TextArena& kept);

  // On the retry topic. Each parser gives nothing for any other message.
  [[nodiscard]] static std::string format(const IdCheck& check);
  [[nodiscard]] std::optional<IdCheck> parseCheck(std::string_view text);
  // Of the store's pipelines, see formatJobSettings(). The latest is first.
  [[nodiscard]] static std::string formatPipelines(std::span<const std::string> pipelines);
  [[nodiscard]] std::optional<std::vector<std::string>> parsePipelines(std::string_view text);

 private:
  struct Parser;

  TopicList topics_;
  std::size_t keyFields_;
  std::vector<Measure> measures_;
  std::unique_ptr<Parser> parser_;
};

}  // namespace tidemark

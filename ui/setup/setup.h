#pragma once

#include <QString>

#include "engine/infer/sample.h"

namespace tidemark::ui {

// An input that has no pipeline yet: its first records, and what the engine makes of them.
struct Setup {
  Sample sample;
  Guess guess;  // with the source filled in
  // How to reach a topic, as KEY=VALUE. Only these hold a password that was typed.
  std::vector<std::string> connection;

  // Each blocks, and throws Error. `overrides` go on top of the guess.
  [[nodiscard]] static Setup ofFile(const std::filesystem::path& file, const Sample& sample,
                                    const std::vector<std::string>& overrides);
  [[nodiscard]] static Setup ofTopic(std::vector<std::string> connection, const std::string& topic);

  [[nodiscard]] bool isTopic() const { return !connection.empty(); }
};

// Writes a commented pipeline file, with its recording's path relative to it if that lies beside or
// below it, and returns `path`. Blocks, and throws Error.
QString savePipelineFile(const QString& path, Guess pipeline);

}  // namespace tidemark::ui

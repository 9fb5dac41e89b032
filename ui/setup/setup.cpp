#include "ui/setup/setup.h"

#include "engine/config/pipeline_file.h"
#include "engine/kafka/topics.h"
#include "ui/core/saving.h"

namespace tidemark::ui {

Setup Setup::ofFile(const std::filesystem::path& file, const Sample& sample,
                    const std::vector<std::string>& overrides) {
  Guess guess = sample.guess();
  guess.pipeline = withOverrides(guess.pipeline, overrides);
  guess.pipeline.source.file = absolute(file).lexically_normal().string();
  return {sample, std::move(guess)};
}

Setup Setup::ofTopic(std::vector<std::string> connection, const std::string& topic) {
  const SourceSettings source = withOverrides({}, connection).source;
  const Sample sample = Sample::ofTopic(topic, sampleTopic(source.cluster, topic), source);
  Guess guess = sample.guess();
  guess.pipeline.source.topic = topic;
  guess.pipeline = withOverrides(guess.pipeline, connection);
  return {sample, std::move(guess), std::move(connection)};
}

QString savePipelineFile(const QString& path, Guess pipeline) {
  std::string& file = pipeline.pipeline.source.file;
  if (!file.empty()) {
    const auto folder = std::filesystem::absolute(path.toStdString()).parent_path();
    const std::string relative = std::filesystem::path(file).lexically_relative(folder).string();
    if (!relative.empty() && !relative.starts_with("..")) file = relative;
  }
  const std::string text =
      "# Open this in tidemark-console, or run it with: tidemark run --config FILE\n" +
      formatGuess(pipeline);
  return saveFile(path, QByteArray::fromStdString(text));
}

}  // namespace tidemark::ui

#pragma once

#include <QObject>
#include <QString>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <utility>

namespace tidemark::ui {

// Does blocking work off the window thread and hands the answer back on it. Keep one as a member
// for each question that is asked again and again; destroying it drops the answer.
//
//   query_.run([client = session.client(), id] { return client->entry(id); },
//              [this](const Entry& entry) { show(entry); },
//              [this](const QString& message) { banner_->showError(message); });
//
// `work` may outlive its caller, so it captures values and never `this`. What it throws goes to
// `failed`.
class Query {
 public:
  using Failed = std::function<void(const QString& message)>;
  // Queries give way to the window's thread. The embedded engine does not, and never waits for one.
  enum class Priority : std::uint8_t { Background, Engine };

  explicit Query(Priority priority = Priority::Background) : priority_(priority) {}
  ~Query() { cancel(); }
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;

  // For a new question: the answer to any earlier one is dropped.
  template <class Work, class Done>
  void run(Work work, Done done, Failed failed) {
    cancel();
    start(taskOf(std::move(work), std::move(done), std::move(failed)));
  }

  // For the same question about newer data: one that is under way is answered first, and only the
  // latest waits behind it. Answers keep coming, however fast the store changes.
  template <class Work, class Done>
  void refresh(Work work, Done done, Failed failed) {
    start(taskOf(std::move(work), std::move(done), std::move(failed)));
  }

  // Drops the answer, and interrupts what the work is asking of a store.
  void cancel();
  [[nodiscard]] bool busy() const { return running_ != nullptr; }

  // Blocks until no work is left, so that its store can be removed.
  static void waitForAll();

 private:
  struct Task {
    std::function<void()> work;
    std::function<void()> done;
    Failed failed;
  };

  template <class Work, class Done>
  static Task taskOf(Work work, Done done, Failed failed) {
    auto answer = std::make_shared<std::optional<decltype(work())>>();
    return {[answer, work = std::move(work)]() mutable { answer->emplace(work()); },
            [answer, done = std::move(done)]() mutable { done(std::move(**answer)); },
            std::move(failed)};
  }
  void start(Task task);

  Priority priority_;
  std::stop_source stop_;
  std::unique_ptr<QObject> running_;
  std::optional<Task> waiting_;
};

}  // namespace tidemark::ui

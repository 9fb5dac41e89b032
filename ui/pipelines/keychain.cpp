#include "ui/pipelines/keychain.h"

#include <qt6keychain/keychain.h>

#include <QCoreApplication>

namespace tidemark::ui {
namespace {

// It begins on the next turn of the event loop, and deletes itself.
template <class KeychainJob>
KeychainJob* keychainJob(const QString& url) {
  auto* job = new KeychainJob("Tidemark", QCoreApplication::instance());
  job->setKey(url);
  job->start();
  return job;
}

}  // namespace

void readToken(const QString& url, QObject* receiver, std::function<void(const QString&)> done) {
  const auto* job = keychainJob<QKeychain::ReadPasswordJob>(url);
  QObject::connect(job, &QKeychain::Job::finished, receiver,
                   [job, done = std::move(done)] { done(job->textData()); });
}

void keepToken(const QString& url, const QString& token, QObject* receiver,
               std::function<void(const QString&)> failed) {
  auto* job = keychainJob<QKeychain::WritePasswordJob>(url);
  job->setTextData(token);
  QObject::connect(job, &QKeychain::Job::finished, receiver, [job, failed = std::move(failed)] {
    if (job->error() != QKeychain::NoError) failed(job->errorString());
  });
}

void forgetToken(const QString& url) {
  keychainJob<QKeychain::DeletePasswordJob>(url);
}

}  // namespace tidemark::ui

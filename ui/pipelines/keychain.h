#pragma once

#include <QObject>
#include <functional>

// A server's token in the system's keychain, and never anywhere else. Each returns at once, and
// calls back unless `receiver` is gone.

namespace tidemark::ui {

// Empty if there is none, or no keychain.
void readToken(const QString& url, QObject* receiver, std::function<void(const QString&)> done);
void keepToken(const QString& url, const QString& token, QObject* receiver,
               std::function<void(const QString& why)> failed);
void forgetToken(const QString& url);

}  // namespace tidemark::ui

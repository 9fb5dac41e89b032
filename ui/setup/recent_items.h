#pragma once

#include "ui/setup/opening.h"

// What was opened lately, kept in the user's settings. No secret is ever among it.

namespace tidemark::ui {

struct RecentItem {
  enum class Kind : std::uint8_t { Recording, Pipeline, Store, Topic, Server };

  Kind kind = Kind::Recording;
  QString place;  // its folder, its brokers, or its user
  OpenRequest request;
};

// Newest first.
[[nodiscard]] std::vector<RecentItem> recentItems();
// A run into a store is remembered as that store, so that a click never starts to publish.
void rememberOpened(const OpenRequest& request, const OpenStore& store, bool attached);
void rememberServer(const std::string& url, const User& user);
void forgetRecentItems();

}  // namespace tidemark::ui

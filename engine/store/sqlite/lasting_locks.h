#pragma once

namespace tidemark {

// SQLite takes POSIX locks, which a process loses when it closes any descriptor of the file. A file
// dialog that looks into the files it lists does that. Another process would then take the store
// for unused and remove its log, and the next write here would damage it. This has SQLite take
// locks of an open file description instead, which last, and which other programs' POSIX locks
// respect. Call it before any connection is open. It rests on xSetSystemCall, which SQLite may
// change: tests/cli/locks_test.cpp fails if it stops working.
void makeLocksLast();

}  // namespace tidemark

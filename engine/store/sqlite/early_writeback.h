#pragma once

namespace tidemark {

// Has the disk start on the first pages of a large commit or checkpoint while SQLite still writes
// the later ones. It is only a hint: each sync that follows is as it was, but has less to wait for.
// Call it before any connection is open.
void writeBackEarly();

}  // namespace tidemark

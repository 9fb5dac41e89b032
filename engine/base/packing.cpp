#include "engine/base/packing.h"

#include "engine/base/error.h"

namespace tidemark {

void Unpacker::fail() {
  throw Error("Stored data is damaged, or was written by a newer Tidemark. Run `tidemark verify`.");
}

}  // namespace tidemark

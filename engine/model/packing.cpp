#include "engine/model/packing.h"

#include "engine/model/error.h"

namespace tidemark {

void Unpacker::fail() {
  throw Error("Stored data is damaged, or was written by a newer Tidemark. Run `tidemark verify`.");
}

}  // namespace tidemark

#pragma once

#include <gmock/gmock.h>

#include "tests/support/engine/driver.h"

namespace tidemark::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

}  // namespace tidemark::test

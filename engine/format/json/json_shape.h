#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/format/field_reader.h"

namespace tidemark {

// Records from one producer differ only in their values. Once the parser has accepted one, another
// with the same text between plain values is valid too, has its fields in the same places, and can
// be read in a third of the time.
class JsonShapes {
 public:
  // A string with its quotes, a number, true, false or null; and where the parser put it.
  struct Scalar {
    std::string_view token;
    Slot slot = kNoField;
  };

  // Whether it knew the record's shape. If not, `values` are as they were.
  [[nodiscard]] bool read(std::string_view record, std::span<FieldValue> values);
  // False while shapes have proved of no use in this input.
  [[nodiscard]] bool wantsToLearn() const { return rest_ == 0; }
  void learn(std::string_view record, std::span<const Scalar> scalars);

 private:
  struct Piece {
    std::size_t gap = 0;  // the length of the text before the value
    Slot slot = kNoField;
  };
  struct Shape {
    std::string gaps;  // all the text around the values
    std::vector<Piece> pieces;
  };

  static bool fit(const Shape& shape, std::string_view record, std::span<FieldValue> values);

  std::vector<Shape> shapes_;  // one that fits moves up a place
  int misses_ = 0;             // less the hits
  int rest_ = 0;               // records for which it does not try
};

}  // namespace tidemark

#include "tests/fuzz/binary_record.h"

void tidemark::fuzz::tryInput(std::string_view input) {
  tryBinaryRecord(input, SchemaText::Format::Protobuf, R"(syntax = "proto3";
    import "google/protobuf/struct.proto"; import "google/protobuf/timestamp.proto";
    import "google/protobuf/wrappers.proto"; import "google/type/date.proto";
    import "google/type/decimal.proto"; import "google/type/money.proto";
    import "confluent/type/decimal.proto";
    message R {
      enum E { A = 0; B = 1; }
      oneof choice { string id = 1; E kind = 2; bytes raw = 3; }
      google.type.Money sum = 4; map<string, R> tags = 5; repeated sint64 list = 6; R next = 7;
      repeated float reals = 8; google.protobuf.Timestamp at = 9; google.protobuf.Value any = 10;
      google.protobuf.DoubleValue wrapped = 11; google.type.Date day = 12;
      google.type.Decimal text = 13; confluent.type.Decimal exact = 14; map<bool, fixed64> flags = 15;
    })");
}

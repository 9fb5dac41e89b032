#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tidemark::test {

// Bytes of Avro and Protobuf, put together without the code that reads them.

inline std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

inline std::string avroLong(std::int64_t value) {
  return varint((static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63));
}

inline std::string avroBytes(std::string_view bytes) {
  return avroLong(std::ssize(bytes)).append(bytes);
}

inline std::string protoNumber(unsigned field, std::int64_t value) {
  return varint(field << 3) + varint(static_cast<std::uint64_t>(value));
}

inline std::string protoBytes(unsigned field, std::string_view bytes) {
  return (varint((field << 3) | 2) + varint(bytes.size())).append(bytes);
}

// What a registry's serializer puts first.
inline std::string schemaPrefix(char id) {
  return std::string(4, '\0') + id;
}

// Of orders under the default field names.
inline constexpr std::string_view kOrderSchema =
    R"({"type":"record","name":"Order","fields":[{"name":"event_id","type":"string"},)"
    R"({"name":"event_time","type":{"type":"long","logicalType":"timestamp-millis"}},)"
    R"({"name":"tenant","type":"string"},{"name":"region","type":"string"},)"
    R"({"name":"amount","type":["int","string"]}]})";

inline std::string avroOrder(std::string_view id, std::int64_t millis = 1'772'445'600'000) {
  return avroBytes(id) + avroLong(millis) + avroBytes("acme") + avroBytes("eu") + avroLong(0) +
         avroLong(5);
}

}  // namespace tidemark::test

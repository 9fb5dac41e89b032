#include "engine/server/open_api.h"

#include <absl/strings/str_join.h>

#include <map>

#include "engine/base/text.h"
#include "engine/remote/calls.h"

namespace tidemark {
namespace {

using JsonTexts = std::vector<std::string>;

std::string asJson(std::string_view text) {
  std::string json;
  appendJsonString(json, text);
  return json;
}

std::string listOfTexts(const auto& texts) {
  JsonTexts items;
  for (const auto& text : texts) items.push_back(asJson(text));
  return '[' + absl::StrJoin(items, ",") + ']';
}

std::string objectSchema(const WireNames& names, const JsonTexts& schemas, std::size_t required) {
  JsonTexts properties;
  for (std::size_t at = 0; at < schemas.size(); ++at)
    properties.push_back(asJson(names.at(at)) + ':' + schemas[at]);
  return fmt::format(
      R"({{"type":"object","additionalProperties":false,"required":{},"properties":{{{}}}}})",
      listOfTexts(std::span(names).first(required)), absl::StrJoin(properties, ","));
}

std::string lineSchema(const std::string& kind, const std::string& schema) {
  return objectSchema({kind}, {schema}, 1);
}

class ApiFile {
 public:
  template <auto kMember>
  void add(const Call<kMember>& call) {
    using Types = Signature<decltype(kMember)>;
    using Sent = decltype(firstOf<Types::kSent>(std::declval<typename Types::Arguments&>()));
    const std::string result = lineSchema("result", schemaOf<typename Types::Answer>());
    std::string content = R"("application/json":{"schema":)" + result + '}';
    if constexpr (!std::is_void_v<typename Types::Row>) {
      content = fmt::format(R"("{}":{{"x-item-schema":{{"oneOf":[{},{}]}}}})", kLinesType,
                            lineSchema("row", schemaOf<typename Types::Row>()), result);
    }
    addPath(fmt::format("/pipelines/{{pipeline}}/{}", call.name), "post", call.needs.role,
            call.summary, content,
            fmt::format(R"("parameters":[{{"$ref":"#/components/parameters/pipeline"}}],)"
                        R"("requestBody":{{"content":{{"application/json":{{"schema":{}}}}}}},)",
                        objectSchema(wireNamesIn(call.arguments),
                                     schemasOf(std::type_identity<Sent>()), Types::kSent)));
  }

  void addListing(const std::string& path, std::string_view summary, const std::string& schema) {
    addPath(path, "get", Role::Viewer, summary, R"("application/json":{"schema":)" + schema + '}',
            {});
  }

  template <class T>
  std::string schemaOf() {
    if constexpr (std::is_void_v<T>) {
      return R"({"type":"null"})";
    } else if constexpr (std::is_same_v<T, bool>) {
      return R"({"type":"boolean"})";
    } else if constexpr (std::is_integral_v<T>) {
      using Limits = std::numeric_limits<WireInteger<T>>;
      return fmt::format(R"({{"type":"integer","minimum":{},"maximum":{}}})", Limits::min(),
                         Limits::max());
    } else if constexpr (std::is_same_v<T, double>) {
      return R"({"type":"number"})";
    } else if constexpr (std::is_same_v<T, std::string>) {
      return shared("Text", [] {
        return fmt::format(
            R"({{"description":"Text, or bytes that are not UTF-8.","oneOf":[{},{}]}})",
            R"({"type":"string"})", lineSchema("base64", R"({"type":"string"})"));
      });
    } else if constexpr (IsWireAs<T>) {
      return shared(WireAs<T>::kName, [this] {
        return fmt::format(R"({{"description":{},"allOf":[{}]}})", asJson(WireAs<T>::kMeaning),
                           schemaOf<SentAs<T>>());
      });
    } else if constexpr (std::is_enum_v<T>) {
      return R"({"type":"string","enum":)" + listOfTexts(kNames<T>) + '}';
    } else if constexpr (IsWireStruct<T>) {
      return shared(WireStruct<T>::kName, [this] {
        using Members = decltype(sentMembersOf(std::declval<T&>()));
        return objectSchema(memberNamesOf<T>(), schemasOf(std::type_identity<Members>()),
                            kRequiredMembers<T>);
      });
    } else if constexpr (IsOptional<T>) {
      return R"({"anyOf":[{"type":"null"},)" + schemaOf<typename T::value_type>() + "]}";
    } else {
      return R"({"type":"array","items":)" + schemaOf<typename T::value_type>() + '}';
    }
  }

  [[nodiscard]] std::string toJson(const std::vector<std::string>& pipelines) const {
    return fmt::format(
        R"({{"openapi":"3.1.0","info":{{"title":"Tidemark","version":"1"}},)"
        R"("security":[{{"token":[]}}],"paths":{{{}}},"components":{{)"
        R"("securitySchemes":{{"token":{{"type":"http","scheme":"bearer"}}}},)"
        R"("parameters":{{"pipeline":{{"name":"pipeline","in":"path","required":true,)"
        R"("schema":{{"type":"string","enum":{}}}}}}},"schemas":{{{}}}}}}})",
        absl::StrJoin(paths_, ","), listOfTexts(pipelines),
        absl::StrJoin(schemas_, ",", absl::PairFormatter(":")));
  }

 private:
  template <class... Members>
  JsonTexts schemasOf(std::type_identity<std::tuple<Members...>> /*members*/) {
    return {schemaOf<std::remove_cvref_t<Members>>()...};
  }

  // A reference to it, unless it has no name.
  std::string shared(std::string_view name, absl::FunctionRef<std::string()> make) {
    if (name.empty()) return make();
    std::string plain(name);
    std::erase(plain, ':');
    if (!schemas_.contains(asJson(plain))) schemas_.emplace(asJson(plain), make());
    return fmt::format(R"({{"$ref":"#/components/schemas/{}"}})", plain);
  }

  void addPath(const std::string& path, std::string_view method, Role role,
               std::string_view summary, const std::string& content, const std::string& request) {
    paths_.push_back(
        fmt::format(R"("{}{}":{{"{}":{{"summary":{},"x-role":"{}",{}"responses":{{)"
                    R"("200":{{"description":"The answer.","content":{{{}}}}},)"
                    R"("default":{{"description":"A refusal or a failure.","content":{{)"
                    R"("application/json":{{"schema":{}}}}}}}}}}}}})",
                    kApiRoot, path, method, asJson(summary), nameOf(role), request, content,
                    lineSchema("error", schemaOf<Failure>())));
  }

  JsonTexts paths_;
  std::map<std::string, std::string> schemas_;
};

}  // namespace

std::string describeApi(const std::vector<std::string>& pipelines) {
  ApiFile file;
  file.addListing("/openapi.json", "This file.", R"({"type":"object"})");
  file.addListing(
      "/pipelines", "Each pipeline, with its status as `tidemark status --format json` has it.",
      R"({"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},)"
      R"("status":{"type":["object","null"]},"failure":{"type":["string","null"]}}}})");
  file.addListing("/statuses", "The token's user, and each pipeline's status as consoles read it.",
                  lineSchema("result", file.schemaOf<ServerStatus>()));
  std::apply([&](const auto&... call) { (file.add(call), ...); }, kCalls);
  return file.toJson(pipelines);
}

}  // namespace tidemark

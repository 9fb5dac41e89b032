#include "engine/format/schema/registry.h"

#include <simdjson.h>

#include <set>

#include "engine/base/text.h"
#include "engine/config/secrets.h"
#include "engine/format/schema/schema_reference.h"

namespace tidemark {

namespace {

constexpr std::size_t kMostReferences = 1000;

std::string textIn(simdjson::simdjson_result<simdjson::dom::element> value) {
  std::string_view text;
  return value.get(text) == simdjson::SUCCESS ? std::string(text) : "";
}

// A wrong URL gets a 404 too, and must not send every record to quarantine.
bool saysThatSchemaIsMissing(const std::string& body) {
  simdjson::dom::parser parser;
  std::int64_t code = 0;
  constexpr std::int64_t kSubjectNotFound = 40401;
  constexpr std::int64_t kSchemaNotFound = 40403;
  return parser.parse(body)["error_code"].get(code) == simdjson::SUCCESS &&
         code >= kSubjectNotFound && code <= kSchemaNotFound;
}

}  // namespace

Registry::Registry(const RegistrySettings& settings)
    : target_(withEnvironment(settings.url, "source.registry.url"), "source.registry.url"),
      request_{.headers = {"Accept: application/vnd.schemaregistry.v1+json, application/json"},
               .username = withEnvironment(settings.username, "source.registry.username"),
               .password = withEnvironment(settings.password, "source.registry.password"),
               .bearerToken = withEnvironment(settings.token, "source.registry.token"),
               .caFile = withEnvironment(settings.caFile, "source.registry.ca_file")} {}

std::optional<std::string> Registry::get(const std::string& path,
                                         const std::function<bool()>& abandon) const {
  HttpRequest request = request_;
  request.path = path;
  request.abandon = abandon;
  HttpAnswer answer = target_.send(std::move(request));
  if (answer.wasAbandoned) throw Cancelled();
  if (answer.status == 200) return std::move(answer.body);
  if (answer.status == 404 && saysThatSchemaIsMissing(answer.body)) return std::nullopt;
  if (answer.status == 0)
    throw Error("Cannot reach the schema registry at {}: {}.", target_.hostAndPort(),
                answer.failure);
  const bool isRefused = answer.status == 401 || answer.status == 403;
  throw Error(
      "The schema registry at {} answers with HTTP status {}. Check {}.", target_.hostAndPort(),
      answer.status,
      isRefused ? "the username and the password, or the token" : "that it runs, and its URL");
}

std::optional<SchemaText> Registry::fetch(std::string_view id,
                                          const std::function<bool()>& abandon) const {
  using Format = SchemaText::Format;
  SchemaText schema{std::string(id)};
  std::set<std::string> seen;
  const std::function<bool(const std::string&, const std::string&)> addPart =
      [&](const std::string& path, const std::string& name) {
        const std::optional<std::string> body = get(path, abandon);
        if (!body || seen.size() > kMostReferences) return false;
        simdjson::dom::parser parser;
        const auto answer = parser.parse(*body);
        if (textIn(answer["schema"]).empty())
          throw Error(
              "The server at {} gives no schema. Check that source.registry.url is a schema "
              "registry's.",
              target_.hostAndPort());
        const std::string type = textIn(answer["schemaType"]);
        if (name.empty()) schema.format = type == "PROTOBUF" ? Format::Protobuf : Format::Avro;
        if (name.empty() && type == "JSON") schema.format = Format::Json;
        if (schema.format == Format::Json) return true;  // its records can be read without it
        if (simdjson::dom::array references;
            answer["references"].get(references) == simdjson::SUCCESS) {
          for (const simdjson::dom::element reference : references) {
            std::int64_t version = 0;
            const std::string part = textIn(reference["name"]);
            if (part.empty() || reference["version"].get(version) != simdjson::SUCCESS)
              return false;
            if (!seen.insert(part).second) continue;
            if (!addPart(fmt::format("/subjects/{}/versions/{}?deleted=true",
                                     percentEncoded(textIn(reference["subject"])), version),
                         part))
              return false;
          }
        }
        schema.parts.push_back({name, textIn(answer["schema"])});
        return true;
      };
  return addPart(SchemaReference::pathOf(id), "") ? std::optional(std::move(schema)) : std::nullopt;
}

}  // namespace tidemark

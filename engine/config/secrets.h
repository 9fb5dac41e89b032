#pragma once

#include <string>
#include <string_view>

namespace tidemark {

// What counts as a secret, and the one way to keep each kind out of stores and messages.

// Of a setting's key, or a property of librdkafka.
[[nodiscard]] bool isSecretProperty(std::string_view name);
// Whether the value of this setting is a secret, or is a URL that has a password written in it.
[[nodiscard]] bool holdsSecret(std::string_view key, std::string_view value);

// What is written in place of a secret: ${TIDEMARK_SOURCE_KAFKA_SASL_PASSWORD} for
// source.kafka.sasl.password. A value that is only a variable stays as it is.
[[nodiscard]] std::string variableInPlaceOf(std::string_view key, std::string_view secret);

// A word of a command line that may be KEY=VALUE, with a variable for a value that is secret.
[[nodiscard]] std::string withoutSecretValue(std::string_view word);

// A library's message, with *** for the secret. Of one with parts, such as "id=me secret=abc", a
// library may quote any, so each part is masked too.
[[nodiscard]] std::string withSecretMasked(std::string text, std::string_view secret);

// `text` with each ${NAME} replaced. `what` names the text in the UsageError for an unset variable.
[[nodiscard]] std::string withEnvironment(std::string_view text, std::string_view what);

// From now on withEnvironment() refuses every variable on this thread. A server's thread reads
// other people's settings, which must not learn its secrets.
void sealEnvironmentOfThread();

}  // namespace tidemark

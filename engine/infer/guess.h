#pragma once

#include <optional>

#include "engine/infer/sampled_fields.h"

namespace tidemark {

// Chooses the id, the times, the keys and the amount, by their names and by how their values
// behave. fields.event_time is left as it was if no field has times.
[[nodiscard]] Guess guessFields(const SampledFields& columns);

// The same, with a filter and computed fields where the records call for them.
[[nodiscard]] Guess guessFieldsAndExpressions(const SampledRecords& records,
                                              const SampledFields& columns);

// How well a field would do as these. Zero: not at all.
[[nodiscard]] int pointsAsEventTime(const SampledField& column);
[[nodiscard]] int pointsAsAmount(const SampledField& column);

// A part of guessFields(). Returns the fields of the id. The other two may be null.
std::vector<const SampledField*> guessId(const SampledFields& columns,
                                         const SampledField* eventTime, const SampledField* amount,
                                         Guess& guess);

// Chooses the order, the window and the lateness that suit the records under the guessed fields.
void guessTiming(const SampledRecords& records, Guess& guess);

// The value for source.records if these records look like documents that wrap the real ones.
[[nodiscard]] std::string guessRecordsPath(const SampledRecords& records,
                                           const SampledFields& columns);

// The zone that the name of a field gives its times: "Time (UTC+8)", "created_at_pst".
[[nodiscard]] std::optional<TimeZone> zoneNamedIn(const std::string& name);

}  // namespace tidemark

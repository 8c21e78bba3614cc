#pragma once

#include <animkiln/particle_effect.h>
#include <fmt/format.h>

#include <string>
#include <vector>

#include "importers/definitions/curves.h"
#include "importers/definitions/values.h"

// The values that particle effects and trails share.
namespace animkiln::importers::definitions {

inline constexpr Range effect_number{-max_effect_number, max_effect_number};
inline constexpr Range effect_amount{0, max_effect_number};
inline constexpr Range effect_length{0, max_effect_number, true};

/// Reports each number of a list that lies outside the range.
inline void check_numbers(const Field& field, Range range) {
  if (!field.is_list()) return;
  for (const Field item : field.items()) item.number(0, range);
}

inline void check_list_length(const Field& field, std::size_t most) {
  if (!field.is_list() || field.size() <= most) return;
  field.error(
      "out-of-range",
      fmt::format("\"{}\" has {} entries, and the limit is {}", field.key(), field.size(), most),
      "Split the effect in two.");
}

inline Color read_effect_color(const Field& field, Color fallback) {
  const int errors = field.error_count();
  const Color color = read_color(field, fallback);
  if (field.error_count() == errors) check_numbers(field, effect_number);
  return color;
}

/// One name, or a list of them.
inline std::vector<std::string> read_event_names(const Field& field) {
  std::vector<std::string> names;
  for (const Field name : field.one_or_more()) names.push_back(name.name());
  check_list_length(field, max_effect_events);
  return names;
}

/// A curve that is given but has no keys is zero, as any curve is; an absent one is not used.
inline CurveDesc read_life_curve(Context& context, const Field& field, ValueType type) {
  CurveDesc curve = read_curve(context, field, type);
  if (field && curve.keys.empty()) curve.keys.emplace_back().value.type = type;
  return curve;
}

}  // namespace animkiln::importers::definitions

#include "importers/definitions/properties.h"

#include <fmt/core.h>

#include <vector>

#include "runtime/src/bundle/nearest_names.h"

namespace animkiln::importers::definitions {
namespace {

struct BuiltIn {
  std::string_view name;
  ValueType type;
  bool is_angle = false;
};

constexpr BuiltIn built_ins[] = {
    {"transform.position", ValueType::vec3}, {"transform.rotation", ValueType::quat},
    {"transform.scale", ValueType::vec3},    {"sprite.position", ValueType::vec2},
    {"sprite.size", ValueType::vec2},        {"sprite.rotation", ValueType::scalar, true},
    {"sprite.tint", ValueType::color},
};

std::string_view component_of(std::string_view name) { return name.substr(0, name.find('.')); }
std::string_view field_of(std::string_view name) { return name.substr(name.find('.') + 1); }

bool is_near(std::string_view written, std::string_view word) {
  return detail::suggest_names(written.substr(0, 256), {&word, 1}).ends_with('?');
}

/// Any name may be the game's own, so only a slip in a built-in component's field is an error.
void report_slip(const Field& field, std::string_view name) {
  std::vector<std::string_view> siblings;
  bool mistyped = false;
  for (const BuiltIn& built_in : built_ins) {
    if (same_word(component_of(name), component_of(built_in.name))) {
      siblings.push_back(built_in.name);
      mistyped = mistyped || is_near(field_of(name), field_of(built_in.name));
    } else if (same_word(field_of(name), field_of(built_in.name)) &&
               is_near(component_of(name), component_of(built_in.name))) {
      siblings.push_back(built_in.name);
    }
  }
  if (mistyped) return field.unknown_name("property", siblings);
  if (siblings.empty()) return;
  field.warning("unknown-name",
                fmt::format("\"{}\" is not a built-in property; {}", name,
                            detail::suggest_names(name.substr(0, 256), siblings)),
                "Its track plays only if the game registers that name.");
}

}  // namespace

Target read_target(const Field& field) {
  const std::string name = field.name();
  for (const BuiltIn& built_in : built_ins) {
    if (same_word(name, built_in.name)) {
      return {std::string(built_in.name), built_in.type, built_in.is_angle};
    }
  }
  if (!name.empty()) report_slip(field, name);
  return {name};
}

}  // namespace animkiln::importers::definitions

#include "runtime/src/bundle/name_errors.h"

#include <vector>

#include "runtime/src/bundle/nearest_names.h"
#include "runtime/src/bundle/recent_names.h"

namespace animkiln::detail {
namespace {

std::string advice_on(Name name, std::span<const std::string_view> known) {
  return known.empty() ? "" : "; " + suggest_names(spelling_of(name), known);
}

}  // namespace

std::string describe(Name name) {
  const std::string_view spelling = spelling_of(name);
  if (!spelling.empty() || name.empty()) {
    return std::string("\"").append(spelling).append(Name(spelling) == name ? "\"" : "...\"");
  }
  std::string words = "with the hash 0x";
  for (int shift = 60; shift >= 0; shift -= 4) words += "0123456789abcdef"[name.hash >> shift & 15];
  return words;
}

std::string describe(Entity entity) {
  return entity ? "entity " + std::to_string(entity.index) : "the entity";
}

std::string describe_unknown(std::string_view noun, Name name,
                             std::span<const std::string_view> known) {
  return std::string(noun).append(" ").append(describe(name)).append(advice_on(name, known));
}

Error missing_joint(const Model& model, Name joint, std::string_view purpose) {
  std::vector<std::string_view> known;
  known.reserve(model.joint_count());
  for (std::size_t i = 0; i < model.joint_count(); ++i) known.push_back(model.joint_name(i));
  return model.error(
      ("has no joint " + describe(joint) + " ").append(purpose).append(advice_on(joint, known)));
}

}  // namespace animkiln::detail

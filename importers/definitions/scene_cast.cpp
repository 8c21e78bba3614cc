#include <fmt/core.h>

#include "importers/definitions/scene_reading.h"
#include "importers/definitions/values.h"

namespace animkiln::importers::definitions {
namespace {

constexpr std::size_t values_in_an_entity = 10;

}  // namespace

void CastMember::require_model(const Field& use) const {
  if (!use || !lacks_model()) return;
  use.error("no-model",
            fmt::format("\"{}\" needs a model here, and entity \"{}\" has none", use.key(), name),
            "Give the entity a \"model\".");
}

Cast::Cast(Context& context, const Field& scene) : scene_(scene.key()) {
  std::size_t written = 0;
  for (const Field field : scene.peek("entities").items()) {
    const Field name_field = field.peek("name");
    const std::string name = name_field ? name_field.name() : fmt::format("entity_{}", written);
    ++written;
    const source::Model* model = context.resolve_model(field.peek("model"));
    const std::uint32_t count = field.peek("count").whole(1, 1, max_scene_entities);
    if (!context.expand(count * (values_in_an_entity + field.bulk()), field)) return;
    for (std::uint32_t copy = 1; copy <= count; ++copy) {
      members_.push_back({copy == 1 ? name : fmt::format("{}#{}", name, copy), field, model, copy});
      const auto [first, fresh] = places_.emplace(members_.back().name, members_.size() - 1);
      if (fresh || name.empty()) continue;
      name_field.error("name-clash",
                       fmt::format("the scene has an entity \"{}\" already, at line {}",
                                   first->first, members_[first->second].field.place().line),
                       "Rename one of them.");
    }
  }
}

const CastMember* Cast::find(const std::string& name) const {
  const auto found = places_.find(name);
  return found != places_.end() ? &members_[found->second] : nullptr;
}

const CastMember* Cast::resolve(const Field& name) const {
  const std::string text = name.name();
  if (text.empty()) return nullptr;
  if (const CastMember* member = find(text)) return member;
  std::vector<std::string_view> known;
  known.reserve(members_.size());
  for (const CastMember& member : members_) known.push_back(member.name);
  name.unknown_name(fmt::format("entity of scene \"{}\" named", scene_), known);
  return nullptr;
}

std::string Cast::resolve_name(const Field& name) const {
  const CastMember* member = resolve(name);
  return member != nullptr ? member->name : "";
}

Vec3 Cast::read_point(const Field& field, std::string& entity) const {
  if (field.is_text()) {
    entity = resolve_name(field);
    return {};
  }
  if (!field.is_object()) return read_vec3(field);
  Object object(field);
  entity = resolve_name(object.required("entity"));
  return read_vec3(object["offset"]);
}

void Cast::check_parents() const {
  const auto parent_of = [&](const CastMember* member) {
    const Field parent = member->field.peek("parent");
    return parent.is_text() ? find(parent.text()) : nullptr;
  };
  std::map<const CastMember*, const CastMember*> reached_from;
  for (const CastMember& start : members_) {
    if (reached_from.contains(&start)) continue;
    const CastMember* at = &start;
    while (at != nullptr && reached_from.emplace(at, &start).second) at = parent_of(at);
    if (at == nullptr || reached_from[at] != &start) continue;

    std::string chain = fmt::format("\"{}\"", at->name);
    const CastMember* link = at;
    do {
      link = parent_of(link);
      chain += fmt::format(" is on \"{}\"", link->name);
    } while (link != at && chain.size() < 400);
    at->field.peek("parent").error("cycle", "the parents form a cycle: " + chain,
                                   "Take one of these parents away.");
  }
}

}  // namespace animkiln::importers::definitions

#include <animkiln/blend.h>
#include <animkiln/controller.h>
#include <animkiln/matcher.h>
#include <animkiln/property_clip.h>

#include "importers/definitions/properties.h"
#include "importers/definitions/scene_reading.h"
#include "importers/definitions/sections.h"
#include "importers/definitions/values.h"

namespace animkiln::importers::definitions {
namespace {

void collect_parameters(const BlendTree& tree, std::set<std::string>& parameters) {
  for (const std::string& axis : {tree.x, tree.y}) {
    if (!axis.empty()) parameters.insert(axis);
  }
  for (const BlendTree& child : tree.children) collect_parameters(child, parameters);
}

void collect_stride_parameters(const Field& scene, std::set<std::string>& parameters) {
  const Field entities = scene.peek("entities");
  for (const Field entity : (entities.is_list() ? entities : Field()).items()) {
    for (const Field name : entity.peek("warp_stride").peek("velocity").one_or_more()) {
      if (name.is_text()) parameters.insert(name.text());
    }
  }
}

}  // namespace

// A scene may set a parameter for something that the game plays later, so all of them count.
ValueReader::ValueReader(const Context& context) {
  for (const Symbol& symbol : context.symbols()) {
    if (const auto* clip = symbol.as<PropertyClipDesc>()) {
      for (const TrackDesc& track : clip->tracks) {
        if (track.curve.type) track_types_[track.target].insert(*track.curve.type);
      }
    } else if (const auto* blend = symbol.as<BlendDesc>()) {
      collect_parameters(blend->tree, parameters_);
    } else if (const auto* controller = symbol.as<ControllerDesc>()) {
      for (const ControllerParameter& each : controller->parameters) parameters_.insert(each.name);
    } else if (const auto* matcher = symbol.as<MatcherDesc>()) {
      parameters_.insert(
          {matcher->velocity[0], matcher->velocity[1], matcher->facing[0], matcher->facing[1]});
      parameters_.insert(matcher->tags.begin(), matcher->tags.end());
      parameters_.erase("");
    } else if (symbol.section->key == "scenes") {
      collect_stride_parameters(symbol.field, parameters_);
    } else if (symbol.section->key == "blends" || symbol.section->key == "matchers" ||
               symbol.section->key == "controllers") {
      knows_every_parameter_ = false;
    }
  }
}

NamedValue ValueReader::property(const Field& member) const {
  const Target target = read_target(member.key_field());
  if (target.is_angle) return {target.name, read_degrees(member)};
  if (member.is_flag() && !target.type) return {target.name, member.flag()};

  std::optional<ValueType> type = target.type;
  const auto tracks = track_types_.find(target.name);
  if (!type && tracks != track_types_.end() && tracks->second.size() == 1) {
    type = *tracks->second.begin();
  }
  if (!type) type = settled_type(member);
  return {target.name, read_value(member, type.value_or(ValueType::color))};
}

NamedValue ValueReader::parameter(const Field& member) const {
  const std::string name = member.key_field().name();
  if (knows_every_parameter_ && !name.empty() && !parameters_.contains(name)) {
    const std::vector<std::string_view> known(parameters_.begin(), parameters_.end());
    member.key_field().unknown_name("parameter", known);
  }
  return {name, member.is_flag() ? Value(member.flag()) : Value(member.real())};
}

NamedValue ValueReader::setting(const CastMember& entity, const Field& member) const {
  bool is_property =
      !parameters_.contains(std::string(member.key())) &&
      (member.key().starts_with("transform.") || member.key().starts_with("sprite."));
  for (const Field own : entity.field.peek("properties").members()) {
    is_property = is_property || own.key() == member.key();
  }
  if (is_property) return property(member);
  if (parameters_.contains(std::string(member.key()))) entity.require_model(member);
  return parameter(member);
}

}  // namespace animkiln::importers::definitions

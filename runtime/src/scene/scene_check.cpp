#include <animkiln/animator.h>
#include <animkiln/scene.h>

#include <algorithm>

#include "runtime/src/curve/stored.h"
#include "runtime/src/host/containers.h"
#include "runtime/src/scene/checks.h"
#include "runtime/src/scene/views.h"

namespace animkiln::detail {
namespace {

/// Each entity's place in the list, by the hash of its name.
using Places = Map<std::uint64_t, std::size_t>;

Error about(std::string_view name, std::string_view cause) {
  return {std::string("entity \"").append(name).append("\" ").append(cause)};
}

bool are_valid(const Vector<NamedValueView>& values) {
  return std::all_of(values.begin(), values.end(), [](const NamedValueView& named) {
    return !named.name.empty() && is_valid(named.value);
  });
}

bool are_valid(const Vector<SceneMorphView>& morphs) {
  return std::ranges::all_of(morphs, [](const SceneMorphView& morph) {
    return is_finite(Vec2{morph.value, morph.weight});
  });
}

bool is_valid(const CueView& cue) {
  const float event_value = cue.event ? cue.event->value.value_or(0) : 0;
  if (cue.warp &&
      !(is_finite(cue.warp->target.point) && std::isfinite(cue.warp->target.heading.value_or(0))))
    return false;
  return is_time(cue.time) && are_valid(cue.set) && check_play(cue.options) &&
         are_valid(cue.morphs) && cue.layer.value_or(0) < max_layers &&
         is_finite(Vec3{cue.layer_weight.value_or(0), cue.ik_weight.value_or(0), event_value});
}

bool is_valid(const Sprite& sprite) {
  return is_finite(sprite.position) && is_finite(sprite.size) && std::isfinite(sprite.rotation) &&
         is_finite(sprite.tint) && is_finite(sprite.uv.min) && is_finite(sprite.uv.max);
}

bool is_valid(const SceneIkView& ik) {
  const IkGoal& goal = ik.goal;
  return goal.kind <= IkGoal::Kind::upright_look_at && is_finite(goal.target.point) &&
         is_finite(goal.pole.point) && is_finite(goal.forward) &&
         is_finite(Vec2{goal.limit, goal.weight});
}

bool is_valid(const FootPlanting& feet) {
  return is_finite(Vec3{feet.max_step, feet.max_tilt, feet.weight}) &&
         is_finite(feet.knee_forward) && is_time(feet.smooth);
}

bool has_valid_numbers(const SceneEntityView& entity) {
  const Ground ground = entity.ground.value_or(Ground{});
  const TrailOptions& trail = entity.trail_options;
  return is_finite(entity.transform) && std::isfinite(entity.speed) &&
         is_valid(entity.sprite.value_or(Sprite{})) && are_valid(entity.properties) &&
         are_valid(entity.parameters) && are_valid(entity.morphs) &&
         (!entity.plant_feet || is_valid(*entity.plant_feet)) && std::isfinite(ground.height) &&
         is_finite(ground.normal) && is_time(entity.emitter_options.delay) &&
         is_finite(trail.from.offset) && (!trail.to || is_finite(trail.to->offset)) &&
         std::all_of(entity.ik.begin(), entity.ik.end(),
                     [](const SceneIkView& ik) { return is_valid(ik); }) &&
         std::all_of(entity.layers.begin(), entity.layers.end(), [](const SceneLayerView& layer) {
           return is_finite(Vec2{layer.weight, layer.speed}) && is_time(layer.fade_out);
         });
}

Result<> check_entity(const SceneEntityView& entity, const Places& places) {
  if (!has_valid_numbers(entity)) return Error{"has a value that is not finite or not valid"};
  if (entity.layers.size() > max_layers) return Error{"has more than 16 layers"};
  if (!entity.joint.empty() && entity.parent.empty()) return Error{"has a joint but no parent"};
  for (const TweenDesc& tween : entity.tweens) {
    if (Result<> checked = check_tween(tween); !checked) return checked;
  }

  Vector<std::string_view> named = {entity.parent, entity.source, entity.target};
  for (const SceneIkView& ik : entity.ik) named.insert(named.end(), {ik.target, ik.pole});
  if (entity.follow) named.insert(named.end(), {entity.follow->source, entity.follow->target});
  for (const std::string_view name : named) {
    if (!name.empty() && !places.contains(Name(name).hash)) {
      return Error{std::string("names \"").append(name).append("\", which the scene lacks")};
    }
  }
  return entity.follow ? check_follow(entity.follow->options) : Result<>();
}

/// Walks up from each entity, and stops at one that an earlier walk has passed.
Result<> check_parents(const Vector<SceneEntityView>& entities, const Places& places) {
  Vector<std::size_t> passed_by(entities.size(), 0);
  for (std::size_t walk = 1; walk <= entities.size(); ++walk) {
    std::size_t at = walk - 1;
    while (passed_by[at] == 0 && !entities[at].parent.empty()) {
      passed_by[at] = walk;
      at = places.find(Name(entities[at].parent).hash)->second;
    }
    if (passed_by[at] == walk) return about(entities[at].name, "is in a cycle of parents");
  }
  return {};
}

}  // namespace

Result<> check_scene(const SceneView& scene) {
  if (!is_time(scene.duration.value_or(0))) return Error{"has a duration that is not valid"};
  Places places;
  for (const SceneEntityView& entity : scene.entities) {
    if (entity.name.empty()) return Error{"has an entity without a name"};
    if (!places.emplace(Name(entity.name).hash, places.size()).second) {
      return about(entity.name, "comes twice");
    }
  }
  for (const SceneEntityView& entity : scene.entities) {
    const Result<> checked = check_entity(entity, places);
    if (!checked) return about(entity.name, checked.error().message);
  }
  for (const CueView& cue : scene.cues) {
    if (!places.contains(Name(cue.entity).hash)) {
      return about(cue.entity, "has a cue, but is not in the scene");
    }
    if (!cue.attach.empty() && !places.contains(Name(cue.attach).hash))
      return about(cue.attach, "is a cue's new parent, but is not in the scene");
    if (cue.warp && !cue.warp->entity.empty() && !places.contains(Name(cue.warp->entity).hash))
      return about(cue.warp->entity, "is the target of a warp, but is not in the scene");
    if (!is_valid(cue)) {
      return about(cue.entity, "has a cue with a time or a value that is not valid");
    }
  }
  return check_parents(scene.entities, places);
}

}  // namespace animkiln::detail

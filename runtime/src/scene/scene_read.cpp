#include <animkiln/scene.h>

#include <bit>

#include "runtime/src/curve/stored.h"
#include "runtime/src/scene/checks.h"
#include "runtime/src/scene/stored.h"
#include "schemas/scene_generated.h"

namespace animkiln {
namespace {

using detail::read_tables;

std::string copy(const flatbuffers::String* stored) { return std::string(detail::to_view(stored)); }
Vec2 copy(const schema::Vec2* stored) { return std::bit_cast<Vec2>(*stored); }
Vec3 copy(const schema::Vec3* stored) { return std::bit_cast<Vec3>(*stored); }

Name name_of(std::uint64_t hash) { return std::bit_cast<Name>(hash); }

NamedValue read_value(const schema::NamedValue& stored) {
  return {copy(stored.name()), detail::from_stored(stored.value())};
}

Sprite read_sprite(const schema::SceneSprite& stored) {
  return {.position = copy(stored.position()),
          .size = copy(stored.size()),
          .rotation = stored.rotation(),
          .tint = std::bit_cast<Color>(*stored.tint()),
          .frame = stored.frame(),
          .uv = {copy(stored.uv_min()), copy(stored.uv_max())}};
}

SceneLayer read_layer(const schema::SceneLayer& stored) {
  return {copy(stored.play()), copy(stored.mask()), stored.weight(), stored.speed()};
}

void read_chains(const flatbuffers::Vector<std::uint64_t>* stored,
                 std::span<std::array<Name, 3>> chains) {
  const auto hashes = detail::array<std::uint64_t>(stored);
  for (std::size_t i = 0; i < hashes.size() && i / 3 < chains.size(); ++i) {
    chains[i / 3][i % 3] = name_of(hashes[i]);
  }
}

SceneIk read_ik(const schema::SceneIk& stored) {
  SceneIk ik{.goal = {.kind = static_cast<IkGoal::Kind>(stored.kind()),
                      .target = copy(stored.target()),
                      .pole = copy(stored.pole()),
                      .forward = copy(stored.forward()),
                      .limit = stored.limit(),
                      .weight = stored.weight()},
             .target = copy(stored.target_entity()),
             .pole = copy(stored.pole_entity())};
  read_chains(stored.joints(), {&ik.goal.joints, 1});
  return ik;
}

FootPlanting read_feet(const schema::SceneFeet& stored) {
  FootPlanting feet{.pelvis = name_of(stored.pelvis()),
                    .max_step = stored.max_step(),
                    .max_tilt = stored.max_tilt(),
                    .weight = stored.weight(),
                    .knee_forward = copy(stored.knee_forward())};
  read_chains(stored.legs(), feet.legs);
  return feet;
}

void read_effects(const schema::SceneEntity& stored, SceneEntity& entity) {
  if (const schema::SceneEmitter* emitter = stored.emitter()) {
    entity.emitter = copy(emitter->effect());
    entity.emitter_options = {.joint = name_of(emitter->joint()),
                              .delay = emitter->delay(),
                              .seed = detail::load_optional<std::uint32_t>(emitter->seed()),
                              .destroy_entity = emitter->destroy_entity()};
  }
  if (const schema::SceneTrail* trail = stored.trail()) {
    entity.trail = copy(trail->trail());
    entity.trail_options.from = {name_of(trail->from_joint()), copy(trail->from_offset())};
    if (trail->to_offset() != nullptr) {
      entity.trail_options.to = {name_of(trail->to_joint()), copy(trail->to_offset())};
    }
  }
}

SceneEntity read_entity(const schema::SceneEntity& stored) {
  SceneEntity entity{.name = copy(stored.name()),
                     .model = copy(stored.model()),
                     .parent = copy(stored.parent()),
                     .joint = copy(stored.joint()),
                     .properties = read_tables(stored.properties(), read_value),
                     .play = copy(stored.play()),
                     .speed = stored.speed(),
                     .parameters = read_tables(stored.parameters(), read_value),
                     .layers = read_tables(stored.layers(), read_layer),
                     .ik = read_tables(stored.ik(), read_ik),
                     .tweens = read_tables(stored.tweens(), detail::read_tween),
                     .source = copy(stored.source()),
                     .target = copy(stored.target())};
  if (stored.transform()) entity.transform = std::bit_cast<Transform>(*stored.transform());
  if (stored.sprite()) entity.sprite = read_sprite(*stored.sprite());
  if (stored.plant_feet()) entity.plant_feet = read_feet(*stored.plant_feet());
  if (stored.ground()) entity.ground = std::bit_cast<Ground>(*stored.ground());
  if (stored.follow()) entity.follow = detail::read_follow(*stored.follow());
  read_effects(stored, entity);
  return entity;
}

Cue read_cue(const schema::Cue& stored) {
  return {stored.time(), copy(stored.entity()), copy(stored.play()),
          detail::read_play(stored.options()), read_tables(stored.set(), read_value)};
}

template <class Table, class Visit>
void for_each(const flatbuffers::Vector<flatbuffers::Offset<Table>>* tables, Visit visit) {
  for (flatbuffers::uoffset_t i = 0; i < detail::count(tables); ++i) visit(*tables->Get(i));
}

Result<> check_size(const schema::Scene& scene, detail::CopyBudget budget) {
  if (detail::count(scene.entities()) > max_scene_entities) {
    return Error{"has more than 1048576 entities"};
  }
  const auto spend_on_value = [&](const schema::NamedValue& each) { budget.spend({each.name()}); };
  for_each(scene.entities(), [&](const schema::SceneEntity& entity) {
    budget.spend({entity.name(), entity.model(), entity.parent(), entity.joint(), entity.play(),
                  entity.source(), entity.target(),
                  entity.emitter() != nullptr ? entity.emitter()->effect() : nullptr,
                  entity.trail() != nullptr ? entity.trail()->trail() : nullptr});
    budget.spend_on(entity.follow());
    for_each(entity.properties(), spend_on_value);
    for_each(entity.parameters(), spend_on_value);
    for_each(entity.layers(), [&](auto& layer) { budget.spend({layer.play(), layer.mask()}); });
    for_each(entity.ik(), [&](auto& ik) { budget.spend({ik.target_entity(), ik.pole_entity()}); });
    for_each(entity.tweens(), [&](auto& /*tween*/) { budget.spend({}); });
  });
  for_each(scene.cues(), [&](const schema::Cue& cue) {
    budget.spend({cue.entity(), cue.play()});
    for_each(cue.set(), spend_on_value);
  });
  return budget.check();
}

}  // namespace

Result<Scene> Scene::from(const Asset& asset) {
  const auto stored = detail::checked_root<schema::Scene>(asset, asset_kind);
  if (!stored) return stored.error();
  const Scene scene(asset);
  Result<> checked = check_size(**stored, detail::CopyBudget(asset));
  if (checked) checked = detail::check_scene(scene.describe());
  if (!checked) return asset.error(checked.error().message);
  return scene;
}

SceneDesc Scene::describe() const {
  const auto& stored = detail::root<schema::Scene>(*this);
  return {read_tables(stored.entities(), read_entity), read_tables(stored.cues(), read_cue)};
}

}  // namespace animkiln

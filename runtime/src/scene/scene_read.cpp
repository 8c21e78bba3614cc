#include <animkiln/scene.h>

#include <bit>

#include "runtime/src/curve/stored.h"
#include "runtime/src/scene/checks.h"
#include "runtime/src/scene/stored.h"
#include "runtime/src/scene/views.h"
#include "schemas/scene_generated.h"

namespace animkiln {
namespace {

using detail::read_tables;
using detail::to_view;

Vec2 copy(const schema::Vec2* stored) { return std::bit_cast<Vec2>(*stored); }
Vec3 copy(const schema::Vec3* stored) { return std::bit_cast<Vec3>(*stored); }

Name name_of(std::uint64_t hash) { return std::bit_cast<Name>(hash); }

// Each of these lambdas fills in a public description, or its mirror from `views.h`.
constexpr auto read_value = [](const schema::NamedValue& stored, auto& named) {
  named.name = to_view(stored.name());
  named.value = detail::from_stored(stored.value());
};

Sprite read_sprite(const schema::SceneSprite& stored) {
  return {.position = copy(stored.position()),
          .size = copy(stored.size()),
          .rotation = stored.rotation(),
          .tint = std::bit_cast<Color>(*stored.tint()),
          .frame = stored.frame(),
          .uv = {copy(stored.uv_min()), copy(stored.uv_max())},
          .image = name_of(stored.image())};
}

constexpr auto read_layer = [](const schema::SceneLayer& stored, auto& layer) {
  layer.play = to_view(stored.play());
  layer.mask = to_view(stored.mask());
  layer.weight = stored.weight();
  layer.speed = stored.speed();
  layer.space = stored.model_space() ? LayerSpace::model : LayerSpace::local;
  layer.fade_out = stored.fade_out();
};

constexpr auto read_morph = [](const schema::SceneMorph& stored, auto& morph) {
  morph.name = to_view(stored.name());
  morph.value = stored.value();
  morph.weight = stored.weight();
};

constexpr auto read_drive = [](const schema::SceneDrive& stored, auto& drive) {
  drive.curve = to_view(stored.curve());
  drive.property = to_view(stored.property());
};

constexpr auto read_event = [](const schema::Event& stored, auto& event) {
  event.name = to_view(stored.name());
  event.value = stored.value();
  event.text = to_view(stored.text());
};

void read_chains(const flatbuffers::Vector<std::uint64_t>* stored,
                 std::span<std::array<Name, 3>> chains) {
  const auto hashes = detail::array<std::uint64_t>(stored);
  for (std::size_t i = 0; i < hashes.size() && i / 3 < chains.size(); ++i) {
    chains[i / 3][i % 3] = name_of(hashes[i]);
  }
}

constexpr auto read_ik = [](const schema::SceneIk& stored, auto& ik) {
  ik.goal = {.kind = static_cast<IkGoal::Kind>(stored.kind()),
             .target = copy(stored.target()),
             .pole = copy(stored.pole()),
             .forward = copy(stored.forward()),
             .limit = stored.limit(),
             .weight = stored.weight()};
  ik.target = to_view(stored.target_entity());
  ik.pole = to_view(stored.pole_entity());
  read_chains(stored.joints(), {&ik.goal.joints, 1});
};

FootPlanting read_feet(const schema::SceneFeet& stored) {
  FootPlanting feet{.pelvis = name_of(stored.pelvis()),
                    .max_step = stored.max_step(),
                    .max_tilt = stored.max_tilt(),
                    .weight = stored.weight(),
                    .knee_forward = copy(stored.knee_forward()),
                    .smooth = stored.smooth()};
  read_chains(stored.legs(), feet.legs);
  return feet;
}

StrideWarp read_stride(const schema::SceneStride& stored) {
  StrideWarp warp{.pelvis = name_of(stored.pelvis()),
                  .velocity = {name_of(stored.velocity_x()), name_of(stored.velocity_z())},
                  .chest = name_of(stored.chest()),
                  .scales_stride = stored.scales_stride()};
  read_chains(stored.legs(), warp.legs);
  return warp;
}

constexpr auto read_limit = [](const schema::SceneJointLimit& stored, JointLimit& limit) {
  limit = {name_of(stored.joint()), copy(stored.hinge()), stored.min(), stored.max()};
};

constexpr auto read_effects = [](const schema::SceneEntity& stored, auto& entity) {
  if (const schema::SceneEmitter* emitter = stored.emitter()) {
    entity.emitter = to_view(emitter->effect());
    entity.emitter_options = {.joint = name_of(emitter->joint()),
                              .delay = emitter->delay(),
                              .seed = detail::load_optional<std::uint32_t>(emitter->seed()),
                              .destroy_entity = emitter->destroy_entity()};
  }
  if (const schema::SceneTrail* trail = stored.trail()) {
    entity.trail = to_view(trail->trail());
    entity.trail_options.from = {name_of(trail->from_joint()), copy(trail->from_offset())};
    if (trail->to_offset() != nullptr) {
      entity.trail_options.to = {name_of(trail->to_joint()), copy(trail->to_offset())};
    }
  }
};

constexpr auto read_entity = [](const schema::SceneEntity& stored, auto& entity) {
  entity.name = to_view(stored.name());
  entity.model = to_view(stored.model());
  entity.parent = to_view(stored.parent());
  entity.joint = to_view(stored.joint());
  entity.play = to_view(stored.play());
  entity.source = to_view(stored.source());
  entity.target = to_view(stored.target());
  entity.speed = stored.speed();
  read_tables(stored.properties(), entity.properties, read_value);
  read_tables(stored.parameters(), entity.parameters, read_value);
  read_tables(stored.layers(), entity.layers, read_layer);
  read_tables(stored.ik(), entity.ik, read_ik);
  read_tables(stored.morphs(), entity.morphs, read_morph);
  read_tables(stored.drives(), entity.drives, read_drive);
  read_tables(stored.tweens(), entity.tweens,
              [](const auto& table, TweenDesc& tween) { tween = detail::read_tween(table); });
  read_tables(stored.joint_limits(), entity.joint_limits, read_limit);
  if (stored.stride_warp()) entity.stride_warp = read_stride(*stored.stride_warp());
  if (stored.transform()) entity.transform = std::bit_cast<Transform>(*stored.transform());
  if (stored.sprite()) entity.sprite = read_sprite(*stored.sprite());
  if (stored.plant_feet()) entity.plant_feet = read_feet(*stored.plant_feet());
  if (stored.ground()) entity.ground = std::bit_cast<Ground>(*stored.ground());
  if (stored.follow()) detail::read_follow(*stored.follow(), entity.follow.emplace());
  read_effects(stored, entity);
};

constexpr auto read_cue = [](const schema::Cue& stored, auto& cue) {
  cue.time = stored.time();
  cue.entity = to_view(stored.entity());
  cue.play = to_view(stored.play());
  cue.options = detail::read_play(stored.options());
  read_tables(stored.set(), cue.set, read_value);
  cue.state = to_view(stored.state());
  cue.layer = stored.layer();
  cue.layer_weight = stored.layer_weight();
  cue.ik = stored.ik();
  cue.ik_weight = stored.ik_weight();
  read_tables(stored.morphs(), cue.morphs, read_morph);
  cue.attach = to_view(stored.attach());
  cue.joint = to_view(stored.joint());
  cue.detach = stored.detach();
  if (stored.event() != nullptr) {
    cue.event = typename decltype(cue.event)::value_type{};
    read_event(*stored.event(), *cue.event);
  }
  if (const schema::CueWarp* warp = stored.warp()) {
    cue.warp = typename decltype(cue.warp)::value_type{
        {name_of(warp->window()), copy(warp->point()), {}, warp->heading()}};
    cue.warp->entity = to_view(warp->entity());
  }
};

template <class Desc>
Desc read_scene(const Scene& scene) {
  const auto& stored = detail::root<schema::Scene>(scene);
  Desc desc;
  read_tables(stored.entities(), desc.entities, read_entity);
  read_tables(stored.cues(), desc.cues, read_cue);
  desc.exact = stored.exact();
  desc.duration = stored.duration();
  return desc;
}

template <class Table, class Visit>
void for_each(const flatbuffers::Vector<flatbuffers::Offset<Table>>* tables, Visit visit) {
  for (flatbuffers::uoffset_t i = 0; i < detail::count(tables); ++i) visit(*tables->Get(i));
}

Result<> check_size(const schema::Scene& scene, detail::CopyBudget budget) {
  if (detail::count(scene.entities()) > max_scene_entities) {
    return Error{"has more than 1048576 entities"};
  }
  const auto spend_on_value = [&](const auto& each) { budget.spend({each.name()}); };
  for_each(scene.entities(), [&](const schema::SceneEntity& entity) {
    budget.spend({entity.name(), entity.model(), entity.parent(), entity.joint(), entity.play(),
                  entity.source(), entity.target(),
                  entity.emitter() != nullptr ? entity.emitter()->effect() : nullptr,
                  entity.trail() != nullptr ? entity.trail()->trail() : nullptr});
    budget.spend_on(entity.follow());
    for_each(entity.properties(), spend_on_value);
    for_each(entity.parameters(), spend_on_value);
    for_each(entity.morphs(), spend_on_value);
    for_each(entity.drives(),
             [&](auto& drive) { budget.spend({drive.curve(), drive.property()}); });
    for_each(entity.layers(), [&](auto& layer) { budget.spend({layer.play(), layer.mask()}); });
    for_each(entity.ik(), [&](auto& ik) { budget.spend({ik.target_entity(), ik.pole_entity()}); });
    for_each(entity.joint_limits(), [&](auto& /*limit*/) { budget.spend({}); });
    for_each(entity.tweens(), [&](auto& /*tween*/) { budget.spend({}); });
  });
  for_each(scene.cues(), [&](const schema::Cue& cue) {
    budget.spend({cue.entity(), cue.play(), cue.state(), cue.attach(), cue.joint()});
    if (cue.event() != nullptr) budget.spend({cue.event()->name(), cue.event()->text()});
    if (cue.warp() != nullptr) budget.spend({cue.warp()->entity()});
    for_each(cue.morphs(), spend_on_value);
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
  if (checked) checked = detail::check_scene(detail::view_scene(scene));
  if (!checked) return asset.error(checked.error().message);
  return scene;
}

SceneDesc Scene::describe() const { return read_scene<SceneDesc>(*this); }

detail::SceneView detail::view_scene(const Scene& scene) { return read_scene<SceneView>(scene); }

std::optional<ClipEvent> detail::find_cue_event(const Scene& scene, Name name, std::size_t index) {
  const auto* cues = root<schema::Scene>(scene).cues();
  const auto fires_it = [&](const schema::Cue* cue) {
    return cue != nullptr && cue->event() != nullptr && Name(to_view(cue->event()->name())) == name;
  };
  const schema::Cue* cue = item(cues, index);
  for (std::size_t i = 0; !fires_it(cue); cue = item(cues, i++)) {
    if (i == count(cues)) return std::nullopt;
  }
  ClipEvent event{cue->time()};
  read_event(*cue->event(), event);
  return event;
}

}  // namespace animkiln

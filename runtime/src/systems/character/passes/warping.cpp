#include <animkiln/character.h>
#include <animkiln/hierarchy.h>
#include <animkiln/warp.h>

#include <algorithm>
#include <cmath>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/graph/playing_clips.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/math/portable.h"
#include "runtime/src/saved/pass_codec.h"
#include "runtime/src/systems/character/passes/chains.h"
#include "runtime/src/systems/character/passes/pass.h"
#include "runtime/src/warping/stride_warp.h"
#include "runtime/src/warping/target_warp.h"

namespace animkiln {
namespace detail {
namespace {

/// A gait's velocity is its mean over this many of its seconds, which evens out each step's surge.
constexpr double gait_span = 0.5;
/// A window is looked for this often, since a controller may enter and leave its clip in one
/// update.
constexpr double look_interval = 0.1;

struct Warping {
  struct Target {
    Name window;  ///< Empty for none.
    Entity entity;
    Vec3 point;
    float heading = 0;
    float turned = 0;
    std::uint16_t has_heading = 0;
    std::uint16_t has_begun = 0;  ///< Its clip has been seen to play.
  } target;
  struct Stride {
    Name pelvis;  ///< Empty for none.
    std::array<std::array<Name, 3>, 2> legs{};
    std::array<Name, 2> velocity{};
    Name chest;
    std::uint64_t scales = 0;
  } stride;
  StrideFit fit;

  std::optional<StrideRig> rig;
  Matrix parent;
  Matrix target_space;
  std::optional<WarpedStretch> stretch;  ///< Within one advance.

  auto saved_fields() { return std::tie(target, stride, fit); }
};

Result<StrideRig> bind_stride(const Model& model, const Warping::Stride& stride) {
  const Result<std::uint16_t> pelvis = find_ik_joint(model, stride.pelvis, "pelvis");
  if (!pelvis) return pelvis.error();
  StrideRig rig{.pelvis = *pelvis, .chest = *pelvis};
  for (std::size_t side = 0; side < rig.legs.size(); ++side) {
    const Result<Chain> leg = bind_chain(model, stride.legs[side]);
    if (!leg) return leg.error();
    if (const Result<> below = check_below(model, *pelvis, (*leg)[0]); !below) return below.error();
    rig.legs[side] = *leg;
  }
  if (stride.chest.empty()) return rig;
  const Result<std::uint16_t> chest = find_ik_joint(model, stride.chest, "chest");
  if (!chest) return chest.error();
  if (const Result<> below = check_below(model, *pelvis, *chest); !below) return below.error();
  rig.chest = *chest;
  return rig;
}

/// The next opening of a window in the heaviest clip that has one ahead. The clip's clock is taken
/// `shift` seconds from now, and runs for `dt`.
std::optional<WarpedStretch> find_stretch(const Playback& playback, Name name, double shift,
                                          double dt) {
  std::optional<WarpedStretch> found;
  float heaviest = -1;
  const auto consider = [&](const PlayingClip& playing, const Inherited& from) {
    const double rate = from.running ? playing.rate : 0;
    if (from.fading_out || playing.weight < heaviest || rate < 0) return;
    const double start = playing.position + (from.delay > 0 ? 0 : shift * rate);
    const double played = from.delay > 0 ? std::max(shift + dt - from.delay, 0.0) : dt;
    for (Window window : playing.clip.windows) {
      if (window.name != name || window.end <= window.start) continue;
      if (window.end <= start + time_epsilon && playing.timeline.repeats()) {
        window.start += playing.timeline.period();
        window.end += playing.timeline.period();
      }
      if (window.end <= start + time_epsilon ||
          (playing.weight == heaviest && window.end >= found->window.end))
        continue;
      heaviest = playing.weight;
      found = {&playing.clip.root, playing.timeline, window, start, start + played * rate};
    }
  };
  for_each_clip(playback, playback.records.root, {.rate = playback.records.speed}, consider);
  return found;
}

Vec3 gait_velocity(const Playback& playback) {
  Vec3 sum;
  const auto add = [&](const PlayingClip& playing, const Inherited& from) {
    if (playing.clip.root.empty() || !from.running) return;
    const auto until = [&](double offset) {
      const double time = playing.position + offset;
      return playing.timeline.repeats() ? time : std::clamp(time, 0.0, playing.timeline.duration);
    };
    const double begin = until(-gait_span / 2);
    const double end = until(gait_span / 2);
    const Motion back = playing.clip.root.swept(playing.timeline, {until(0), begin});
    const Motion ahead = playing.clip.root.swept(playing.timeline, {until(0), end});
    sum += Vec3{ahead.x - back.x, 0, ahead.z - back.z} *
           static_cast<float>(playing.weight * playing.rate / (end - begin));
  };
  for_each_clip(playback, playback.records.root, {.rate = playback.records.speed}, add);
  return sum;
}

class WarpingPass final : public PassWith<Warping> {
 public:
  static constexpr SystemId id = system_id(PassId::warping);

  explicit WarpingPass(World& world) : PassWith(world) {}

  InlineStages stages_of(Entity entity) const override {
    return {.root_motion = states_.find(entity) != nullptr};
  }
  bool reads_parameter(Entity entity, Name parameter) const override {
    const Warping* state = states_.find(entity);
    return state != nullptr && std::ranges::count(state->stride.velocity, parameter) > 0;
  }

  void begin_update() override {
    for (std::size_t row = 0; row < states_.size(); ++row)
      locate(states_.entities()[row], states_.components()[row]);
  }
  void locate(Entity entity, Warping& state) const {
    const Entity other = state.target.entity;
    if (other && !world_.alive(other)) state.target = {};
    state.parent = parent_matrix(world_, entity);
    state.target_space = state.target.entity ? world_matrix(world_, other) : Matrix{};
  }

  double longest_advance(Entity entity) const override {
    const Warping* state = states_.find(entity);
    return state != nullptr && !state->target.window.empty() ? look_interval : HUGE_VAL;
  }

  bool has_window_ahead(Entity entity, Name window) const {
    BlendMixer mixer;
    return find_stretch(playback(characters_.find(entity), mixer), window, 0, 0).has_value();
  }

  void before_advance(Entity entity, const CharacterSlot& slot, const Interval& interval,
                      AdvanceScratch& /*scratch*/) override {
    Warping* state = states_.find(entity);
    if (state == nullptr || state->target.window.empty()) return;
    BlendMixer mixer;
    state->stretch = find_stretch(playback(slot, mixer), state->target.window, 0, interval.dt);
  }

  void edit_root_motion(Entity entity, const CharacterSlot& slot, Motion& motion,
                        double dt) override {
    if (Warping* state = states_.find(entity)) warp(entity, slot, *state, motion, dt);
  }

  void foresee_root_motion(Entity entity, const CharacterSlot& slot, Motion& motion,
                           double dt) const override {
    const Warping* state = states_.find(entity);
    if (state == nullptr) return;
    Warping copy = *state;
    locate(entity, copy);
    BlendMixer mixer;
    copy.stretch = find_stretch(playback(slot, mixer), copy.target.window, 0, dt);
    warp(entity, slot, copy, motion, dt);
  }

  void edit_model_poses(double /*dt*/) override {
    in_parallel("animkiln: stride task", states_.size(), [&](std::size_t begin, std::size_t end) {
      for (const Entity entity : states_.entities().subspan(begin, end - begin)) {
        if (const CharacterSlot slot = fresh_pose(entity)) edit_pose_now(entity, slot);
      }
    });
    for (std::size_t row = states_.size(); row-- > 0;) {
      const Warping& state = states_.components()[row];
      if (!state.target.window.empty() || !state.stride.pelvis.empty()) continue;
      const Entity entity = states_.entities()[row];
      world_.remove<Warping>(entity);
      characters_.refresh_passes(entity);
    }
  }

  void edit_pose_now(Entity entity, const CharacterSlot& slot) override {
    const Warping* state = states_.find(entity);
    const Model& model = *slot.crowd->model;
    if (state != nullptr && state->rig)
      warp_pose(model, {model.subtree_ends(), slot.matrices()}, *state->rig, state->fit);
  }

  void rebind() override {
    PassWith::rebind();
    begin_update();
  }

 private:
  void bind(const Model* model, Warping& state) override {
    state.rig.reset();
    if (model == nullptr || state.stride.pelvis.empty()) return;
    if (const Result<StrideRig> rig = bind_stride(*model, state.stride)) state.rig = *rig;
  }

  Playback playback(const CharacterSlot& slot, BlendMixer& mixer) const {
    return {slot.character().records, characters_.binder().library(), mixer};
  }

  void warp(Entity entity, const CharacterSlot& slot, Warping& state, Motion& motion,
            double dt) const {
    BlendMixer mixer;
    const Matrix to_model = inverse(placement(entity, state.parent));
    Motion warped = motion;
    state.fit = {};
    const bool is_aimed =
        !state.target.window.empty() && aim(state, playback(slot, mixer), to_model, warped, dt);
    if (state.rig && !is_aimed) {
      const NodeRecords& records = slot.character().records;
      const Vec3 wanted{records.parameter(state.stride.velocity[0]), 0,
                        records.parameter(state.stride.velocity[1])};
      state.fit =
          fit_stride(gait_velocity(playback(slot, mixer)), transform_vector(to_model, wanted),
                     state.stride.scales != 0, !state.stride.chest.empty());
      warped = redirected(motion, state.fit.turn);
      warped.x *= state.fit.scale;
      warped.z *= state.fit.scale;
    }
    if (warped.is_finite()) motion = warped;
  }

  /// Whether the window was open.
  static bool aim(Warping& state, const Playback& playback, const Matrix& to_model, Motion& motion,
                  double dt) {
    Warping::Target& target = state.target;
    std::optional<WarpedStretch> stretch = std::exchange(state.stretch, {});
    if (!stretch && target.has_begun != 0) target = {};
    // Its clip may have started within the advance.
    if (!stretch && !target.window.empty())
      stretch = find_stretch(playback, target.window, -dt, dt);
    if (!stretch) return false;
    target.has_begun = 1;
    if (stretch->to <= std::max(stretch->from, stretch->window.start)) return false;

    const Matrix space = to_model * state.target_space;
    const Vec3 facing = transform_vector(
        space, {detail::portable::sin(target.heading), 0, detail::portable::cos(target.heading)});
    motion = warp_motion(motion, *stretch, transform_point(space, target.point),
                         target.has_heading != 0
                             ? std::optional(detail::portable::atan2(facing.x, facing.z))
                             : std::nullopt,
                         target.turned);
    if (stretch->to >= stretch->window.end - time_epsilon || !motion.is_finite()) target = {};
    return true;
  }
};

void put_warping(World& world, Entity entity, Warping state) {
  auto& pass = use_system<WarpingPass>(world);
  pass.locate(entity, state);
  pass.put(entity, state);
}

Warping warping_of(const World& world, Entity entity) {
  const Warping* old = world.find<Warping>(entity);
  return old != nullptr ? *old : Warping{};
}

void exchange_warping(Archive& archive, World& world, Entity entity) {
  Warping state = archive.saves() ? world.get<Warping>(entity) : Warping{};
  Warping::Target& target = state.target;
  if (archive.flag(!target.window.empty())) {
    archive(target.window, target.entity, target.point, target.heading, target.turned,
            target.has_heading, target.has_begun);
  }
  Warping::Stride& stride = state.stride;
  if (archive.flag(!stride.pelvis.empty()))
    archive(stride.pelvis, stride.legs, stride.velocity, stride.chest, stride.scales);
  if (archive.loads_onto(entity)) put_warping(world, entity, state);
}

Error cannot_warp(Entity entity, std::string_view cause) {
  return {(describe(entity) + " cannot be warped: ").append(cause)};
}

}  // namespace

constinit const PassCodec warping_codec = codec_for<Warping>(exchange_warping);

}  // namespace detail

Result<> warp_to(World& world, Entity entity, const WarpTarget& target) {
  using detail::cannot_warp;
  if (model_of(world, entity) == nullptr) return cannot_warp(entity, "it has no model");
  if (target.window.empty()) return cannot_warp(entity, "that needs a window's name");
  if (!is_finite(target.point) || !std::isfinite(target.heading.value_or(0)))
    return cannot_warp(entity, "the target is not finite");
  if (target.entity && !world.alive(target.entity))
    return cannot_warp(entity, "the target's entity has gone");
  detail::Warping state = detail::warping_of(world, entity);
  const bool has_begun =
      detail::use_system<detail::WarpingPass>(world).has_window_ahead(entity, target.window);
  const float turned = has_begun && state.target.window == target.window ? state.target.turned : 0;
  state.target = {target.window, target.entity,
                  target.point,  target.heading.value_or(0),
                  turned,        target.heading.has_value(),
                  has_begun};
  detail::put_warping(world, entity, state);
  return {};
}

void cancel_warp(World& world, Entity entity) {
  if (!detail::expect_alive(world, entity, "cancel_warp")) return;
  if (auto* state = world.find<detail::Warping>(entity)) state->target = {};
}

Result<> warp_stride(World& world, Entity entity, const StrideWarp& warp) {
  const Model* model = model_of(world, entity);
  if (model == nullptr) return detail::cannot_warp(entity, "it has no model");
  detail::Warping state = detail::warping_of(world, entity);
  state.stride = {warp.pelvis, warp.legs, warp.velocity, warp.chest, warp.scales_stride};
  if (const auto rig = detail::bind_stride(*model, state.stride); !rig) return rig.error();
  detail::put_warping(world, entity, state);
  return {};
}

void stop_warping_stride(World& world, Entity entity) {
  if (!detail::expect_alive(world, entity, "stop_warping_stride")) return;
  if (auto* state = world.find<detail::Warping>(entity)) {
    state->stride = {};
    state->rig.reset();
  }
}

}  // namespace animkiln

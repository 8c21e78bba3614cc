#include <animkiln/animator.h>
#include <animkiln/blend.h>
#include <animkiln/character.h>
#include <animkiln/ik.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <stdexcept>

#include "importers/source/model.h"
#include "tests/bench/race.h"

// `character`: a 2D blend, a masked layer, root motion and two legs of IK, against ozz's jobs and a
// crowd that blends two clips. The model may be any, so its legs and upper body are found by their
// shape.
namespace animkiln::bench {
namespace {

constexpr std::size_t crowd_size = 1000;
constexpr float layer_weight = 0.8F;

template <class T>
T must(const Result<T>& result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return *result;
}

std::vector<Matrix> rest_matrices(const Model& model) {
  World world;
  const std::span<const Matrix> rest = joint_matrices(world, spawn_model(world, model));
  return {rest.begin(), rest.end()};
}

bool holds(const Model& model, std::size_t top, std::size_t joint) {
  return joint >= top && joint < model.subtree_ends()[top];
}

/// The chain of two bones that reaches down the farthest, apart from another leg.
std::optional<Leg> find_leg(const Model& model, const std::optional<Leg>& other) {
  const std::vector<Matrix> rest = rest_matrices(model);
  const auto drop = [&](std::size_t top, std::size_t end) {
    return rest[top].position().y - rest[end].position().y;
  };
  std::optional<Leg> best;
  float longest = 0;
  for (std::size_t ankle = 0; ankle < model.joint_count(); ++ankle) {
    const int knee = model.parents()[ankle];
    const int hip = knee < 0 ? -1 : model.parents()[knee];
    if (hip < 0) continue;
    if (other && (holds(model, hip, (*other)[0]) || holds(model, (*other)[0], hip))) continue;
    const float shorter = std::min(drop(hip, knee), drop(knee, ankle));
    if (shorter <= longest) continue;
    longest = shorter;
    best = Leg{static_cast<std::size_t>(hip), static_cast<std::size_t>(knee), ankle};
  }
  return best;
}

/// The largest subtree without a leg in it.
source::Mask upper_body(const Model& model, const std::array<Leg, 2>& legs) {
  std::size_t top = 0;
  std::size_t size = 0;
  for (std::size_t joint = 0; joint < model.joint_count(); ++joint) {
    const bool has_leg = holds(model, joint, legs[0][2]) || holds(model, joint, legs[1][2]);
    if (has_leg || model.subtree_ends()[joint] - joint <= size) continue;
    top = joint;
    size = model.subtree_ends()[joint] - joint;
  }
  source::Mask mask{"upper", std::vector<float>(model.joint_count())};
  std::fill_n(mask.weights.begin() + static_cast<std::ptrdiff_t>(top), size, 1.0F);
  return mask;
}

/// The same clips, each with two footsteps and a root that travels along a curve.
Subject with_gaits(const Subject& subject, const std::array<Leg, 2>& legs) {
  source::Model model = *subject.source;
  model.meshes.clear();
  model.masks = {upper_body(subject.model, legs)};
  for (source::Clip& clip : model.clips) {
    clip.events = {{0.25 * clip.duration, "step"}, {0.75 * clip.duration, "step"}};
    clip.root_motion.clear();
    for (int key = 0; key <= 30; ++key) {
      const float yaw = 0.01F * static_cast<float>(key);
      clip.root_motion.push_back({4 - 4 * std::cos(yaw), 4 * std::sin(yaw), yaw});
    }
  }
  return make_subject(std::move(model), subject.codec);
}

/// A space for each clip, with it in the middle and the next four round it.
Bundle make_spaces(const std::vector<Clip>& clips) {
  constexpr Vec2 places[] = {{0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  BundleBuilder builder;
  for (std::size_t first = 0; first < clips.size(); ++first) {
    BlendTree space{.x = "x", .y = "y"};
    for (const Vec2 at : places) {
      const Clip& clip = clips[(first + space.children.size()) % clips.size()];
      space.children.push_back({std::string(clip.name()), at});
    }
    builder.add(std::to_string(first), encode(BlendDesc{space}));
  }
  return must(builder.finish());
}

struct Characters {
  World world;
  std::vector<Entity> entities;
  Troupe troupe;
};

void spawn_characters(const Subject& subject, const std::array<Leg, 2>& legs, Characters& out) {
  const Model& model = subject.model;
  const std::vector<Matrix> rest = rest_matrices(model);
  const Bundle bundle = make_spaces(subject.clips);
  const std::vector<Asset> spaces = bundle.assets();
  out.troupe = {{}, legs, model.mask(0).weights, layer_weight};
  Dice dice;
  const auto between = [&](double low, double high) {
    return static_cast<float>(low + (high - low) * dice.next());
  };
  for (std::size_t i = 0; i < crowd_size; ++i) {
    const Entity entity = out.entities.emplace_back(spawn_model(out.world, model));
    Troupe::Member& member = out.troupe.members.emplace_back();
    Animator& animator = out.world.get<Animator>(entity);
    animator.set("x", between(-0.7, 0.7));
    animator.set("y", between(-0.7, 0.7));
    must(animator.play(spaces[dice.clip_time(subject).clip], {.loop = LoopMode::loop}));
    animator.set_phase(member.phase = dice.next());
    for (const auto& [name, weight] : animator.weights()) {
      const auto clip = std::ranges::find(subject.clips, name, &Clip::name);
      if (weight > 0) member.blend.emplace_back(clip - subject.clips.begin(), weight);
    }
    member.layer = dice.clip_time(subject);
    must(animator.play_layer(0, subject.clips[member.layer.clip], {"upper", layer_weight},
                             {.loop = LoopMode::loop, .time = member.layer.time}));
    for (std::size_t leg = 0; leg < legs.size(); ++leg) {
      const auto [hip, knee, ankle] = legs[leg];
      member.targets[leg] = lerp(rest[ankle].position(), rest[hip].position(), between(0, 0.3));
      member.poles[leg] = rest[knee].position() + Vec3{0, 0, 1};
      must(add_ik(
          out.world, entity,
          IkGoal::two_bone({model.joint_name(hip), model.joint_name(knee), model.joint_name(ankle)},
                           member.targets[leg], member.poles[leg])));
    }
  }
}

/// The two solvers roll a leg in their own ways, so of a leg only the ankle is compared.
void check_characters(const Subject& subject, const Characters& ours, Peer& peer,
                      std::vector<Vec3> theirs) {
  const std::size_t joints = subject.model.joint_count();
  for (std::size_t i = 0; i < crowd_size; ++i) {
    const Troupe::Member& member = ours.troupe.members[i];
    const double phase = ours.world.find<Animator>(ours.entities[i])->phase();
    const ClipTime layer = member.layer;
    std::vector<ClipTime> times{
        {layer.clip, advanced(layer.time, subject.clips[layer.clip].duration())}};
    for (const auto& [clip, weight] : member.blend)
      times.push_back({clip, phase * subject.clips[clip].duration()});
    const std::vector<Vec3> wanted = positions(joint_matrices(ours.world, ours.entities[i]));
    const std::span<Vec3> got = std::span(theirs).subspan(i * joints, joints);
    for (const auto& [hip, knee, ankle] : ours.troupe.legs) {
      for (std::size_t j = hip + 1; j < subject.model.subtree_ends()[hip]; ++j) {
        if (j != ankle) got[j] = wanted[j];
      }
    }
    require_near(wanted, got, allowed_gap(subject, peer, times));
  }
}

Workload character(const Subject& plain) {
  const std::optional<Leg> left = find_leg(plain.model, {});
  const std::optional<Leg> right = find_leg(plain.model, left);
  if (!left || !right) return {};
  const Subject subject = with_gaits(plain, {*left, *right});
  const auto ours = std::make_shared<Characters>();
  spawn_characters(subject, {*left, *right}, *ours);
  Workload workload = against_peers(
      subject, "character", crowd_size, {[ours] { ours->world.update(frame_time); }},
      [&](Peer& peer) { return peer.troupe(ours->troupe); },
      [&](Peer& peer, const Side& side) { check_characters(subject, *ours, peer, side.result()); });
  workload.baseline_is = "the two-clip crowd";
  workload.baseline = world_crowd(plain, random_crowd(plain, crowd_size)).run;
  return workload;
}

const WithEachCodec registration("character", character);

}  // namespace
}  // namespace animkiln::bench

#include <animkiln/animator.h>
#include <animkiln/blend.h>
#include <animkiln/character.h>
#include <animkiln/ik.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <random>
#include <stdexcept>

#include "importers/source/model.h"
#include "tests/bench/bench.h"

// `character`: a 2D blend, a masked layer, root motion and two legs of IK, against a crowd that
// blends two clips. The model may be any, so its legs and upper body are found by their shape.
namespace animkiln::bench {
namespace {

constexpr std::size_t crowd_size = 1000;
constexpr double frame = 1.0 / 60;

using Leg = std::array<std::size_t, 3>;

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
  return make_subject(std::move(model));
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

class Cast {
 public:
  explicit Cast(const Subject& subject) : subject_(subject) {}

  float between(float low, float high) {
    return std::uniform_real_distribution<float>(low, high)(random_);
  }
  std::size_t any_index() { return random_() % subject_.clips.size(); }
  const Clip& any_clip() { return subject_.clips[any_index()]; }
  PlayOptions any_time() { return {.loop = LoopMode::loop, .time = between(0, 100)}; }

 private:
  const Subject& subject_;
  std::mt19937 random_{1};
};

void spawn_characters(World& world, const Subject& subject, const std::array<Leg, 2>& legs) {
  const Model& model = subject.model;
  const std::vector<Matrix> rest = rest_matrices(model);
  const Bundle bundle = make_spaces(subject.clips);
  const std::vector<Asset> spaces = bundle.assets();
  Cast cast(subject);
  for (std::size_t i = 0; i < crowd_size; ++i) {
    const Entity entity = spawn_model(world, model);
    Animator& animator = world.get<Animator>(entity);
    animator.set("x", cast.between(-0.7F, 0.7F));
    animator.set("y", cast.between(-0.7F, 0.7F));
    must(animator.play(spaces[cast.any_index()], cast.any_time()));
    must(animator.play_layer(0, cast.any_clip(), {"upper", 0.8F}, cast.any_time()));
    for (const auto& [hip, knee, ankle] : legs) {
      const Vec3 target = lerp(rest[ankle].position(), rest[hip].position(), cast.between(0, 0.3F));
      const Vec3 pole = rest[knee].position() + Vec3{0, 0, 1};
      must(add_ik(
          world, entity,
          IkGoal::two_bone({model.joint_name(hip), model.joint_name(knee), model.joint_name(ankle)},
                           target, pole)));
    }
  }
}

void spawn_crowd(World& world, const Subject& subject) {
  Cast cast(subject);
  for (std::size_t i = 0; i < crowd_size; ++i) {
    Animator& animator = world.get<Animator>(spawn_model(world, subject.model));
    Graph graph = animator.graph();
    const Node mixer = graph.add_mixer();
    const float share = cast.between(0.1F, 0.9F);
    for (const float weight : {share, 1 - share}) {
      must(graph.connect(mixer, must(graph.add(cast.any_clip(), cast.any_time())), weight));
    }
    must(animator.play(mixer));
  }
}

Workload character(const Subject& subject) {
  const std::optional<Leg> left = find_leg(subject.model, {});
  const std::optional<Leg> right = find_leg(subject.model, left);
  if (!left || !right) return {};
  const auto characters = std::make_shared<World>();
  const auto crowd = std::make_shared<World>();
  spawn_characters(*characters, with_gaits(subject, {*left, *right}), {*left, *right});
  spawn_crowd(*crowd, subject);
  return {.unit = "character",
          .items = crowd_size,
          .ours = [characters] { characters->update(frame); },
          .baseline_is = "the two-clip crowd",
          .baseline = [crowd] { crowd->update(frame); }};
}

const Registration registration("character", character);

}  // namespace
}  // namespace animkiln::bench

// A matcher's search, and spring bones.
#include <animkiln/animator.h>
#include <animkiln/springs.h>

#include <stdexcept>

#include "importers/motion/matcher_take.h"
#include "importers/motion/mirror.h"
#include "importers/motion/root_motion.h"
#include "importers/process/anatomy.h"
#include "importers/source/springs.h"
#include "runtime/src/matching/course.h"
#include "runtime/src/matching/index.h"
#include "tests/bench/race.h"

namespace animkiln::bench {
namespace {

constexpr std::size_t matched_frames = 30'000;
constexpr std::size_t query_count = 256;

source::Clip at_speed(source::Clip clip, double speed) {
  clip.sample = [inner = clip.sample, speed](double time, source::Pose& pose) {
    inner(time * speed, pose);
  };
  clip.duration /= speed;
  return clip;
}

/// The subject's clips and their mirror images, and if those are too few, again at other speeds.
std::optional<MatcherDesc> index_subject(source::Model model) {
  using namespace importers;
  Diagnostics unheard;
  assign_roles(model, {}, false, unheard);
  const std::optional<source::Humanoid> roles = roles_of(model);
  if (!roles) return std::nullopt;
  const Body body = make_body(model, *roles);
  const auto mirror = std::make_shared<const Mirror>(model, &body);
  MatcherDesc desc;
  Dice dice;
  std::size_t frames = 0;
  for (std::size_t i = 0; frames < matched_frames; ++i) {
    source::Clip clip = model.clips[i / 2 % model.clips.size()];
    if (i % 2 == 1) mirror_clip(mirror, clip);
    const source::Clip whole = clip;
    extract_root_motion(model, {(*roles)[Trunk::hips], RootTurn::smooth, false, true, &body, true},
                        whole, 0, clip);
    add_take(model, body, at_speed(clip, i < 2 * model.clips.size() ? 1 : 0.6 + 0.8 * dice.next()),
             desc);
    std::vector<MatcherFrame>& take = desc.takes.back().frames;
    take.resize(std::min(take.size(), matched_frames - frames));
    frames += take.size();
  }
  return desc;
}

/// Each is a frame with its own cost to beat. Half hold its course, and half are told a new one.
std::vector<std::pair<detail::MatchQuery, detail::Match>> make_queries(const Matcher& matcher) {
  const detail::MatchIndex index(matcher);
  std::vector<std::pair<detail::MatchQuery, detail::Match>> queries;
  Dice dice;
  for (std::size_t i = 0; i < query_count; ++i) {
    const auto frame = static_cast<std::uint32_t>(dice.next() * matched_frames);
    const Vec3 velocity = index.future_of(frame).offsets[0] * 3;
    const double heading = i % 2 == 0 ? 0 : (dice.next() - 0.5) * 2 * pi;
    const Vec3 wanted =
        detail::direction_of(heading) *
        (i % 2 == 0 ? length(velocity) : static_cast<float>(dice.next()) * matcher.top_speed());
    detail::MatchQuery query{index.features_of(frame)};
    index.set_future(
        query.features,
        detail::Course{{velocity.x}, {velocity.z}, {}, {wanted.x, wanted.z}, heading}.path());
    query.skipped[0] = {frame - std::min(frame, 10U), frame + 11};
    queries.emplace_back(query, detail::Match{frame, match_cost(index, query.features, frame)});
  }
  return queries;
}

Workload matching(const Subject& subject) {
  const std::optional<MatcherDesc> desc = index_subject(*subject.source);
  if (!desc) return {};
  BundleBuilder builder;
  builder.add("all", encode(*desc));
  const Result<Bundle> bundle = builder.finish();
  if (!bundle) throw std::runtime_error(bundle.error().message);
  const Matcher matcher = *bundle->find<Matcher>("all");
  const auto queries = make_queries(matcher);
  const detail::MatchIndex index(matcher);
  for (const auto& [query, playing] : queries) {
    if (search(index, query, playing).frame != search_exhaustively(index, query, playing).frame)
      throw std::runtime_error("the two searches disagree");
  }
  const auto side = [&](auto run) {
    return [run, index, queries, owner = matcher] {
      for (const auto& [query, playing] : queries) run(index, query, playing);
    };
  };
  return {"search of 30,000 frames", query_count, side(detail::search), "exhaustive, with SIMD",
          side(detail::search_exhaustively)};
}

/// Six strands of five bones, each against a sphere and a capsule, on a model that sways.
Subject hairy_subject() {
  source::Model model{.name = "hair", .joints = {{"head"}}};
  model.spring_colliders = {{"head", {}, {}, {}, 0.1F},
                            {"head", {}, {-0.2F, -0.3F, 0}, {0.2F, -0.3F, 0}, 0.1F}};
  for (int strand = 0; strand < 6; ++strand) {
    const auto root = static_cast<int>(model.joints.size());
    for (int link = 0; link < 5; ++link) {
      const glm::dvec3 offset = link == 0 ? 0.12 * glm::dvec3(std::sin(strand), 0, std::cos(strand))
                                          : glm::dvec3(0, -0.08, 0);
      model.joints.push_back(
          {std::to_string(root + link), link == 0 ? 0 : root + link - 1, {offset}});
    }
    add_spring_tree(model, root, {.gravity = {0, -0.3F, 0}, .radius = 0.02F, .colliders = {0, 1}},
                    source::leaf_tail);
  }
  const auto sway = [rest = rest_pose(model)](double time, source::Pose& pose) {
    pose = rest;
    pose.joints[0].position.x = 0.3 * std::sin(2 * pi * time);
  };
  model.clips.push_back({.name = "sway",
                         .duration = 1,
                         .rate = 30,
                         .sample = sway,
                         .animated_joints = {0},
                         .loop = LoopMode::loop});
  return make_subject(std::move(model), ClipCodec::compact);
}

auto springs(std::size_t count, double dt) {
  return [=](const Subject& /*given*/) {
    const Subject subject = hairy_subject();
    const auto side = [&](bool enabled) {
      const auto world = std::make_shared<World>();
      Dice dice;
      for (std::size_t i = 0; i < count; ++i) {
        const Entity entity = spawn_model(*world, subject.model);
        world->get<Animator>(entity).play(subject.clips[0], {.time = dice.next()});
        enable_springs(*world, entity, enabled);
      }
      return [world, dt] { world->update(dt); };
    };
    return Workload{"joint with a spring",
                    static_cast<double>(count * spring_bone_count(subject.model)), side(true),
                    "without it", side(false)};
  };
}

const Registration procedural[] = {{"matching", matching},
                                   {"springs", springs(1000, frame_time)},
                                   {"springs_single", springs(1, frame_time)},
                                   {"springs_144hz", springs(1000, 1.0 / 144)}};

}  // namespace
}  // namespace animkiln::bench

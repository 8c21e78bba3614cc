#include <animkiln/animator.h>
#include <animkiln/character.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <numeric>
#include <stdexcept>

#include "importers/source/model.h"
#include "tests/bench/race.h"

namespace animkiln::bench {

namespace {

/// A world with some of a crowd's members.
struct Stage {
  explicit Stage(std::size_t threads) : pool(threads), world({pool.parallel_for()}) {}

  void spawn(const Subject& subject, const Pair& member, bool own_model, const LodOptions& lod) {
    const std::span<const std::byte> bytes = subject.bundle.bytes();
    const Bundle bundle = own_model ? *Bundle::adopt({bytes.begin(), bytes.end()}) : subject.bundle;
    const Model model = own_model ? *bundle.model(subject.model.name()) : subject.model;
    const Entity entity = entities.emplace_back(spawn_model(world, model));
    Animator& animator = world.get<Animator>(entity);
    Graph graph = animator.graph();
    const Node mixer = graph.add_mixer();
    for (int side = 0; side < 2; ++side) {
      const auto [index, time] = member.sides[side];
      const Clip clip = own_model ? *model.clip(subject.clips[index].name()) : subject.clips[index];
      graph.connect(mixer, *graph.add(clip, {.loop = LoopMode::loop, .time = time}),
                    side == 1 ? member.weight : 1 - member.weight);
    }
    animator.play(mixer);
    if (lod.interval > 1) set_lod(world, entity, lod);
  }

  ThreadPool pool;
  World world;
  std::vector<Entity> entities;
  std::vector<Matrix> bones;
};

}  // namespace

Crowd random_crowd(const Subject& subject, std::size_t count) {
  Dice dice;
  Crowd crowd{std::vector<Pair>(count)};
  for (Pair& member : crowd.members)
    member = {{dice.clip_time(subject), dice.clip_time(subject)},
              static_cast<float>(0.1 + 0.8 * dice.next())};
  return crowd;
}

Side world_crowd(const Subject& subject, const Crowd& crowd, std::size_t threads,
                 const LodOptions& lod) {
  const auto stages = std::make_shared<std::deque<Stage>>();
  for (const Pair& member : crowd.members) {
    if (stages->empty() || crowd.solo_updates > 0) stages->emplace_back(threads);
    Stage& stage = stages->back();
    stage.spawn(subject, member, crowd.own_models, lod);
    if (crowd.skinning)
      stage.bones.resize(stage.bones.size() + subject.model.skin(0).joints.size());
  }
  const auto run = [stages, updates = std::max<std::size_t>(crowd.solo_updates, 1)] {
    for (Stage& stage : *stages) {
      for (std::size_t update = 0; update < updates; ++update) stage.world.update(frame_time);
      if (!stage.bones.empty()) write_skinning_matrices(stage.world, stage.entities, stage.bones);
    }
  };
  return {run, [stages, skin = subject.model.skin(0)] {
            std::vector<Matrix> all;
            for (const Stage& stage : *stages) {
              for (const Entity entity : stage.entities)
                std::ranges::copy(joint_matrices(stage.world, entity), std::back_inserter(all));
            }
            std::vector<Vec3> points = positions(all);
            std::ranges::copy(skinned_joints(skin, stages->front().bones),
                              std::back_inserter(points));
            return points;
          }};
}

namespace {

constexpr std::size_t usual_count = 1000;

std::function<void()> crowd_of(const Subject& subject, std::size_t count, std::size_t threads = 1) {
  return world_crowd(subject, random_crowd(subject, count), threads).run;
}

Workload crowd_against_peers(const Subject& subject, const Crowd& crowd) {
  if (crowd.skinning && subject.model.skin_count() == 0) return {};
  const std::size_t updates = std::max<std::size_t>(crowd.solo_updates, 1);
  const Side ours = world_crowd(subject, crowd);
  const auto check = [&](Peer& peer, const Side& side) {
    const std::vector<Vec3> wanted = ours.result(), got = side.result();
    const std::size_t joints = subject.model.joint_count();
    const std::size_t bones = crowd.skinning ? subject.model.skin(0).joints.size() : 0;
    if (got.size() != wanted.size()) throw std::runtime_error("a peer has lost a character");
    for (std::size_t i = 0; i < crowd.members.size(); ++i) {
      Pair member = crowd.members[i];
      for (ClipTime& at : member.sides) {
        for (std::size_t update = 0; update < updates; ++update)
          at.time = advanced(at.time, subject.clips[at.clip].duration());
      }
      const float allowed = allowed_gap(subject, peer, member.sides);
      require_near(std::span(wanted).subspan(i * joints, joints),
                   std::span(got).subspan(i * joints, joints), allowed);
      const std::size_t first = crowd.members.size() * joints + i * bones;
      require_near(std::span(wanted).subspan(first, bones), std::span(got).subspan(first, bones),
                   allowed);
    }
  };
  return against_peers(
      subject, "character", static_cast<double>(crowd.members.size() * updates), ours,
      [&](Peer& peer) { return peer.crowd(crowd); }, check);
}

/// `change` edits a random crowd of this size.
template <class Change>
auto crowd_with(std::size_t count, Change change) {
  return [=](const Subject& subject) {
    Crowd crowd = random_crowd(subject, count);
    change(crowd);
    return crowd_against_peers(subject, crowd);
  };
}

auto crowd_with(std::size_t count) {
  return crowd_with(count, [](Crowd& /*crowd*/) {});
}

/// Drops the joints that move the least of the body, such as fingers, until half are left. The
/// peers play the whole crowd in every update.
Workload far_crowd(const Subject& subject, bool interpolate) {
  source::Model model = *subject.source;
  const std::vector<glm::dmat4> rest = model_matrices(model, source::rest_pose(model));
  std::vector<double> reach(rest.size());
  for (std::size_t j = rest.size(); j-- > 0;) {
    const int parent = model.joints[j].parent;
    if (parent >= 0)
      reach[parent] = std::max(reach[parent], reach[j] + distance(rest[j][3], rest[parent][3]));
  }
  std::vector<std::size_t> order(rest.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](auto a, auto b) { return reach[a] > reach[b]; });
  source::JointLod half{"half", std::vector<std::uint8_t>(rest.size())};
  for (std::size_t i = 0; i < (order.size() + 1) / 2; ++i) half.animated[order[i]] = 1;
  model.lods = {half};

  const Crowd crowd = random_crowd(subject, usual_count);
  Workload workload = crowd_against_peers(subject, crowd);
  workload.baseline_is = "the crowd in full";
  workload.baseline = workload.ours;
  workload.ours = world_crowd(make_subject(std::move(model), subject.codec), crowd, 1,
                              {.joints = "half", .interval = 2, .interpolate = interpolate})
                      .run;
  return workload;
}

/// Every clip pulses the scale of every tenth joint.
Workload scaled_crowd(const Subject& subject, glm::dvec3 amount) {
  source::Model model = *subject.source;
  for (source::Clip& clip : model.clips) {
    clip.sample = [sample = clip.sample, amount](double time, source::Pose& pose) {
      sample(time, pose);
      for (std::size_t j = 0; j < pose.joints.size(); j += 10)
        pose.joints[j].scale *= 1.0 + amount * std::sin(3 * time);
    };
  }
  return {"character", usual_count,
          crowd_of(make_subject(std::move(model), subject.codec), usual_count),
          "the crowd without scale", crowd_of(subject, usual_count)};
}

Workload against_floor(const Subject& subject, std::size_t count) {
  const auto bytes =
      std::make_shared<std::vector<char>>(count * subject.model.joint_count() * sizeof(Matrix));
  return {"character", static_cast<double>(count), crowd_of(subject, count),
          "just writing the matrices",
          [bytes] { std::memset(bytes->data(), bytes->front() + 1, bytes->size()); }};
}

Workload on_two_threads(Workload workload) {
  workload.by_wall_clock = true;
  return workload;
}

const WithEachCodec casts[] = {
    {"single", crowd_with(16, [](Crowd& crowd) { crowd.solo_updates = 30; })},
    {"party", crowd_with(4)},
    {"cast", crowd_with(30, [](Crowd& crowd) { crowd.own_models = true; })},
    {"crowd", crowd_with(usual_count)},
    {"crowd_10k", crowd_with(10'000)},
    {"crowd_skinning", crowd_with(usual_count, [](Crowd& crowd) { crowd.skinning = true; })},
    {"crowd_lod", [](const Subject& s) { return far_crowd(s, false); }},
    {"crowd_lod_smooth", [](const Subject& s) { return far_crowd(s, true); }},
};

const Registration crowds[] = {
    {"crowd_floor", [](const Subject& s) { return against_floor(s, usual_count); }},
    {"crowd_10k_floor", [](const Subject& s) { return against_floor(s, 10'000); }},
    {"crowd_uniform_scale", [](const Subject& s) { return scaled_crowd(s, glm::dvec3(0.1)); }},
    {"crowd_nonuniform_scale", [](const Subject& s) { return scaled_crowd(s, {0.1, -0.1, 0.05}); }},
    {"crowd_100k",
     [](const Subject& s) {
       return Workload{"character", 100'000, crowd_of(s, 100'000), "10,000 characters",
                       [small = crowd_of(s, 10'000)] {
                         for (int i = 0; i < 10; ++i) small();
                       }};
     }},
    {"crowd_threads",
     [](const Subject& s) {
       return on_two_threads({"character, on two threads", 10'000, crowd_of(s, 10'000, 2),
                              "one thread", crowd_of(s, 10'000)});
     }},
    {"bake_threads",
     [](const Subject& s) {
       return on_two_threads({"clip, on two threads", static_cast<double>(s.source->clips.size()),
                              [=] { make_subject(*s.source, s.codec, 2); }, "one thread",
                              [=] { make_subject(*s.source, s.codec, 1); }});
     }},
};

}  // namespace
}  // namespace animkiln::bench

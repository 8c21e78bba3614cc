#include <animkiln/animator.h>
#include <animkiln/character.h>

#include <algorithm>
#include <cstring>

#include "importers/source/model.h"
#include "tests/bench/race.h"

namespace animkiln::bench {

std::vector<Pair> random_crowd(const Subject& subject, std::size_t count) {
  Dice dice;
  std::vector<Pair> members(count);
  for (Pair& member : members)
    member = {{dice.clip_time(subject), dice.clip_time(subject)},
              static_cast<float>(0.1 + 0.8 * dice.next())};
  return members;
}

Side world_crowd(const Subject& subject, const std::vector<Pair>& members, std::size_t threads) {
  const auto pool = std::make_shared<ThreadPool>(threads);
  const auto world = std::make_shared<World>(WorldOptions{pool->parallel_for()});
  Entity entity;
  for (const Pair& member : members) {
    entity = spawn_model(*world, subject.model);
    Animator& animator = world->get<Animator>(entity);
    Graph graph = animator.graph();
    const Node mixer = graph.add_mixer();
    for (int side = 0; side < 2; ++side) {
      const auto [clip, time] = member.sides[side];
      graph.connect(mixer, *graph.add(subject.clips[clip], {.loop = LoopMode::loop, .time = time}),
                    side == 1 ? member.weight : 1 - member.weight);
    }
    animator.play(mixer);
  }
  return {[pool, world] { world->update(frame_time); },
          [world, entity] { return positions(joint_matrices(*world, entity)); }};
}

namespace {

constexpr std::size_t usual_count = 1000;

std::function<void()> crowd_of(const Subject& subject, std::size_t count, std::size_t threads = 1) {
  return world_crowd(subject, random_crowd(subject, count), threads).run;
}

Workload crowd_against_peers(const Subject& subject, std::size_t count) {
  const std::vector<Pair> members = random_crowd(subject, count);
  return against_peers(subject, "character", static_cast<double>(count),
                       world_crowd(subject, members),
                       [&](Peer& peer) { return peer.crowd(members); });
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
  return {"character", usual_count, crowd_of(make_subject(std::move(model)), usual_count),
          "the crowd without scale", crowd_of(subject, usual_count)};
}

Workload against_floor(const Subject& subject, std::size_t count) {
  const auto bytes =
      std::make_shared<std::vector<char>>(count * subject.model.joint_count() * sizeof(Matrix));
  return {"character", static_cast<double>(count), crowd_of(subject, count),
          "just writing the matrices",
          [bytes] { std::memset(bytes->data(), bytes->front() + 1, bytes->size()); }};
}

const Registration crowds[] = {
    {"crowd", [](const Subject& s) { return crowd_against_peers(s, usual_count); }},
    {"crowd_10k", [](const Subject& s) { return crowd_against_peers(s, 10'000); }},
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
       return Workload{"character, on two threads", 10'000, crowd_of(s, 10'000, 2), "one thread",
                       crowd_of(s, 10'000)};
     }},
    {"bake_threads",
     [](const Subject& s) {
       return Workload{"clip, on two threads", static_cast<double>(s.source->clips.size()),
                       [=] { make_subject(*s.source, 2); }, "one thread",
                       [=] { make_subject(*s.source, 1); }};
     }},
};

}  // namespace
}  // namespace animkiln::bench

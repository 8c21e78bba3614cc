#include <animkiln/player.h>
#include <animkiln/tween.h>
#include <animkiln/world.h>

#include <cmath>
#include <memory>
#include <stdexcept>

#include "tests/bench/bench.h"

// Each baseline keeps its own plain array of clocks, and writes into an array of transforms.
namespace animkiln::bench {
namespace {

constexpr std::size_t entity_count = 100'000;
constexpr double frame = 1.0 / 60;

/// Spread from 0 to 1, in no order that a branch predictor could learn.
double scattered(std::size_t index) {
  return static_cast<double>(index * index * 7919 % 10007) / 10007;
}

template <class Row>
struct Sides {
  World world;
  std::vector<Row> rows;
  std::vector<Transform> transforms{entity_count};
};

template <class Row, class Update>
Workload compare(const std::shared_ptr<Sides<Row>>& sides, const char* unit, const Update& update) {
  Workload workload{.unit = unit,
                    .items = entity_count,
                    .ours = [sides] { sides->world.update(frame); },
                    .baseline_is = "a hand-written loop",
                    .baseline =
                        [sides, update] {
                          for (std::size_t i = 0; i < entity_count; ++i) {
                            sides->transforms[i].position = update(sides->rows[i]);
                          }
                        }};
  for (int i = 0; i < 7; ++i) {
    workload.ours();
    workload.baseline();
  }
  const std::span<const Transform> ours = sides->world.template pool<Transform>().components();
  for (std::size_t i = 0; i < entity_count; ++i) {
    if (!approximately(ours[i].position, sides->transforms[i].position, 1e-4F)) {
      throw std::runtime_error("the hand-written loop gives another position");
    }
  }
  return workload;
}

struct PlainTween {
  double time = 0;
  double duration = 0;
  Vec3 from;
  Vec3 to;
};

Workload tweens(const Subject& /*subject*/) {
  auto sides = std::make_shared<Sides<PlainTween>>();
  for (std::size_t i = 0; i < entity_count; ++i) {
    const auto x = static_cast<float>(scattered(i));
    const PlainTween& tween =
        sides->rows.emplace_back(PlainTween{0, 0.5 + x, {x, 0, 0}, {0, x, 1}});
    move_to(sides->world, sides->world.create(), tween.to,
            {tween.duration, 0, Ease::hermite, LoopMode::loop, tween.from});
  }
  return compare(sides, "tween", [](PlainTween& tween) {
    tween.time += frame;
    if (tween.time >= tween.duration) tween.time -= tween.duration;
    const auto t = static_cast<float>(tween.time / tween.duration);
    return lerp(tween.from, tween.to, t * t * (3 - 2 * t));
  });
}

struct PlainPlayer {
  double time = 0;
  float speed = 1;
};

struct PlainKey {
  double time = 0;
  Vec3 value;
};

Workload players(const Subject& /*subject*/) {
  const std::vector<PlainKey> keys{
      {0, {0, 0, 0}}, {0.4, {0, 2, 1}}, {1, {1, 3, 0}}, {1.5, {2, 1, 1}}, {2, {0, 0, 0}}};
  PropertyClipDesc desc{.tracks = {{"transform.position"}}, .loop = LoopMode::loop};
  for (const PlainKey& key : keys) desc.tracks[0].curve.keys.push_back({key.time, key.value});
  BundleBuilder builder;
  builder.add("drift", encode(desc));
  const Bundle bundle = *builder.finish();
  const PropertyClip clip = *bundle.find<PropertyClip>("drift");

  auto sides = std::make_shared<Sides<PlainPlayer>>();
  for (std::size_t i = 0; i < entity_count; ++i) {
    const Entity entity = sides->world.create();
    sides->world.add<Transform>(entity);
    const PlainPlayer& player = sides->rows.emplace_back(PlainPlayer{2 * scattered(i)});
    play(sides->world, entity, clip, {.speed = player.speed, .time = player.time});
  }
  return compare(sides, "player", [keys](PlainPlayer& player) {
    player.time += frame * player.speed;
    if (player.time >= keys.back().time) player.time -= keys.back().time;
    // Counting needs no branch, which makes it the fastest search among a few keys.
    std::size_t from = 0;
    for (std::size_t key = 1; key + 1 < keys.size(); ++key) from += keys[key].time <= player.time;
    const PlainKey& a = keys[from];
    const PlainKey& b = keys[from + 1];
    return lerp(a.value, b.value, static_cast<float>((player.time - a.time) / (b.time - a.time)));
  });
}

const Registration tweens_workload("tweens", tweens);
const Registration players_workload("players", players);

}  // namespace
}  // namespace animkiln::bench

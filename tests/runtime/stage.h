#pragma once

#include <animkiln/bundle.h>
#include <animkiln/hierarchy.h>
#include <animkiln/property_clip.h>
#include <animkiln/spline.h>
#include <animkiln/world.h>

#include <string>
#include <vector>

#include "tests/support/near.h"

// What the tests of followers, sequences and scenes share.
namespace animkiln::test {

/// Three metres along +Z, at a steady speed.
inline SplineDesc line_spline() { return {.points = {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}, {0, 0, 3}}}; }

/// From a source to a target, and 1.5 m up when half way.
inline SplineDesc arc_spline() {
  return {.points = {{0, 0, 0}, {0, 2, 1.0F / 3}, {0, 2, 2.0F / 3}, {0, 0, 1}}};
}

/// From the origin to x = `reach` in a second.
inline PropertyClipDesc slide_clip(float reach = 1) {
  return {.tracks = {{"transform.position", {.keys = {{0, Vec3{}}, {1, Vec3{reach, 0, 0}}}}}}};
}

/// A world that keeps a log of its events: "hit" for an event, and "!arc" for what has finished.
struct Stage {
  World world;
  std::vector<std::string> log;

  Entity entity_at(Vec3 position = {}) {
    const Entity entity = world.create();
    world.add(entity, Transform{.position = position});
    return entity;
  }

  void run(double seconds, int updates = 1) {
    for (int i = 0; i < updates; ++i) {
      world.update(seconds / updates);
      for (const Event& event : world.events()) {
        log.push_back((event.type == EventType::finished ? "!" : "") + std::string(event.name));
      }
    }
  }

  Vec3 place(Entity entity) const { return world_matrix(world, entity).position(); }

  /// The log so far, with spaces between.
  doctest::String events() const {
    std::string text;
    for (const std::string& entry : log) text += (text.empty() ? "" : " ") + entry;
    return text.c_str();
  }
};

inline bool says(const Error& error, std::string_view words) {
  return error.message.find(words) != std::string::npos;
}

}  // namespace animkiln::test

#pragma once

#include <animkiln/pass.h>

struct Health {
  int points = 0;
};

struct PoseCounter {
  static constexpr animkiln::PassStage stage = animkiln::PassStage::model;
  int poses = 0;

  void run(const animkiln::PassContext& /*context*/, std::span<animkiln::Matrix> /*pose*/) {
    ++poses;
  }
};

/// Checks and changes the host's character. Gives what it found wrong, or null.
[[gnu::visibility("default")]] const char* run_plugin(animkiln::World& world,
                                                      animkiln::Entity entity);

#pragma once

#include "runtime/src/ecs/world_core.h"

namespace animkiln::detail {

/// Gives a system `S` another turn, at another point of the update.
template <class S, void (S::*Turn)(double dt)>
class Stage final : public System {
 public:
  explicit Stage(World& world) : core_(WorldCore::of(world)) {}

  void update(double dt) override {
    if (system_ == nullptr) system_ = &core_.system<S>();
    (system_->*Turn)(dt);
  }

 private:
  WorldCore& core_;
  S* system_ = nullptr;
};

}  // namespace animkiln::detail

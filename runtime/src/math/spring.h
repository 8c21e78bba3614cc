#pragma once

#include <cmath>

namespace animkiln::detail {

/// A critically damped spring, in closed form, so that steps of any length agree.
struct DampedSpring {
  double value = 0;
  double velocity = 0;

  /// `rate` is the decay rate, a second.
  void approach(double target, double rate, double dt) {
    const double offset = value - target;
    const double push = velocity + offset * rate;
    const double decay = std::exp(-rate * dt);
    value = target + (offset + push * dt) * decay;
    velocity = (velocity - push * rate * dt) * decay;
  }

  /// The value summed over the next `dt` seconds of an approach.
  double integral(double target, double rate, double dt) const {
    const double offset = value - target;
    const double push = velocity + offset * rate;
    const double decay = std::exp(-rate * dt);
    return target * dt + ((offset + push / rate) * (1 - decay) - push * dt * decay) / rate;
  }
};

}  // namespace animkiln::detail

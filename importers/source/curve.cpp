#include "importers/source/curve.h"

#include <algorithm>
#include <cmath>

namespace animkiln::source {
namespace {

using Key = Curve::Key;

constexpr double relative_tolerance = 1e-4;
constexpr int most_halvings = 9;
/// How long before a corner the value that leads up to it is read.
constexpr double just_before = 1e-7;

double on_line(Key a, Key b, double time) {
  return b.time > a.time ? std::lerp(a.value, b.value, (time - a.time) / (b.time - a.time))
                         : b.value;
}

/// Appends the keys after `from`, up to `to`.
void trace(const std::function<double(double)>& value, Key from, Key to, double tolerance,
           int halvings, std::vector<Key>& keys) {
  const auto strays = [&](double part) {
    const double time = std::lerp(from.time, to.time, part);
    return std::abs(value(time) - on_line(from, to, time)) > tolerance;
  };
  if (halvings == 0 || !(strays(0.25) || strays(0.5) || strays(0.75))) return keys.push_back(to);
  const double time = (from.time + to.time) / 2;
  const Key middle{time, value(time)};
  trace(value, from, middle, tolerance, halvings - 1, keys);
  trace(value, middle, to, tolerance, halvings - 1, keys);
}

/// Drops each key that lies on the line between its neighbours.
void drop_straight_keys(std::vector<Key>& keys, double tolerance) {
  std::vector<Key> kept{keys.front()};
  // The slopes from the last key kept that pass near all of those dropped since.
  double low = -HUGE_VAL, high = HUGE_VAL;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const double span = keys[i].time - kept.back().time;
    const auto slope_to = [&](Key key) {
      return (key.value - kept.back().value) / (key.time - kept.back().time);
    };
    if (span > 0 && i + 1 < keys.size() && keys[i + 1].time > keys[i].time) {
      low = std::max(low, slope_to(keys[i]) - tolerance / span);
      high = std::min(high, slope_to(keys[i]) + tolerance / span);
      if (slope_to(keys[i + 1]) >= low && slope_to(keys[i + 1]) <= high) continue;
    }
    kept.push_back(keys[i]);
    low = -HUGE_VAL, high = HUGE_VAL;
  }
  keys = std::move(kept);
}

}  // namespace

double Curve::at(double time) const {
  const auto next = std::ranges::upper_bound(keys, time, {}, &Key::time);
  if (next == keys.begin()) return next->value;
  return next == keys.end() ? keys.back().value : on_line(next[-1], *next, time);
}

Curve trace_curve(std::string name, const std::function<double(double)>& value, double duration,
                  std::vector<double> corners) {
  std::erase_if(corners, [&](double time) { return !(time > 0 && time < duration); });
  if (duration > 0) corners.push_back(duration);
  std::ranges::sort(corners);
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  const auto finite = [&](double time) {
    const double number = value(time);
    return std::isfinite(number) ? number : 0;
  };

  double lowest = finite(0), highest = lowest;
  for (const double time : corners) {
    lowest = std::min(lowest, finite(time));
    highest = std::max(highest, finite(time));
  }
  const double tolerance = relative_tolerance / 2 * std::max(highest - lowest, 1e-2);

  Curve curve{std::move(name), {{0, finite(0)}}};
  for (const double time : corners) {
    const Key reached{time, finite(time)};
    const double before = finite(std::max(time - just_before, curve.keys.back().time));
    const bool jumps = std::abs(before - reached.value) > tolerance;
    trace(finite, curve.keys.back(), jumps ? Key{time, before} : reached, tolerance, most_halvings,
          curve.keys);
    if (jumps) curve.keys.push_back(reached);
  }
  drop_straight_keys(curve.keys, tolerance);
  return curve;
}

void cut_curve(Curve& curve, double start, double end) {
  std::vector<Key> kept{{0, curve.at(start)}};
  for (const Key& key : curve.keys) {
    if (key.time > start && key.time <= end) kept.push_back({key.time - start, key.value});
  }
  if (kept.back().time < end - start) kept.push_back({end - start, curve.at(end)});
  curve.keys = std::move(kept);
}

bool is_flat(const Curve& curve) {
  return std::ranges::all_of(curve.keys, [&](Key key) { return key.value == curve.keys[0].value; });
}

}  // namespace animkiln::source

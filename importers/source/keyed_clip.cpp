#include "importers/source/keyed_clip.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace animkiln::source {
namespace {

using Interpolation = Channel::Interpolation;
using Path = Channel::Path;

/// A time among keys. `fraction` is 0 on a key, before the first and after the last.
struct Cursor {
  std::size_t key = 0;
  double fraction = 0;
  double interval = 0;
};

Cursor locate(const std::vector<double>& times, double time) {
  const auto next = std::upper_bound(times.begin(), times.end(), time);
  if (next == times.begin()) return {};
  const auto key = static_cast<std::size_t>(next - times.begin() - 1);
  if (next == times.end()) return {key};
  const double interval = *next - times[key];
  return {key, (time - times[key]) / interval, interval};
}

const float* value_at(const Channel& channel, std::size_t key) {
  const std::size_t row = channel.interpolation == Interpolation::cubic ? 3 * key + 1 : key;
  return channel.values->data() + row * channel.width;
}

template <class T>
glm::dquat unit_rotation(const T* xyzw) {
  return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));  // zero gives identity
}

void interpolate(const Channel& channel, const Cursor& at, double* out) {
  const std::size_t width = channel.width;
  const float* from = value_at(channel, at.key);
  const double t = at.fraction;
  if (t == 0 || channel.interpolation == Interpolation::step) {
    std::copy_n(from, width, out);
    return;
  }
  const float* to = value_at(channel, at.key + 1);
  for (std::size_t i = 0; i < width; ++i) {
    const double change = double{to[i]} - from[i];
    if (channel.interpolation == Interpolation::linear) {
      out[i] = from[i] + change * t;
    } else {
      const double leaving = from[width + i], arriving = (to - width)[i];
      out[i] = from[i] + change * t * t * (3 - 2 * t) +
               at.interval * t * (1 - t) * (leaving * (1 - t) - arriving * t);
    }
  }
}

glm::dquat interpolate_rotation(const Channel& channel, const Cursor& at) {
  if (channel.interpolation == Interpolation::linear && at.fraction > 0) {
    const float* from = value_at(channel, at.key);
    if (std::equal(from, from + 4, from + 4)) return unit_rotation(from);
    return glm::slerp(unit_rotation(from), unit_rotation(from + 4), at.fraction);
  }
  double xyzw[4]{};
  interpolate(channel, at, xyzw);
  return unit_rotation(xyzw);
}

void apply(const Channel& channel, const Cursor& at, Pose& pose) {
  if (channel.path == Path::morphs)
    return interpolate(channel, at, &pose.morphs[channel.first_morph]);
  Transform& joint = pose.joints[channel.joint];
  if (channel.path == Path::rotation) {
    joint.rotation = interpolate_rotation(channel, at);
  } else {
    double xyz[3]{};
    interpolate(channel, at, xyz);
    (channel.path == Path::position ? joint.position : joint.scale) = {xyz[0], xyz[1], xyz[2]};
  }
}

bool keys_differ(const Channel& channel, std::size_t first, std::size_t second) {
  const float* a = value_at(channel, first);
  const float* b = value_at(channel, second);
  if (channel.path != Path::rotation) return !std::equal(a, a + channel.width, b);
  const glm::dquat from = unit_rotation(a), to = unit_rotation(b);
  return from != to && from != -to;
}

void add_steps(const Channel& channel, std::vector<double>& steps) {
  const std::vector<double>& times = *channel.times;
  for (std::size_t first = 0, last = 0; first < times.size(); first = ++last) {
    while (last + 1 < times.size() && times[last + 1] == times[first]) ++last;
    const bool held = channel.interpolation == Interpolation::step && first > 0;
    const std::size_t before = held ? first - 1 : first;
    if (before != last && times[first] > 0 && keys_differ(channel, before, last)) {
      steps.push_back(times[first]);
    }
  }
}

template <class T>
void sort_unique(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  values.shrink_to_fit();
}

}  // namespace

Clip make_keyed_clip(std::vector<Channel> channels, std::shared_ptr<const Pose> rest) {
  Clip clip;
  std::set<const std::vector<double>*> timelines;
  for (const Channel& channel : channels) {
    const std::vector<double>& times = *channel.times;
    if (timelines.insert(&times).second) {
      clip.keys.insert(clip.keys.end(), std::lower_bound(times.begin(), times.end(), 0.0),
                       times.end());
    }
    clip.duration = std::max(clip.duration, times.back());
    clip.animated_joints.push_back(channel.joint);
    add_steps(channel, clip.steps);
  }
  sort_unique(clip.keys);
  sort_unique(clip.steps);
  sort_unique(clip.animated_joints);
  auto shared = std::make_shared<const std::vector<Channel>>(std::move(channels));
  clip.sample = [channels = std::move(shared), rest = std::move(rest)](double time, Pose& pose) {
    pose = *rest;
    const std::vector<double>* times = nullptr;
    Cursor cursor;
    for (const Channel& channel : *channels) {
      if (channel.times.get() != times) cursor = locate(*(times = channel.times.get()), time);
      apply(channel, cursor, pose);
    }
  };
  return clip;
}

}  // namespace animkiln::source

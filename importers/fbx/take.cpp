#include "importers/fbx/take.h"

#include <algorithm>
#include <cmath>

#include "importers/source/curve.h"

namespace animkiln::importers::fbx {
namespace {

double weight_at(const Layer& layer, double time) {
  return std::clamp(layer.percent.at(time) / 100, 0.0, 1.0);
}

template <class T>
T blend_numbers(const T& below, const T& value, Layer::Blend blend, double weight) {
  if (blend == Layer::Blend::replace) return value;
  return below * (blend == Layer::Blend::add ? 1 : 1 - weight) + value * weight;
}

/// A share of a scale, such that two halves multiply to the whole. A mirror stays one.
glm::dvec3 share_of_scale(glm::dvec3 scale, double share) {
  if (share <= 0) return glm::dvec3(1);
  for (int axis = 0; axis < 3; ++axis) {
    scale[axis] = std::copysign(std::pow(std::abs(scale[axis]), share), scale[axis]);
  }
  return scale;
}

void apply(const Layer& layer, double weight, Channel channel, const glm::dvec3& value,
           Placement& placement) {
  glm::dvec3& below = placement[channel];
  const bool adds = layer.blend == Layer::Blend::add;
  if (layer.blend == Layer::Blend::replace) {
    below = value;
  } else if (channel == Channel::rotation && layer.composes_rotations) {
    const glm::dquat a = from_euler(below, placement.order);
    const glm::dquat b = from_euler(value, placement.order);
    const glm::dquat none(1, 0, 0, 0);
    below = to_euler(adds ? a * glm::slerp(none, b, weight) : glm::slerp(a, b, weight),
                     placement.order);
  } else if (channel == Channel::scaling && layer.multiplies_scales) {
    below = share_of_scale(below, adds ? 1 : 1 - weight) * share_of_scale(value, weight);
  } else {
    below = blend_numbers(below, value, layer.blend, weight);
  }
}

/// Merges the times that `append` gives for each curve of the take.
template <class Append>
std::vector<double> gather(const Take& take, Append append) {
  std::vector<double> all, own, previous;
  std::size_t distinct = 0;
  const auto merge = [&] {
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    distinct = all.size();
  };
  const auto add = [&](const Curve& curve, bool is_angle) {
    own.clear();
    append(curve, is_angle, own);
    if (own.empty() || own == previous) return;  // Baked curves all have the same keys.
    all.insert(all.end(), own.begin(), own.end());
    own.swap(previous);
    if (all.size() > 2 * distinct) merge();
  };
  for (const Layer& layer : take.layers) add(layer.percent, false);
  for (const ShapeTrack& track : take.shape_tracks) add(track.percent, false);
  for (const NodeTrack& track : take.node_tracks) {
    for (const Curve& curve : track.axes) add(curve, track.channel == Channel::rotation);
  }
  std::erase_if(all, [&](double time) { return time < 0 || time > take.duration; });
  merge();
  return all;
}

}  // namespace

void Take::move_nodes(const Rig& rig, double time, std::span<source::Transform> locals) const {
  for (auto track = node_tracks.begin(); track != node_tracks.end();) {
    const int node = track->node;
    Placement placement = rig.nodes[node].rest;
    for (; track != node_tracks.end() && track->node == node; ++track) {
      const auto& [x, y, z] = track->axes;
      const Layer& layer = layers[track->layer];
      apply(layer, weight_at(layer, time), track->channel, {x.at(time), y.at(time), z.at(time)},
            placement);
    }
    locals[node] = local_transform(placement);
  }
}

void Take::move_shapes(double time, std::span<double> percents) const {
  for (const ShapeTrack& track : shape_tracks) {
    const Layer& layer = layers[track.layer];
    double& percent = percents[track.shape_channel];
    percent = blend_numbers(percent, track.percent.at(time), layer.blend, weight_at(layer, time));
  }
}

source::Curve Take::trace_property(const std::string& curve_name) const {
  const PropertyTrack& track = property_tracks.at(curve_name);
  std::vector<double> times;
  for (const auto& [layer, curve] : track.layers) {
    curve.append_corners(times);
    curve.append_jumps(times, 0);
    layers[layer].percent.append_corners(times);
  }
  const auto value = [&](double time) {
    double sum = track.rest;
    for (const auto& [layer, curve] : track.layers)
      sum = blend_numbers(sum, curve.at(time), layers[layer].blend, weight_at(layers[layer], time));
    return sum;
  };
  return source::trace_curve(curve_name, value, duration, std::move(times));
}

std::vector<double> Take::corners() const {
  return gather(*this, [](const Curve& curve, bool, std::vector<double>& times) {
    curve.append_corners(times);
  });
}

std::vector<double> Take::jumps() const {
  // A jump of a whole turn does not show, unless a layer takes a share of it.
  const double turn = layers.size() == 1 ? 360 : 0;
  std::vector<double> times =
      gather(*this, [&](const Curve& curve, bool is_angle, std::vector<double>& own) {
        curve.append_jumps(own, is_angle ? turn : 0);
      });
  std::erase(times, 0.0);
  return times;
}

}  // namespace animkiln::importers::fbx

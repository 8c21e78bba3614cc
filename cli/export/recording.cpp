#include "cli/export/recording.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace animkiln::exporter {
namespace {

/// In a quaternion's part, this moves a point a metre away by 0.01 mm.
bool is_near(float a, float b, float slack = 1) {
  return std::abs(a - b) <= slack * 5e-6F + 1e-6F * std::abs(a);
}

Quat quat_at(const float* numbers) { return {numbers[0], numbers[1], numbers[2], numbers[3]}; }

std::vector<double> value_at_rest(const tinygltf::Model& model, const Recording::Target& target) {
  const tinygltf::Node& node = model.nodes[target.first];
  const auto either = [](const std::vector<double>& given, const std::vector<double>& usual) {
    return given.empty() ? usual : given;
  };
  if (target.second == "translation") return either(node.translation, {0, 0, 0});
  if (target.second == "rotation") return either(node.rotation, {0, 0, 0, 1});
  return target.second == "scale" ? either(node.scale, {1, 1, 1}) : model.meshes[node.mesh].weights;
}

}  // namespace

void Recording::begin_sample(double time, int detail, bool jumps) {
  samples_.push_back({static_cast<float>(time), detail, jumps});
}

void Recording::add(const Target& target, std::span<const float> numbers) {
  Track& track = tracks_[target];
  track.width = numbers.size();
  track.numbers.insert(track.numbers.end(), numbers.begin(), numbers.end());
}

void Recording::set(int node, const Transform& transform) {
  const Target turned{node, "rotation"};
  const std::vector<float>& earlier = tracks_[turned].numbers;
  Quat q = normalize(transform.rotation);
  if (!earlier.empty() && dot(quat_at(&earlier[earlier.size() - 4]), q) < 0)
    q = {-q.x, -q.y, -q.z, -q.w};
  add(turned, std::bit_cast<std::array<float, 4>>(q));
  add({node, "translation"}, std::bit_cast<std::array<float, 3>>(transform.position));
  add({node, "scale"}, std::bit_cast<std::array<float, 3>>(transform.scale));
}

void Recording::set(const CharacterNodes& character, std::span<const float> morphs) {
  for (const auto& [node, indices] : character.morphed) {
    std::vector<float> weights(indices.size());
    for (std::size_t i = 0; i < indices.size() && !morphs.empty(); ++i)
      weights[i] = morphs[indices[i]];
    add({node, "weights"}, weights);
  }
}

std::vector<Recording::Target> Recording::moved(const tinygltf::Model& model) const {
  std::vector<Target> targets;
  for (const auto& [target, track] : tracks_) {
    const std::vector<double> rest = value_at_rest(model, target);
    const auto stays = [&](double sign) {
      for (std::size_t i = 0; i < track.numbers.size(); ++i) {
        if (!is_near(track.numbers[i], static_cast<float>(sign * rest[i % track.width])))
          return false;
      }
      return true;
    };
    if (!stays(1) && !(target.second == "rotation" && stays(-1))) targets.push_back(target);
  }
  return targets;
}

/// Whether a glTF player, given these two keys, would pass through every sample between them.
bool Recording::holds(const Track& track, std::size_t from, std::size_t to,
                      Interpolation interpolation) const {
  const auto at = [&](std::size_t sample) { return &track.numbers[sample * track.width]; };
  for (std::size_t sample = from + 1; sample < to; ++sample) {
    const float share = interpolation == Interpolation::step
                            ? 0
                            : (samples_[sample].time - samples_[from].time) /
                                  (samples_[to].time - samples_[from].time);
    std::array<float, 4> turn{};
    if (interpolation == Interpolation::spherical)
      turn = std::bit_cast<std::array<float, 4>>(slerp(quat_at(at(from)), quat_at(at(to)), share));
    // A clip's own tolerance holds at frames and half frames.
    const float slack = samples_[sample].detail <= 1 ? 1 : 3;
    for (std::size_t i = 0; i < track.width; ++i) {
      const float played =
          interpolation == Interpolation::spherical ? turn[i] : lerp(at(from)[i], at(to)[i], share);
      if (!is_near(played, at(sample)[i], slack)) return false;
    }
  }
  return true;
}

/// Adds the keys after `from`, up to `to`: where those two are not enough, the coarsest between.
void Recording::subdivide(const Track& track, std::size_t from, std::size_t to,
                          Interpolation interpolation, std::vector<std::size_t>& keys) const {
  if (holds(track, from, to, interpolation)) return keys.push_back(to);
  const auto between = std::span(samples_).subspan(from + 1, to - from - 1);
  const int coarsest = std::ranges::min(between, {}, &Sample::detail).detail;
  for (std::size_t sample = from + 1; sample <= to; ++sample) {
    if (sample == to || samples_[sample].detail == coarsest)
      subdivide(track, std::exchange(from, sample), sample, interpolation, keys);
  }
}

Recording::Keys Recording::choose_keys(const Track& track, Interpolation interpolation) const {
  const std::size_t last = samples_.size() - 1;
  Keys keys{{0},
            std::ranges::any_of(samples_, &Sample::jumps) && !holds(track, 0, last, interpolation)};
  for (std::size_t sample = 1; sample <= last && keys.steps; ++sample) {
    if (sample != last && !samples_[sample].jumps) continue;
    keys.steps = holds(track, keys.samples.back(), sample, Interpolation::step);
    keys.samples.push_back(sample);
  }
  if (keys.steps) return keys;
  keys.samples.resize(1);
  subdivide(track, 0, last, interpolation, keys.samples);
  return keys;
}

void Recording::write(GltfFile& file, const std::string& name,
                      std::span<const Target> targets) const {
  if (tracks_.empty()) return;
  if (targets.empty()) targets = {&tracks_.begin()->first, 1};  // glTF wants at least one.
  tinygltf::Animation animation;
  animation.name = name;
  std::map<std::vector<float>, int> inputs;
  for (const Target& target : targets) {
    const Track& track = tracks_.at(target);
    const Keys keys = choose_keys(
        track, target.second == "rotation" ? Interpolation::spherical : Interpolation::linear);
    std::vector<float> times, numbers;
    for (const std::size_t sample : keys.samples) {
      if (!times.empty() && samples_[sample].time <= times.back()) continue;
      times.push_back(samples_[sample].time);
      const auto values = std::span(track.numbers).subspan(sample * track.width, track.width);
      numbers.insert(numbers.end(), values.begin(), values.end());
    }
    const auto [input, is_new] = inputs.try_emplace(times);
    if (is_new) input->second = file.add_floats(times, TINYGLTF_TYPE_SCALAR);
    tinygltf::AnimationSampler sampler;
    sampler.input = input->second;
    sampler.output = file.add_floats(numbers, target.second == "weights" ? TINYGLTF_TYPE_SCALAR
                                              : track.width == 4         ? TINYGLTF_TYPE_VEC4
                                                                         : TINYGLTF_TYPE_VEC3);
    sampler.interpolation = keys.steps ? "STEP" : "LINEAR";
    tinygltf::AnimationChannel channel;
    channel.sampler = append(animation.samplers, sampler);
    std::tie(channel.target_node, channel.target_path) = target;
    animation.channels.push_back(channel);
  }
  file.model().animations.push_back(std::move(animation));
}

}  // namespace animkiln::exporter

#include "cli/export/recording.h"

#include <algorithm>
#include <array>
#include <bit>

namespace animkiln::exporter {
namespace {

/// In a quaternion's part, this moves a point a metre away by 0.01 mm.
bool is_near(float a, float b) { return std::abs(a - b) <= 5e-6F + 1e-6F * std::abs(a); }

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

/// Whether a glTF player, given these keys, would pass through every sample.
bool Recording::holds(const Track& track, const Keys& keys, bool is_rotation) const {
  const auto at = [&](std::size_t sample) { return &track.numbers[sample * track.width]; };
  std::vector<float> played(track.width);
  for (std::size_t key = 0; key + 1 < keys.samples.size(); ++key) {
    const std::size_t from = keys.samples[key], to = keys.samples[key + 1];
    for (std::size_t sample = from + 1; sample < to; ++sample) {
      const float share = keys.steps ? 0
                                     : (samples_[sample].time - samples_[from].time) /
                                           (samples_[to].time - samples_[from].time);
      for (std::size_t i = 0; i < track.width; ++i) played[i] = lerp(at(from)[i], at(to)[i], share);
      if (is_rotation)
        std::ranges::copy(
            std::bit_cast<std::array<float, 4>>(slerp(quat_at(at(from)), quat_at(at(to)), share)),
            played.begin());
      if (!std::equal(played.begin(), played.end(), at(sample), is_near)) return false;
    }
  }
  return true;
}

Recording::Keys Recording::choose_keys(const Track& track, bool is_rotation) const {
  const auto keys_where = [&](bool steps, auto is_key) {
    Keys keys{{}, steps};
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      if (i == 0 || i + 1 == samples_.size() || is_key(samples_[i])) keys.samples.push_back(i);
    }
    return keys;
  };
  if (Keys ends = keys_where(false, [](const Sample&) { return false; });
      holds(track, ends, is_rotation))
    return ends;
  if (std::ranges::any_of(samples_, &Sample::jumps)) {
    if (Keys steps = keys_where(true, [](const Sample& sample) { return sample.jumps; });
        holds(track, steps, is_rotation))
      return steps;
  }
  for (int detail = 0;; ++detail) {
    Keys keys = keys_where(false, [&](const Sample& sample) { return sample.detail <= detail; });
    if (holds(track, keys, is_rotation)) return keys;
  }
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
    const Keys keys = choose_keys(track, target.second == "rotation");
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

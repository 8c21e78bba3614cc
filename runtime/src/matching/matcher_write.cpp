#include <algorithm>
#include <cmath>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/matching/index.h"
#include "schemas/matcher_generated.h"

namespace animkiln {
namespace {

using detail::feature_count;
using detail::Features;

/// Features that share a scale.
struct FeatureGroup {
  std::size_t size;
  double weight;
};
constexpr FeatureGroup feature_groups[] = {{6, 1}, {6, 1.5}, {3, 0.75}, {3, 0.75},
                                           {3, 1}, {3, 1},   {3, 1}};
/// In metres, or metres a second: what varies less is noise.
constexpr double least_deviation = 1e-4;
/// Of a box without frames. Its square is still a float.
constexpr float far_away = 1e15F;

Features features_of(const MatcherFrame& frame) {
  Features values;
  float* next = values.data();
  for (const auto& group : {frame.future.offsets, frame.future.facings}) {
    for (const Vec3 point : group) next = std::ranges::copy(std::array{point.x, point.z}, next).out;
  }
  for (const Vec3 v : {frame.ankles[0], frame.ankles[1], frame.ankle_velocities[0],
                       frame.ankle_velocities[1], frame.hip_velocity})
    next = std::ranges::copy(std::array{v.x, v.y, v.z}, next).out;
  return values;
}

struct Normalisation {
  Features offsets{};
  Features scales{};

  explicit Normalisation(std::span<const Features> frames) {
    const auto count = static_cast<double>(std::max<std::size_t>(frames.size(), 1));
    std::size_t first = 0;
    for (const auto [size, weight] : feature_groups) {
      double deviation = 0;
      for (std::size_t i = first; i < first + size; ++i) {
        double sum = 0;
        double squares = 0;
        for (const Features& frame : frames) sum += frame[i];
        for (const Features& frame : frames)
          squares += (frame[i] - sum / count) * (frame[i] - sum / count);
        offsets[i] = static_cast<float>(sum / count);
        deviation += std::sqrt(squares / count) / static_cast<double>(size);
      }
      std::fill_n(&scales[first], size,
                  deviation > least_deviation ? static_cast<float>(weight / deviation) : 0.0F);
      first += size;
    }
  }
};

/// For boxes of `size` frames, `width` of them side by side.
std::vector<float> bound_frames(const detail::MatchIndex& index, std::size_t size,
                                std::size_t width, std::size_t groups) {
  std::vector<float> bounds(groups * width * 2 * feature_count, far_away);
  for (std::size_t frame = 0; frame < index.flags.size(); ++frame) {
    if ((index.flags[frame] & detail::frame_may_be_chosen) == 0) continue;
    const std::size_t box = frame / size;
    const Features values = index.features_of(frame);
    for (std::size_t i = 0; i < feature_count; ++i) {
      float* low = &bounds[(box / width * feature_count + i) * 2 * width + box % width];
      low[width] = low[width] == far_away ? values[i] : std::max(low[width], values[i]);
      low[0] = std::min(low[0], values[i]);
    }
  }
  return bounds;
}

/// The less, the more it is like standing still.
float restlessness(const MatcherFrame& frame) {
  return length(frame.future.offsets[2]) +
         distance(frame.future.facings[0], frame.future.facings[2]) +
         length(frame.ankle_velocities[0]) + length(frame.ankle_velocities[1]) +
         length(frame.hip_velocity) + (frame.may_be_chosen && frame.tags == 0 ? 0.0F : 1e3F);
}

}  // namespace

EncodedAsset encode(const MatcherDesc& desc) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<schema::MatcherTake>> takes;
  std::vector<Features> frames;
  std::vector<std::uint8_t> flags;
  std::vector<std::uint32_t> tags;
  detail::Match stillest{0};
  for (const MatcherTake& take : desc.takes) {
    takes.push_back(schema::CreateMatcherTake(builder, builder.CreateString(take.clip),
                                              static_cast<std::uint32_t>(frames.size())));
    for (const MatcherFrame& frame : take.frames) {
      if (restlessness(frame) < stillest.cost)
        stillest = {static_cast<std::uint32_t>(frames.size()), restlessness(frame)};
      frames.push_back(features_of(frame));
      flags.push_back(
          static_cast<std::uint8_t>((frame.contacts[0] ? 1 : 0) | (frame.contacts[1] ? 2 : 0) |
                                    (frame.may_be_chosen ? detail::frame_may_be_chosen : 0)));
      if (!desc.tags.empty()) tags.push_back(frame.tags);
    }
  }

  detail::MatchIndex index;
  index.flags = flags;
  const Normalisation norm(frames);
  std::vector<float> features(index.large_boxes() * detail::large_box * feature_count);
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    for (std::size_t i = 0; i < feature_count; ++i)
      features[detail::MatchIndex::place(frame, i)] =
          (frames[frame][i] - norm.offsets[i]) * norm.scales[i];
  }
  index.features = features;

  std::vector<std::string> parameters{desc.velocity[0], desc.velocity[1], desc.facing[0],
                                      desc.facing[1]};
  parameters.insert(parameters.end(), desc.tags.begin(), desc.tags.end());
  std::vector<std::uint64_t> legs;
  for (const auto& leg : desc.legs) {
    for (const Name joint : leg) legs.push_back(joint.hash);
  }
  const auto write_floats = [&](std::span<const float> values) {
    builder.ForceVectorAlignment(values.size(), sizeof(float), 16);
    return builder.CreateVector(values.data(), values.size());
  };
  const auto model = builder.CreateString(desc.model);
  const auto take_list = builder.CreateVector(takes);
  const auto names = builder.CreateVectorOfStrings(parameters);
  const auto offsets = write_floats(norm.offsets);
  const auto scales = write_floats(norm.scales);
  const auto stored = write_floats(features);
  const auto smalls = write_floats(
      bound_frames(index, detail::small_box, detail::smalls_in_large, index.large_boxes()));
  const auto larges =
      write_floats(bound_frames(index, detail::large_box, detail::large_tile, index.tiles()));
  const auto flag_list = builder.CreateVector(flags);
  const auto tag_list = tags.empty() ? 0 : builder.CreateVector(tags);
  const auto leg_list = desc.legs[0][0].empty() ? 0 : builder.CreateVector(legs);
  return detail::finish_asset(
      builder,
      schema::CreateMatcher(builder, model, take_list, names, offsets, scales, stored, smalls,
                            larges, flag_list, tag_list, stillest.frame, leg_list,
                            desc.contact_height, desc.forward, desc.steering),
      Matcher::asset_kind, 2);
}

}  // namespace animkiln

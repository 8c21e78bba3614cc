#include "importers/write/clip_writer.h"

#include <animkiln/clip.h>

#include <algorithm>
#include <cmath>

#include "importers/write/model_writer.h"
#include "runtime/src/bundle/flat.h"
#include "runtime/src/scene/stored.h"

namespace animkiln::importers {
namespace {

/// Sorts markers into the clip, and writes each with `write(marker, time)`. None makes no array.
template <class Table, class Marker, class Write>
flatbuffers::Offset<flatbuffers::Vector<flatbuffers::Offset<Table>>> write_markers(
    flatbuffers::FlatBufferBuilder& builder, std::vector<Marker> markers, double duration,
    Write write) {
  if (markers.empty()) return 0;
  std::stable_sort(markers.begin(), markers.end(),
                   [](const Marker& a, const Marker& b) { return a.time < b.time; });
  std::vector<flatbuffers::Offset<Table>> written;
  written.reserve(markers.size());
  for (const Marker& marker : markers)
    written.push_back(write(marker, std::clamp(marker.time, 0.0, duration)));
  return builder.CreateVector(written);
}

flatbuffers::Offset<schema::ClipCurve> write_curve(flatbuffers::FlatBufferBuilder& builder,
                                                   const source::Curve& curve) {
  std::vector<schema::FloatKey> keys;
  keys.reserve(curve.keys.size());
  for (const auto [time, value] : curve.keys)
    keys.emplace_back(static_cast<float>(time), storable(static_cast<float>(value)));
  return schema::CreateClipCurveDirect(builder, curve.name.c_str(), Name(curve.name).hash, &keys);
}

}  // namespace

float storable(float number) {
  constexpr float largest = 1e14F;
  return std::isnan(number) ? 0 : std::clamp(number, -largest, largest);
}

EncodedAsset encode_clip(const source::Model& model, const source::Clip& clip,
                         const EncodedMotion& motion) {
  const double duration = motion.duration;
  flatbuffers::FlatBufferBuilder builder(motion.data.size() + 1024);
  if (motion.codec == schema::ClipCodec::rows)
    builder.ForceVectorAlignment(motion.data.size(), 1, 16);
  const auto data = builder.CreateVector(motion.data);
  const auto blocks = builder.CreateVectorOfStructs(motion.blocks);

  // The fields that no codec touches. The cache's key hashes these bytes, so it covers a new one.
  std::vector<source::RootKey> root_keys = clip.root_motion;
  for (source::RootKey& key : root_keys)
    key = {storable(key.x), storable(key.z), storable(key.yaw)};
  const auto root_motion = detail::write_structs<schema::RootKey>(builder, root_keys);
  std::vector<float> heights = clip.root_heights;
  for (float& height : heights) height = storable(height);
  const auto root_heights = heights.empty() ? 0 : builder.CreateVector(heights);
  const auto write_event = [&](const source::Event& event, double time) {
    return schema::CreateEventDirect(builder, time, event.name.c_str(), event.value,
                                     event.text.empty() ? nullptr : event.text.c_str());
  };
  const auto events = write_markers<schema::Event>(builder, clip.events, duration, write_event);
  const auto markers = write_markers<schema::Event>(builder, clip.markers, duration, write_event);
  const auto windows = detail::write_tables(builder, clip.windows, [&](auto&, const auto& window) {
    return schema::CreateWindowDirect(builder, window.name.c_str(),
                                      std::min(window.start, duration),
                                      std::min(window.end, duration));
  });
  const auto curves = detail::write_tables(builder, clip.curves, write_curve);
  const auto steps = clip.steps.empty() ? 0 : builder.CreateVector(clip.steps);
  const auto sounds = write_markers<schema::Sound>(
      builder, clip.sounds, duration, [&](const source::Sound& sound, double time) {
        return schema::CreateSoundDirect(builder, time, sound.name.c_str(), sound.gain);
      });
  EncodedAsset asset = detail::finish_asset(
      builder,
      schema::CreateClip(builder, skeleton_hash(model), duration, motion.rate, motion.max_error_mm,
                         static_cast<std::uint16_t>(model.joints.size()),
                         static_cast<std::uint16_t>(model.morphs.size()), blocks, data,
                         &motion.activity, motion.spins, motion.codec,
                         static_cast<schema::LoopMode>(clip.loop), clip.additive, events, sounds,
                         root_motion, root_heights, motion.any_time_error_mm, motion.mesh_error_mm,
                         windows, markers, curves, steps),
      Clip::asset_kind);
  asset.format_version = clip_format_version(asset.bytes);
  return asset;
}

ClipCodec codec_of(std::span<const std::byte> clip) {
  return static_cast<ClipCodec>(flatbuffers::GetRoot<schema::Clip>(clip.data())->codec());
}

std::uint32_t clip_format_version(std::span<const std::byte> clip) {
  const schema::Clip& stored = *flatbuffers::GetRoot<schema::Clip>(clip.data());
  return stored.root_heights() != nullptr || stored.markers() != nullptr ? 2 : 1;
}

}  // namespace animkiln::importers

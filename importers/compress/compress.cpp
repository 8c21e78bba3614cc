#include "importers/compress/compress.h"

#include <algorithm>

#include "importers/compress/blocks/block_codec.h"
#include "importers/compress/frame_grid.h"
#include "importers/compress/mesh_meter.h"
#include "importers/compress/rows/row_codec.h"
#include "importers/write/clip_writer.h"
#include "runtime/src/bundle/hash.h"

namespace animkiln::importers {
namespace {

/// Raise this when the same input would give other bytes, so that caches miss.
constexpr int encoder_version = 4;

/// Where the frames are in doubt, the tolerance holds whichever they are.
CompressSettings settings_for(const source::Clip& clip, CompressSettings asked) {
  asked.exact = asked.exact || frames_in_doubt(clip);
  asked.tolerance_mm = std::clamp(asked.tolerance_mm, 1e-12, 1e12);  // A codec works in floats.
  return asked;
}

/// What a clip's table says of its motion before any codec has run.
EncodedMotion empty_motion(const source::Clip& clip) {
  return {.duration = playable_duration(clip), .rate = static_cast<float>(frame_rate(clip))};
}

class Hasher {
 public:
  template <class T>
  void add(const std::vector<T>& values) {
    add_bytes(std::as_bytes(std::span(values)));
  }
  void add_bytes(std::span<const std::byte> bytes) {
    key_ = {detail::hash_bytes(bytes, key_.low), detail::hash_bytes(bytes, key_.high)};
  }
  ClipKey key() const { return key_; }

 private:
  ClipKey key_{0, 1};
};

}  // namespace

double joint_frames(const source::Model& model, const source::Clip& clip) {
  const auto tracks = static_cast<double>(model.joints.size() + model.morphs.size());
  return (clip.duration * frame_rate(clip) + 1) * tracks;
}

CompressedClip compress_clip(const source::Model& model, const source::Clip& clip,
                             const CompressSettings& asked, const ForEach& for_each) {
  const CompressSettings settings = settings_for(clip, asked);
  EncodedMotion motion = empty_motion(clip);
  const Rig rig(model, clip, settings);
  std::optional<ClipErrors> fast;
  if (settings.codec == ClipCodec::fast) fast = encode_rows(rig, settings, for_each, motion);
  if (!fast) motion = empty_motion(clip);
  const ClipErrors errors = fast ? *fast : encode_blocks(rig, settings, for_each, motion);
  motion.max_error_mm = static_cast<float>(errors.joint.amount * 1000);
  motion.any_time_error_mm = static_cast<float>(errors.any_time * 1000);
  if (settings.meshes != nullptr) motion.mesh_error_mm = static_cast<float>(errors.mesh * 1000);
  return {encode_clip(model, clip, motion), errors};
}

ClipKey clip_key(const source::Model& model, const source::Clip& clip,
                 const CompressSettings& asked) {
  const CompressSettings settings = settings_for(clip, asked);
  Hasher hasher;
  hasher.add(std::vector<double>{encoder_version, settings.tolerance_mm, settings.exact ? 1.0 : 0.0,
                                 static_cast<double>(settings.codec)});
  hasher.add(settings.shell_mm);
  if (settings.meshes != nullptr) hasher.add(std::vector{settings.meshes->hash()});
  hasher.add(clip.keys);
  hasher.add(encode_clip(model, clip, empty_motion(clip)).bytes);
  source::Pose pose = source::rest_pose(model);
  hasher.add(pose.joints);
  hasher.add(pose.morphs);
  const auto add_pose = [&](double time) {
    clip.sample(time, pose);
    hasher.add(pose.joints);
    hasher.add(pose.morphs);
  };
  const std::vector<Span> spans = plan_block_spans(model, clip, settings.exact);
  for (const Span& span : spans) {
    const std::size_t last = span.segments * samples_per_segment(settings.exact);
    hasher.add(std::vector<double>{span.start, span.end, span.ends_in_step ? 1.0 : 0.0});
    for (std::size_t sample = 0; sample <= last; ++sample) add_pose(span.source_time(sample, last));
    // The error between frames is stored too, and a fourth point pins a cubic down.
    for (std::size_t segment = 0; !settings.exact && segment < span.segments; ++segment)
      add_pose(span.time(4 * segment + 1, 4 * span.segments));
  }
  const std::vector<double> keys = keys_between_samples(clip, spans, settings.exact);
  hasher.add(keys);
  for (const double key : keys) add_pose(key);
  return hasher.key();
}

}  // namespace animkiln::importers

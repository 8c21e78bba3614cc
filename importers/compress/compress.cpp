#include "importers/compress/compress.h"

#include <algorithm>

#include "importers/compress/measure.h"
#include "importers/compress/span_encoder.h"
#include "importers/write/clip_writer.h"
#include "importers/write/model_writer.h"
#include "runtime/src/bundle/hash.h"

namespace animkiln::importers {
namespace {

/// Raise this when the same input would give other bytes, so that caches miss.
constexpr int encoder_version = 2;

/// Where the frames are in doubt, the tolerance holds whichever they are.
CompressSettings settings_for(const source::Clip& clip, CompressSettings asked) {
  asked.exact = asked.exact || frames_in_doubt(clip);
  return asked;
}

std::vector<Span> plan(const source::Model& model, const source::Clip& clip,
                       const CompressSettings& settings) {
  // The search keeps every joint at every moment of a span in memory.
  const bool is_large = model.joints.size() + model.morphs.size() / 16 > 512;
  return plan_spans(clip, settings.exact, settings.exact || is_large ? 32 : 240);
}

/// Encodes spans side by side, a wave at a time so that memory stays bounded. Returns whether every
/// block could reach the tolerance.
bool write_blocks(const Rig& rig, std::span<const Span> spans, bool exact, float tolerance,
                  const ForEach& for_each, ClipWriter& writer) {
  const std::size_t tracks = rig.layout.joints + rig.layout.morphs;
  bool reached = true;
  while (!spans.empty()) {
    std::size_t count = 0;
    for (std::size_t load = 0; count < spans.size() && load < joint_frames_in_flight; ++count)
      load += tracks * (spans[count].segments + 1);

    std::vector<std::vector<EncodedBlock>> wave(count);
    for_each(count, [&](std::size_t index) {
      wave[index] = exact ? encode_span_exactly(rig, spans[index], tolerance)
                          : encode_span(rig, spans[index], tolerance, for_each);
    });
    for (std::vector<EncodedBlock>& blocks : wave) {
      for (EncodedBlock& block : blocks) {
        reached = reached && block.reached;
        writer.add_block(block.span, std::move(block.content));
      }
    }
    spans = spans.subspan(count);
  }
  return reached;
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

EncodedAsset compress_clip(const source::Model& model, const source::Clip& clip,
                           const CompressSettings& asked, const ForEach& for_each) {
  const CompressSettings settings = settings_for(clip, asked);
  const Rig rig(model, clip, settings);
  const std::vector<Span> spans = plan(model, clip, settings);
  const double tolerance = settings.tolerance_mm / 1000;
  // The runtime rounds a little otherwise than the search, and between checks error can grow.
  double margin = settings.exact ? 0.85 : 0.995;
  for (int attempt = 1;; ++attempt) {
    ClipWriter writer(rig.layout);
    const bool reached = write_blocks(rig, spans, settings.exact,
                                      static_cast<float>(tolerance * margin), for_each, writer);
    const double error = measure_error(rig, writer.finish(model, clip, 0), writer.spans(),
                                       checks_per_segment(settings.exact), for_each);
    if (error <= tolerance || !reached || attempt == 4) {
      return writer.finish(model, clip, static_cast<float>(error * 1000));
    }
    margin *= std::max(0.5, 1 - (attempt + 1) * (error / tolerance - 0.99));
  }
}

ClipKey clip_key(const source::Model& model, const source::Clip& clip,
                 const CompressSettings& asked) {
  const CompressSettings settings = settings_for(clip, asked);
  Hasher hasher;
  hasher.add(
      std::vector<double>{encoder_version, settings.tolerance_mm, settings.exact ? 1.0 : 0.0});
  hasher.add(settings.shell_mm);
  hasher.add(ClipWriter({}).finish(model, clip, 0).bytes);
  source::Pose pose = source::rest_pose(model);
  hasher.add(pose.joints);
  for (const Span& span : plan(model, clip, settings)) {
    const std::size_t last = span.segments * checks_per_segment(settings.exact);
    hasher.add(std::vector<double>{span.start, span.end, span.ends_in_step ? 1.0 : 0.0});
    for (std::size_t moment = 0; moment <= last; ++moment) {
      clip.sample(span.source_time(moment, last), pose);
      hasher.add(pose.joints);
      hasher.add(pose.morphs);
    }
  }
  return hasher.key();
}

}  // namespace animkiln::importers

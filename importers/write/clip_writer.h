#pragma once

#include <animkiln/bundle_builder.h>
#include <animkiln/clip.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "importers/source/model.h"
#include "schemas/clip_generated.h"

namespace animkiln::importers {

/// The fields of a clip's table that the compressor decides.
struct EncodedMotion {
  double duration = 0;
  float rate = 0;
  float max_error_mm = 0;
  std::optional<float> any_time_error_mm;
  std::optional<float> mesh_error_mm;
  schema::ClipCodec codec{};
  std::vector<schema::Block> blocks;
  std::vector<std::uint8_t> data;
  schema::Activity activity;
  bool spins = false;
};

/// Writes a clip's table: the motion, and all else from `clip`, such as its events and root motion.
EncodedAsset encode_clip(const source::Model& model, const source::Clip& clip,
                         const EncodedMotion& motion);

/// Clamps a number to what the runtime accepts; it takes a larger one for damage.
float storable(float number);

ClipCodec codec_of(std::span<const std::byte> clip);

/// The oldest bundle format whose runtimes read a clip that was written here correctly.
std::uint32_t clip_format_version(std::span<const std::byte> clip);

}  // namespace animkiln::importers

#include "importers/compress/rows/row_codec.h"

#include "importers/compress/measure.h"
#include "importers/compress/rows/row_writer.h"

namespace animkiln::importers {

std::optional<ClipErrors> encode_rows(const Rig& rig, const CompressSettings& settings,
                                      const ForEach& for_each, EncodedMotion& motion) {
  using detail::RotationFormat;
  // Short spans let a quick passage have more rows than the rest.
  const std::vector<Span> spans = plan_spans(rig.clip, settings.exact, 32);
  const std::vector<double> keys = keys_between_samples(rig.clip, spans, settings.exact);
  const double tolerance = settings.tolerance_mm / 1000;
  // Half of the tolerance is left for rounding.
  const std::vector<RowSpan> plan =
      plan_rows(rig, spans, keys, settings.exact, tolerance / 2, for_each);

  ClipErrors errors;
  for (const double noise : {tolerance / 32, 0.0}) {
    const RowWriter writer(rig, plan, noise, for_each);
    for (const RotationFormat rotations : {RotationFormat::int16, RotationFormat::float32}) {
      if (noise == 0 && rotations == RotationFormat::int16) continue;
      if (writer.size(rotations) > max_row_bytes) return std::nullopt;
      writer.write(rotations, motion);
      errors = measure_clip(rig, settings, encode_clip(rig.model, rig.clip, motion), spans, keys,
                            for_each)
                   .errors();
      if (errors.joint.amount <= tolerance) return errors;
    }
  }
  return errors;
}

}  // namespace animkiln::importers

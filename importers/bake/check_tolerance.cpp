#include "importers/bake/check_tolerance.h"

#include <fmt/core.h>

#include "importers/check/checks.h"

namespace animkiln::importers {

void check_tolerance(const source::Model& model, const source::Clip& clip,
                     const CompressSettings& settings, const ClipErrors& errors,
                     Diagnostics& diagnostics) {
  const auto warn_of = [&](const WorstError& worst, const std::string& figures,
                           const std::string& name, const char* advice) {
    diagnostics.warning(
        "tolerance-not-met",
        place_in(clip.file.empty() ? model.file : clip.file, "clip", clip.name),
        fmt::format("{}, for \"{}\" at {:.3f} s", figures, name, worst.time),
        worst.off_grid
            ? fmt::format("The key there lies between frames, at {:.4g} a second. Export "
                          "a key on each frame, or bake with --exact.",
                          frame_rate(clip))
            : advice);
  };
  const auto reached_mm = static_cast<float>(errors.joint.amount * 1000);
  if (reached_mm > static_cast<float>(settings.tolerance_mm)) {
    warn_of(errors.joint,
            fmt::format("the error reached is {:.4g} mm, past the tolerance of {} mm", reached_mm,
                        settings.tolerance_mm),
            model.joints[errors.joint.index].name,
            "Raise the tolerance. If the model is very large or far from the origin, check its "
            "scale.");
  }
  if (errors.morph.amount > morph_tolerance) {
    warn_of(errors.morph,
            fmt::format("a morph weight is off by {:.4g}, past the tolerance of {}",
                        errors.morph.amount, morph_tolerance),
            model.morphs[errors.morph.index].name,
            "Floats cannot hold so large a weight that closely. Scale the weights down, and the "
            "shape up.");
  }
}

}  // namespace animkiln::importers

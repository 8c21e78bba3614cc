#include "importers/definitions/sections.h"

namespace animkiln::importers::definitions {

std::span<const Section> sections() {
  // clang-format off
  static const Section all[] = {
      {models_key, "model"},
      curves_section(),
      clips_section(),
      flipbooks_section(),
      blends_section(),
      matchers_section(),
      controllers_section(),
      splines_section(),
      particles_section(),
      trails_section(),
      sequences_section(),
      scenes_section(),
  };
  // clang-format on
  return all;
}

}  // namespace animkiln::importers::definitions

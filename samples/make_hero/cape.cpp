#include "cape.h"

#include <algorithm>
#include <cmath>

#include "glb.h"

namespace hero {
namespace {

using namespace animkiln;

constexpr int strands = 3, links = 5;
constexpr const char* strand_names[] = {"cape_r", "cape_m", "cape_l"};

/// `across` runs from -1 to 1, and `down` from 0 to 1.
Vec3 cloth(float across, float down) {
  return {across * lerp(0.17F, 0.3F, down), 0.2F - 1.0F * down,
          -0.15F - 0.1F * down + 0.04F * across * across};
}

JointIndex cape_joint(int strand, int link) {
  return static_cast<JointIndex>(1 + strand * links + link);
}

/// Between the two nearest strands, and the two nearest bones of each.
Influences weigh(float across, float down) {
  const int strand = across < 0 ? 0 : 1;
  const float side = across + 1 - static_cast<float>(strand);
  const float place = std::clamp(down * (links - 1) - 0.5F, 0.0F, links - 2.0F);
  const int link = static_cast<int>(place);
  const float lower = place - static_cast<float>(link);
  return {{cape_joint(strand, link), cape_joint(strand + 1, link), cape_joint(strand, link + 1),
           cape_joint(strand + 1, link + 1)},
          {(1 - side) * (1 - lower), side * (1 - lower), (1 - side) * lower, side * lower}};
}

/// `facing` is -1 for the outside and 1 for the lining.
void add_sheet(Surface& surface, float facing) {
  constexpr int columns = 7, rows = 13;
  const auto first = static_cast<int>(surface.positions.size());
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const float across = 2.0F * static_cast<float>(column) / (columns - 1) - 1;
      const float down = static_cast<float>(row) / (rows - 1);
      surface.positions.push_back(cloth(across, down) + Vec3{0, 0, 0.004F * facing});
      surface.normals.push_back(normalize(Vec3{-0.3F * across, -0.1F, 1}) * facing);
      surface.influences.push_back(weigh(across, down));
      if (row == 0 || column == 0) continue;
      const int corner = first + row * columns + column;
      const int near = facing > 0 ? 1 : columns, far = columns + 1 - near;
      for (const int back : {0, columns + 1, near, 0, far, columns + 1})
        surface.indices.push_back(static_cast<std::uint16_t>(corner - back));
    }
  }
}

}  // namespace

std::string make_cape() {
  std::vector<std::string> names;
  names.reserve(static_cast<std::size_t>(strands) * links);
  std::vector<JointInfo> joints{{"collar", -1, {}}};
  for (int strand = 0; strand < strands; ++strand) {
    for (int link = 0; link < links; ++link) {
      joints.push_back(
          {names.emplace_back(strand_names[strand] + std::to_string(link + 1)),
           link == 0 ? 0 : cape_joint(strand, link - 1),
           cloth(static_cast<float>(strand - 1), static_cast<float>(link) / (links - 1))});
    }
  }
  Body body{.surfaces = {{"cape", {0.45F, 0.03F, 0.04F}}}};
  for (const float facing : {-1.0F, 1.0F}) add_sheet(body.surfaces[0], facing);
  return to_glb({"cape", joints}, body, {});
}

}  // namespace hero

#include "importers/fbx/settings.h"

#include <glm/matrix.hpp>

#include <array>
#include <string>

namespace animkiln::importers::fbx {
namespace {

constexpr double ntsc = 1000.0 / 1001;
constexpr std::int64_t custom_time_mode = 14;
constexpr std::array<double, 19> rate_of_time_mode = {
    30, 120, 100,  60,        50, 48, 30, 30,        30 * ntsc, 30 * ntsc,
    25, 24,  1000, 24 * ntsc, 0,  96, 72, 60 * ntsc, 120 * ntsc};

double read_frame_rate(const Properties& global) {
  const std::int64_t mode = global.integer("TimeMode", 0);
  if (mode == custom_time_mode) {
    const double rate = global.number("CustomFrameRate", 0);
    return rate >= 0.01 && rate <= 100'000 ? rate : 0;
  }
  return mode >= 0 && mode < std::ssize(rate_of_time_mode) ? rate_of_time_mode[mode] : 0;
}

double read_ticks_per_second(const Record& header) {
  constexpr std::int64_t legacy_timecode = 127;
  const bool new_ticks =
      header["FBXHeaderVersion"].integer() >= 1004 &&
      header["OtherFlags"]["TCDefinition"].integer(0, legacy_timecode) != legacy_timecode;
  return new_ticks ? 141'120'000.0 : 46'186'158'000.0;
}

glm::dmat3 read_axes(const Scene& scene, const Properties& global) {
  const std::array<std::string, 3> names = {"CoordAxis", "UpAxis", "FrontAxis"};
  glm::dmat3 axes(0);
  for (int row = 0; row < 3; ++row) {
    const std::int64_t axis = global.integer(names[row], row);
    if (axis < 0 || axis > 2) continue;
    axes[static_cast<int>(axis)][row] = global.integer(names[row] + "Sign", 1) < 0 ? -1 : 1;
  }
  if (glm::determinant(axes) != 0) return axes;
  scene.diagnostics.warning("bad-units", {scene.document.file()},
                            "its up, front and side axes are not three different axes, so they "
                            "are taken as Y, Z and X",
                            "Choose the up axis in the exporter, and export it again.");
  return glm::dmat3(1);
}

double read_metres(const Scene& scene, const Properties& global) {
  const double centimetres = global.number("UnitScaleFactor", 1);
  if (centimetres > 1e-12 && centimetres < 1e12) return centimetres / 100;
  scene.diagnostics.warning("bad-units", {scene.document.file()},
                            "its UnitScaleFactor is no possible length, so it is taken as 1 cm",
                            "Choose the units in the exporter, and export it again.");
  return 0.01;
}

}  // namespace

Settings read_settings(const Scene& scene) {
  const Record& root = scene.document.root();
  const Properties global(root["GlobalSettings"], nullptr);
  return {read_axes(scene, global), read_metres(scene, global),
          read_ticks_per_second(root["FBXHeaderExtension"]), read_frame_rate(global)};
}

}  // namespace animkiln::importers::fbx

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/preview/raster/image.h"
#include "tests/cli/program.h"
#include "tests/support/paths.h"

// Reads pictures back with the formats' own decoders, and finds things in them.
namespace animkiln::test {

using preview::Image;
using preview::Rgb;

struct Movie {
  std::vector<Image> frames;
  int milliseconds = 0;
};

/// A `.png`, `.gif` or `.webp`.
Movie read_movie(const std::string& path);

/// The pixels that pass a test.
struct Region {
  int count = 0;
  Vec2 center;
  Vec2 low{1e9F, 1e9F}, high{-1e9F, -1e9F};
};
Region find_pixels(const Image& image, const std::function<bool(Rgb)>& test);
int count_differences(const Image& a, const Image& b);

inline bool is_red(Rgb p) { return p.r > 120 && p.r > 2 * p.g && p.r > 2 * p.b; }
inline bool is_green(Rgb p) { return p.g > 120 && p.g > p.r + 60 && p.g > p.b + 50; }
inline bool is_blue(Rgb p) { return p.b > 120 && p.b > 2 * p.r && p.b > p.g + 30; }
/// The sky, the ground and its grid are all dark.
inline bool is_subject(Rgb p) { return p.r > 125 || p.g > 125 || p.b > 140; }

/// A folder with `game.akb`, baked from definitions in which `HERO` stands for an include of the
/// sample character.
class Studio : public ScratchFolder {
 public:
  explicit Studio(const std::string& definitions, const std::string& options = {}) {
    bake(definitions, options);
  }
  void bake(std::string definitions, const std::string& options = {}) const;

  /// Runs `animkiln COMMAND game.akb ARGUMENTS` there.
  Run run(const std::string& command, const std::string& arguments) const;
  /// Runs a preview that must succeed, and gives the path of its output.
  std::string preview(const std::string& arguments, const std::string& output) const;
  /// One picture of a time, with no margin round it.
  Image still(const std::string& arguments) const;
};

}  // namespace animkiln::test

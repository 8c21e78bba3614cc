#include <animkiln/limits.h>
#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "importers/assimp/build_model.h"
#include "importers/assimp/reader.h"
#include "importers/io/input_files.h"

namespace animkiln::importers {
namespace {

std::string_view without_byte_order_mark(std::string_view bytes) {
  return bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : bytes;
}

/// A frame time of .0083333 means 120 frames a second. 29.97 is twice as far from 30 as this
/// allows.
double tidy_rate(double rate) {
  return std::abs(rate - std::round(rate)) < 5e-4 * rate ? std::round(rate) : rate;
}

/// Assimp reads a joint's position only where it has just six channels.
bool loses_positions(std::string_view text) {
  constexpr std::string_view keyword = "CHANNELS";
  text = text.substr(0, text.rfind('}'));
  for (std::size_t at = text.find(keyword); at != text.npos; at = text.find(keyword, at + 1)) {
    const std::size_t start = at + keyword.size();
    const std::string_view list = text.substr(start, text.find_first_of("JEC{}\n", start) - start);
    if (list.find("position") != list.npos && list.find('6') == list.npos) return true;
  }
  return false;
}

/// Assimp makes room for all the frames that are claimed before it reads one.
void check_frame_count(const ReadContext& context) {
  constexpr std::string_view keyword = "Frames:";
  std::string_view text = context.bytes;
  const std::size_t at = text.rfind(keyword);
  if (at == text.npos) return;
  text.remove_prefix(std::min(text.find_first_not_of(" \t", at + keyword.size()), text.size()));
  std::uint64_t frames = 0;
  std::from_chars(text.data(), text.data() + text.size(), frames);
  if (frames > text.size()) {
    refuse("damaged-file", {context.file},
           fmt::format("the file claims {} frames, more than it holds", frames),
           "Mend the number after \"Frames:\", or export it again.");
  }
  if (frames > max_clip_frames + 1) {
    refuse("too-many-frames", {context.file},
           fmt::format("the clip has {} frames, and the limit is {}", frames - 1, max_clip_frames),
           "Split it into several files.");
  }
}

}  // namespace

bool looks_like_bvh(std::string_view bytes) {
  bytes = without_byte_order_mark(bytes);
  const std::size_t first = bytes.find_first_not_of(" \t\r\n");
  return first != bytes.npos && bytes.substr(first).starts_with("HIERARCHY");
}

source::Model read_bvh(const ReadContext& context) {
  check_frame_count(context);
  FlatScene scene = import_or_refuse(context, without_byte_order_mark(context.bytes), "bvh");
  if (loses_positions(context.bytes)) {
    context.diagnostics.warning(
        "ignored-curve", {context.file},
        "positions are left out where a joint does not have just six channels",
        "Export three position and three rotation channels for such joints.");
  }
  std::vector<SceneNode> nodes = scene_nodes(scene);
  for (SceneNode& node : nodes) node.wanted = true;  // end sites too

  double rate = 0;
  for (FlatScene::Take& take : scene.takes) {
    rate = take.ticks_per_second = tidy_rate(take.ticks_per_second);
    take.name = path_stem(context.file);
    if (rate > 0 && std::isfinite(rate)) continue;
    refuse("damaged-file", {context.file}, "the Frame Time is not a number above 0",
           "Write the seconds that a frame lasts, such as 0.033333.");
  }
  source::Model model = build_model(std::move(scene), nodes, context);
  for (source::Clip& clip : model.clips) clip.rate = rate;
  return model;
}

}  // namespace animkiln::importers

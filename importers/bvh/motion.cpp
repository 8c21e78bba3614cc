#include "importers/bvh/motion.h"

#include <animkiln/limits.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "importers/io/number.h"

namespace animkiln::importers::bvh {
namespace {

/// A line that has numbers.
struct Row {
  int line = 0;
  std::size_t count = 0;
};

/// A frame time of .0083333 means 120 frames a second. 29.97 is twice as far from 30 as this
/// allows.
double tidy_rate(double rate) {
  return std::abs(rate - std::round(rate)) < 5e-4 * rate ? std::round(rate) : rate;
}

class MotionReader {
 public:
  MotionReader(Scanner& scanner, std::size_t width, Diagnostics& diagnostics)
      : scanner_(scanner), width_(width), diagnostics_(diagnostics) {}

  Motion read() {
    read_frame_count();
    if (!scanner_.accept("FrameTime")) {
      scanner_.expect("Frame");
      scanner_.expect("Time");
    }
    scanner_.accept(":");
    const double frame_time = scanner_.number();
    const Place frame_time_place = scanner_.place();

    read_rows();
    Motion motion{.frames = count_frames()};
    if (motion.frames > max_clip_frames + 1) {
      refuse("too-many-frames", count_place_,
             fmt::format("the clip has {} frames, and the limit is {}", motion.frames - 1,
                         max_clip_frames),
             "Split it into several files.");
    }
    if (frame_time > 0 && std::isfinite(1 / frame_time)) {
      motion.rate = tidy_rate(1 / frame_time);
    } else if (motion.frames > 1) {
      refuse("damaged-file", frame_time_place, "the Frame Time is not a number above 0",
             "Write the seconds that a frame lasts, such as 0.033333.");
    }
    values_.resize(motion.frames * width_);
    motion.values = std::move(values_);
    return motion;
  }

 private:
  void read_frame_count() {
    scanner_.expect("MOTION");
    scanner_.expect("Frames");
    scanner_.accept(":");
    const double stated = parse_number(scanner_.peek()).value_or(-1);
    if (!(stated >= 0 && stated <= UINT32_MAX) || stated != std::floor(stated))
      scanner_.refuse_word("a count of frames");
    scanner_.take();
    stated_ = static_cast<std::size_t>(stated);
    count_place_ = scanner_.place();
  }

  /// What follows the stated frames need not be numbers.
  void read_rows() {
    for (std::string_view word = scanner_.peek(); !word.empty(); word = scanner_.peek()) {
      const bool starts_row = rows_.empty() || rows_.back().line != scanner_.line();
      if (starts_row && values_.size() / std::max<std::size_t>(width_, 1) >= stated_ &&
          !std::isfinite(parse_number(word).value_or(NAN))) {
        diagnostics_.warning("frame-count", scanner_.place(),
                             "the motion ends here, and the rest of the file is left out",
                             "Remove what follows the last frame.");
        return;
      }
      if (starts_row) rows_.push_back({scanner_.line()});
      ++rows_.back().count;
      values_.push_back(static_cast<float>(scanner_.number()));
    }
  }

  Place place_of(const Row& row) const { return {count_place_.file, row.line, 1}; }

  /// The first row that starts in one frame and ends within another.
  const Row* find_straddling_row() const {
    std::size_t filled = 0;
    for (const Row& row : rows_) {
      const bool is_whole_frames = filled == 0 && row.count % width_ == 0;
      if (!is_whole_frames && filled + row.count > width_) return &row;
      filled = (filled + row.count) % width_;
    }
    return nullptr;
  }

  /// Whether lines are not frames: long ones were wrapped, or several frames share one.
  bool is_reflowed() const {
    if (rows_.empty() || rows_.size() == stated_ || values_.size() % width_ != 0) return false;
    const std::size_t held = values_.size() / width_;
    return held == stated_ ||
           (held > stated_ && rows_[0].count < width_ && find_straddling_row() == nullptr);
  }

  /// Makes each of the first rows one frame, so that a stray number cannot shift those after it.
  void fit_rows(std::size_t frames) {
    bool warned = false;
    for (std::size_t frame = 0, from = 0; frame < frames; from += rows_[frame++].count) {
      const Row& row = rows_[frame];
      if (row.count != width_ && (!warned || row.count < width_)) {
        const std::string mismatch = fmt::format(
            "the row has {} numbers, but the joints have {} channels", row.count, width_);
        if (row.count < width_)
          refuse("damaged-file", place_of(row), mismatch, "Fix the row, or export the file again.");
        diagnostics_.warning("row-length", place_of(row),
                             mismatch + "; the end of every such row is left out",
                             "Check the pose: it is wrong if the extra numbers are not the last.");
        warned = true;
      }
      for (std::size_t i = 0; i < width_; ++i) values_[frame * width_ + i] = values_[from + i];
    }
  }

  std::size_t count_frames() {
    if (width_ == 0) return stated_;
    const bool reflowed = is_reflowed();
    const std::size_t held = reflowed ? values_.size() / width_ : rows_.size();
    // A recorder that is stopped early leaves its count at 0.
    const std::size_t frames = stated_ == 0 ? held : std::min(stated_, held);
    if (!reflowed) {
      fit_rows(frames);
    } else if (const Row* row = find_straddling_row()) {
      diagnostics_.warning(
          "row-length", place_of(*row),
          fmt::format("the row has {} numbers, but the joints have {} channels; the numbers are "
                      "read in order, whatever their rows",
                      row->count, width_),
          "Check the pose, and put each frame on a line of its own.");
    }
    if (held == stated_) return frames;
    const std::string mismatch =
        fmt::format("the file claims {} frames, but holds {}", stated_, held);
    // Exporters miscount by one. A file that lacks more was cut short.
    if (held + 1 < stated_ || held == 0) {
      refuse("damaged-file", count_place_, mismatch,
             "Copy or export it again, or fix the number after \"Frames:\".");
    }
    diagnostics_.warning("frame-count", count_place_,
                         fmt::format("{}; {} are read", mismatch, frames),
                         "Fix the number after \"Frames:\".");
    return frames;
  }

  Scanner& scanner_;
  std::size_t width_;
  Diagnostics& diagnostics_;
  std::size_t stated_ = 0;
  Place count_place_;
  std::vector<Row> rows_;
  std::vector<float> values_;
};

}  // namespace

Motion read_motion(Scanner& scanner, std::size_t width, Diagnostics& diagnostics) {
  return MotionReader(scanner, width, diagnostics).read();
}

}  // namespace animkiln::importers::bvh

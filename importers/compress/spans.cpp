#include "importers/compress/spans.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "importers/compress/frame_grid.h"

namespace animkiln::importers {
namespace {

class Planner {
 public:
  Planner(const source::Clip& clip, bool exact, std::size_t longest)
      : keys_(inner_keys(clip)), exact_(exact), longest_(longest) {
    const FrameGrid grid = frame_grid(clip);
    rate_ = grid.rate;
    origin_ = grid.origin;
    if (origin_ != 0) return;
    // A rate such as 29.97 is never stated exactly, but the duration tells what was meant.
    const double frames = std::round(clip.duration * rate_);
    const double off = std::abs(clip.duration * rate_ - frames);
    const bool keys_agree = !keys_.empty() && follows(keys_, frames / clip.duration, 0);
    if (frames > 0 && (off < 1e-3 || (off < 0.05 && keys_agree))) rate_ = frames / clip.duration;
    if (exact) rate_ *= keys_a_frame(clip);
  }

  /// Adds the interval between two steps.
  void add_piece(double start, double end, bool ends_in_step) {
    auto key = std::upper_bound(keys_.begin(), keys_.end(), start + 2 * time_slack(start));
    bool has_keys = false;
    for (; exact_ && key != keys_.end() && *key < end - 2 * time_slack(end); ++key) {
      if (is_frame(*key)) {
        has_keys = true;
        continue;
      }
      add_run(start, *key, std::exchange(has_keys, false));
      start = *key;
    }
    add_run(start, end, has_keys || !exact_);
    spans_.back().ends_in_step = ends_in_step;
  }

  std::vector<Span> take() { return std::move(spans_); }

 private:
  double leeway(double time) const {
    return origin_ == 0 ? time_slack(time) : moved_time_slack(time);
  }
  double frame_at(double time) const { return (time - origin_) * rate_; }
  double time_of(double frame) const { return origin_ + frame / rate_; }

  bool is_frame(double time) const {
    return std::abs(time - time_of(std::round(frame_at(time)))) <= leeway(time);
  }

  void add_run(double start, double end, bool keeps_to_frames) {
    if (!keeps_to_frames)
      return add_even(start, end, std::ceil((end - start - 2 * time_slack(end)) * rate_));
    const double first = std::ceil(frame_at(start - leeway(start)));
    const double last = std::floor(frame_at(end + leeway(end)));
    if (first > last) return add_part_of_frame(start, end);
    const double body_start = is_frame(start) ? start : time_of(first);
    const double body_end = is_frame(end) ? end : time_of(last);
    if (is_frame(start) && is_frame(end)) return add_even(start, end, last - first);
    if (!is_frame(start)) add_part_of_frame(start, last > first ? body_start : body_end);
    if (last > first) add_even(body_start, body_end, last - first);
    if (!is_frame(end)) add_part_of_frame(last > first ? body_end : body_start, end);
  }

  void add_part_of_frame(double start, double end) {
    const double half = time_of(std::floor(frame_at((start + end) / 2)) + 0.5);
    if (!exact_ && half > start + time_slack(half) && half < end - time_slack(half)) {
      add_even(start, half, 1);
      start = half;
    }
    add_even(start, end, 1);
  }

  void add_even(double start, double end, double segments) {
    const Span whole{start, end, static_cast<std::size_t>(std::max(segments, 1.0))};
    const std::size_t parts = (whole.segments + longest_ - 1) / longest_;
    for (std::size_t part = 0; part < parts; ++part) {
      const std::size_t first = whole.segments * part / parts;
      spans_.push_back(whole.part(first, whole.segments * (part + 1) / parts - first));
    }
  }

  std::vector<double> keys_;
  double rate_ = 0;
  double origin_ = 0;
  bool exact_;
  std::size_t longest_;
  std::vector<Span> spans_;
};

}  // namespace

double Span::source_time(std::size_t index, std::size_t count) const {
  const double nudge = 1e-9 + end * 1e-13;
  return index == count && ends_in_step ? std::max(start, end - nudge) : time(index, count);
}

Span Span::part(std::size_t first, std::size_t count) const {
  return {time(first, segments), time(first + count, segments), count,
          ends_in_step && first + count == segments};
}

double playable_duration(const source::Clip& clip) {
  return clip.duration >= time_epsilon ? clip.duration : 0;
}

std::vector<Span> plan_spans(const source::Clip& clip, bool exact, std::size_t longest) {
  const double duration = playable_duration(clip);
  if (duration == 0) return {Span{}};
  Planner planner(clip, exact, longest);
  double start = 0;
  for (const double step : clip.steps) {
    if (step <= start || step > duration + time_epsilon) continue;
    planner.add_piece(start, std::min(step, duration), true);
    start = step;
    if (start >= duration) break;
  }
  if (start < duration) planner.add_piece(start, duration, false);
  std::vector<Span> spans = planner.take();
  if (start >= duration) spans.push_back({duration, duration});
  return spans;
}

std::vector<double> keys_between_samples(const source::Clip& clip, std::span<const Span> spans,
                                         bool exact) {
  if (exact) return {};
  std::vector<double> keys = keyed_frames(clip);
  std::erase_if(keys, [&](double key) {
    const auto span = std::partition_point(spans.begin(), spans.end() - 1,
                                           [&](const Span& each) { return each.end < key; });
    const double spacing = (span->end - span->start) /
                           static_cast<double>(span->segments * samples_per_segment(exact));
    return !(std::abs(std::remainder(key - span->start, spacing)) > moved_time_slack(key));
  });
  return keys;
}

}  // namespace animkiln::importers

#include "importers/compress/spans.h"

#include <animkiln/limits.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "importers/compress/compress.h"

namespace animkiln::importers {
namespace {

constexpr double usual_rate = 30;
constexpr double slowest_rate = 9.5;
/// The share of a frame by which a key can miss it, and be on it.
constexpr double near_frame = 0.002;
/// Fewer keys than this fit some odd grid by chance.
constexpr std::size_t least_pattern = 3;

/// How far two moments can lie apart and be the same: key times are often floats.
double slack(double time) { return time_epsilon + time * 2e-7; }

/// The keys that shape the clip between its ends.
std::vector<double> inner_keys(const source::Clip& clip) {
  std::vector<double> keys;
  for (const double key : clip.keys) {
    const double last = keys.empty() ? 0 : keys.back();
    if (key > last + 2 * slack(key) && key < clip.duration - 2 * slack(key)) keys.push_back(key);
  }
  return keys;
}

bool follows(const std::vector<double>& keys, double rate, double within_frames) {
  return std::all_of(keys.begin(), keys.end(), [&](double key) {
    return std::abs(key * rate - std::round(key * rate)) <= within_frames + slack(key) * rate;
  });
}

/// The rate of frames from time 0 that sorted keys lie on, or 0.
double rate_followed(const std::vector<double>& keys) {
  double nearest = keys.front();
  for (std::size_t i = 1; i < keys.size(); ++i) nearest = std::min(nearest, keys[i] - keys[i - 1]);

  // Keys as close as frames are frames. Each later key pins their rate down further.
  if (nearest < 1 / slowest_rate && nearest > 1 / 1001.0) {
    double rate = 1 / nearest;
    for (const double key : keys) rate = std::round(key * rate) / key;
    const auto fits = [&](double candidate, double within_frames) {
      return follows(keys, candidate, within_frames) &&
             (candidate > 20 || !follows(keys, usual_rate, near_frame)) &&
             candidate * keys.back() <= max_clip_frames;
    };
    if (fits(std::round(rate), near_frame)) return std::round(rate);
    if (keys.size() >= least_pattern && fits(rate, 0.02)) return rate;
  }
  for (const double candidate : {usual_rate, 24.0, 25.0, 60.0, 50.0, 48.0}) {
    if (follows(keys, candidate, near_frame)) return candidate;
  }
  return 0;
}

struct Grid {
  double rate = usual_rate;
  double origin = 0;  ///< The time of one of its frames.
};

Grid grid_of(const source::Clip& clip) {
  std::vector<double> keys = inner_keys(clip);
  double rate = clip.rate;
  if (rate > 0) {
    if (follows(keys, rate, 0.02)) return {rate};
  } else {
    keys.push_back(clip.duration);
    rate = rate_followed(keys);
    keys.pop_back();
    if (rate > 0) return {rate};
  }
  const Grid plain{rate > 0 ? rate : usual_rate};
  if (keys.size() <= least_pattern) return plain;

  // A late first key, or a range, can put a clip's ends between its frames.
  if (const double inner = rate > 0 ? 0 : rate_followed(keys); inner > 0) return {inner};
  const double origin = keys.front();
  keys.erase(keys.begin());
  for (double& key : keys) key -= origin;
  if (rate == 0) rate = rate_followed(keys);
  return rate > 0 && follows(keys, rate, near_frame) ? Grid{rate, origin} : plain;
}

class Planner {
 public:
  Planner(const source::Clip& clip, bool exact, std::size_t longest)
      : keys_(inner_keys(clip)), exact_(exact), longest_(longest) {
    const Grid grid = grid_of(clip);
    rate_ = grid.rate;
    origin_ = grid.origin;
    if (origin_ != 0) return;
    // A rate such as 29.97 is never stated exactly, but the duration tells what was meant.
    const double frames = std::round(clip.duration * rate_);
    const double off = std::abs(clip.duration * rate_ - frames);
    const bool keys_agree = !keys_.empty() && follows(keys_, frames / clip.duration, 0);
    if (frames > 0 && (off < 1e-3 || (off < 0.05 && keys_agree))) rate_ = frames / clip.duration;
  }

  /// Adds the stretch between two steps.
  void add_piece(double start, double end, bool ends_in_step) {
    auto key = std::upper_bound(keys_.begin(), keys_.end(), start + 2 * slack(start));
    bool has_keys = false;
    for (; exact_ && key != keys_.end() && *key < end - 2 * slack(end); ++key) {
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
  /// Keys that a range has moved keep the rounding of their old, later times.
  double leeway(double time) const { return slack(origin_ == 0 ? time : time + 60); }
  double frame_at(double time) const { return (time - origin_) * rate_; }
  double time_of(double frame) const { return origin_ + frame / rate_; }

  bool is_frame(double time) const {
    return std::abs(time - time_of(std::round(frame_at(time)))) <= leeway(time);
  }

  void add_run(double start, double end, bool keeps_to_frames) {
    if (!keeps_to_frames)
      return add_even(start, end, std::ceil((end - start - 2 * slack(end)) * rate_));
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
    if (!exact_ && half > start + slack(half) && half < end - slack(half)) {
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

double frame_rate(const source::Clip& clip) { return grid_of(clip).rate; }

bool frames_in_doubt(const source::Clip& clip) {
  const Grid grid = grid_of(clip);
  const std::vector<double> keys = inner_keys(clip);
  const bool sparse = static_cast<double>(keys.size()) < clip.duration * slowest_rate;
  return grid.origin != 0 || (clip.rate == 0 && sparse && !follows(keys, grid.rate, near_frame));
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

}  // namespace animkiln::importers

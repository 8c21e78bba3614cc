#include "importers/compress/frame_grid.h"

#include <animkiln/limits.h>

#include <algorithm>
#include <cmath>

#include "importers/compress/compress.h"

namespace animkiln::importers {
namespace {

constexpr double usual_rate = FrameGrid().rate;
constexpr double slowest_rate = 9.5;
/// The share of a frame by which a key can miss it, and be on it.
constexpr double near_frame = 0.002;
/// Fewer keys than this fit some odd grid by chance.
constexpr std::size_t least_pattern = 3;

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

/// Keys can pass for the frames of a grid from time 0, and yet lie exactly on one that starts a
/// little off it. The tolerance must then hold on theirs.
FrameGrid nearest_exact_grid(const std::vector<double>& keys, double rate, bool rate_is_stated) {
  if (keys.size() < least_pattern) return {rate};
  const auto holds_keys = [&](FrameGrid grid) {
    return grid.rate > 0 && std::all_of(keys.begin(), keys.end(), [&](double key) {
             const double frame = (key - grid.origin) * grid.rate;
             return std::abs(frame - std::round(frame)) <= moved_time_slack(key) * grid.rate;
           });
  };
  const auto through_last_key = [&](double origin) {
    return FrameGrid{std::round((keys.back() - origin) * rate) / (keys.back() - origin), origin};
  };
  if (holds_keys({rate}) || follows(keys, through_last_key(0).rate, 0)) return {rate};
  const FrameGrid fitted = through_last_key(keys.front());
  const FrameGrid usual{rate_is_stated ? rate : std::round(fitted.rate), fitted.origin};
  if (holds_keys(usual)) return usual;
  return !rate_is_stated && holds_keys(fitted) ? fitted : FrameGrid{rate};
}

}  // namespace

std::vector<double> inner_keys(const source::Clip& clip) {
  std::vector<double> keys;
  for (const double key : clip.keys) {
    const double last = keys.empty() ? 0 : keys.back();
    if (key > last + 2 * time_slack(key) && key < clip.duration - 2 * time_slack(key))
      keys.push_back(key);
  }
  return keys;
}

bool follows(const std::vector<double>& keys, double rate, double within_frames) {
  return std::all_of(keys.begin(), keys.end(), [&](double key) {
    return std::abs(key * rate - std::round(key * rate)) <= within_frames + time_slack(key) * rate;
  });
}

FrameGrid frame_grid(const source::Clip& clip) {
  std::vector<double> keys = inner_keys(clip);
  double rate = clip.rate;
  if (rate > 0) {
    if (follows(keys, rate, 0.02)) return nearest_exact_grid(keys, rate, true);
  } else {
    keys.push_back(clip.duration);
    rate = rate_followed(keys);
    keys.pop_back();
    if (rate > 0) return nearest_exact_grid(keys, rate, false);
  }
  const FrameGrid plain{rate > 0 ? rate : usual_rate};
  if (keys.size() <= least_pattern) return plain;

  // A late first key, or a range, can put a clip's ends between its frames.
  if (const double inner = rate > 0 ? 0 : rate_followed(keys); inner > 0) {
    return nearest_exact_grid(keys, inner, false);
  }
  const double origin = keys.front();
  keys.erase(keys.begin());
  for (double& key : keys) key -= origin;
  if (rate == 0) rate = rate_followed(keys);
  return rate > 0 && follows(keys, rate, near_frame) ? FrameGrid{rate, origin} : plain;
}

double frame_rate(const source::Clip& clip) { return frame_grid(clip).rate; }

bool frames_in_doubt(const source::Clip& clip) {
  const FrameGrid grid = frame_grid(clip);
  const std::vector<double> keys = inner_keys(clip);
  const bool sparse = static_cast<double>(keys.size()) < clip.duration * slowest_rate;
  return grid.origin != 0 || (clip.rate == 0 && sparse && !follows(keys, grid.rate, near_frame));
}

int keys_a_frame(const source::Clip& clip) {
  const FrameGrid grid = frame_grid(clip);
  const std::vector<double> keys = inner_keys(clip);
  for (int count = 1; grid.origin == 0 && count <= 8; ++count) {
    if (!follows(keys, grid.rate * count, 0)) continue;
    const double places = clip.duration * grid.rate * count;
    return static_cast<double>(keys.size()) > 0.75 * places ? count : 1;
  }
  return 1;
}

std::vector<double> keyed_frames(const source::Clip& clip) {
  std::vector<double> keys = inner_keys(clip);
  if (clip.rate == 0) return keys;
  const auto is_key = [&](double time) {
    const auto next = std::lower_bound(keys.begin(), keys.end(), time - moved_time_slack(time));
    return next != keys.end() && *next <= time + moved_time_slack(time);
  };
  std::vector<double> frames;
  for (const double key : keys) {
    if (is_key(key - 1 / clip.rate) || is_key(key + 1 / clip.rate)) frames.push_back(key);
  }
  return frames;
}

}  // namespace animkiln::importers

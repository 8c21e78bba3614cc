#include "framing.h"

#include <algorithm>
#include <limits>

namespace animkiln::preview {
namespace {

enum Direction { right, left, top, bottom, plus_x, minus_x, plus_y, minus_y, plus_z, minus_z };

constexpr float nowhere = std::numeric_limits<float>::lowest();
constexpr Vec2 usable{0.9F, 0.82F};       // The rest of the picture is margin, for the captions.
constexpr float possible_strays = 0.03F;  // Of an effect, on each side.
constexpr float worth_following = 1.35F;

void keep(std::vector<Vec3>& points, Vec3 point) {
  if (length(point) < 1e12F) points.push_back(point);
}

std::vector<Vec3> subject_points(const Drawing& drawing) {
  std::vector<Vec3> points;
  for (const Solid& solid : drawing.solids) {
    for (const Vec3 point : solid.positions) keep(points, point);
  }
  for (const Patch& sprite : drawing.sprites) {
    for (const Vec3 corner : sprite.corners) keep(points, corner);
  }
  for (const Line& line : drawing.lines) {
    if (!line.framed) continue;
    for (const Vec3 end : {line.from, line.to}) keep(points, end);
  }
  for (const Dot& mark : drawing.dots) {
    if (mark.framed) keep(points, mark.at);
  }
  return points;
}

std::vector<Vec3> effect_points(const Drawing& drawing) {
  std::vector<Vec3> points;
  for (const Patch& patch : drawing.effects) {
    if (patch.color.a < 0.1F) continue;
    for (const Vec3 corner : patch.corners) keep(points, corner);
  }
  return points;
}

/// The largest of 1, 2 and 5 times a power of ten that is no more than `limit`.
float round_down(float limit) {
  const float power = std::pow(10.0F, std::floor(std::log10(limit)));
  return power * (limit >= 5 * power ? 5.0F : limit >= 2 * power ? 2.0F : 1.0F);
}

}  // namespace

Framing::Framing(const Camera& lens)
    : lens_(lens),
      slope_{usable.x * static_cast<float>(lens.size.width) / (2 * lens.focal),
             usable.y * static_cast<float>(lens.size.height) / (2 * lens.focal)},
      directions_{{lens.right - lens.forward * slope_.x,
                   -lens.right - lens.forward * slope_.x,
                   lens.up - lens.forward * slope_.y,
                   -lens.up - lens.forward * slope_.y,
                   {1, 0, 0},
                   {-1, 0, 0},
                   {0, 1, 0},
                   {0, -1, 0},
                   {0, 0, 1},
                   {0, 0, -1}}} {}

/// How far the points go in each direction. Of the outermost share, those that lie well clear of
/// the rest do not count.
Framing::Reach Framing::reach_of(const std::vector<Vec3>& points, float strays) const {
  Reach reach;
  reach.fill(nowhere);
  if (points.empty()) return reach;
  const auto outer = static_cast<std::ptrdiff_t>(strays * static_cast<float>(points.size()));
  std::vector<float> extents(points.size());
  const auto ranked = [&](std::ptrdiff_t rank) {
    std::nth_element(extents.begin(), extents.begin() + rank, extents.end());
    return extents[rank];
  };
  for (int way = 0; way < direction_count; ++way) {
    for (std::size_t i = 0; i < points.size(); ++i) extents[i] = dot(points[i], directions_[way]);
    float fence = HUGE_VALF;
    if (outer > 0) {
      const float low = ranked(outer), high = ranked(std::ssize(extents) - 1 - outer);
      fence = high + 0.3F * (high - low);
    }
    for (const float extent : extents) {
      if (extent <= fence) reach[way] = std::max(reach[way], extent);
    }
  }
  return reach;
}

void Framing::add(const Drawing& drawing) {
  Reach& reach = frames_.emplace_back(reach_of(subject_points(drawing), 0));
  const Reach effects = reach_of(effect_points(drawing), possible_strays);
  for (int way = 0; way < direction_count; ++way) reach[way] = std::max(reach[way], effects[way]);
}

/// Where the action is over the ground in each frame: a line fitted to the frames round it.
std::vector<Vec3> Framing::path(int steadying) const {
  const int count = static_cast<int>(frames_.size());
  std::vector<Vec3> steady;
  for (int frame = 0; frame < count; ++frame) {
    float weights = 0, times = 0, squares = 0;
    Vec3 places, moments;
    for (int other = std::max(frame - steadying, 0);
         other <= std::min(frame + steadying, count - 1); ++other) {
      const Reach& reach = frames_[other];
      if (reach[right] == nowhere) continue;
      const Vec3 place =
          Vec3{reach[plus_x] - reach[minus_x], 0, reach[plus_z] - reach[minus_z]} / 2;
      const float time = static_cast<float>(other - frame) / static_cast<float>(steadying + 1);
      const float weight = 1 - time * time;
      weights += weight;
      times += weight * time;
      squares += weight * time * time;
      places += place * weight;
      moments += place * (weight * time);
    }
    const float spread = weights * squares - times * times;
    if (weights == 0) {
      steady.push_back(steady.empty() ? Vec3{} : steady.back());
    } else {
      steady.push_back(spread > 1e-3F ? (places * squares - moments * times) / spread
                                      : places / weights);
    }
  }
  return steady;
}

/// The reach of all frames, each measured from its place on a path.
Framing::Reach Framing::whole(const std::vector<Vec3>& path) const {
  Reach all = reach_of({}, 0);
  for (std::size_t frame = 0; frame < frames_.size(); ++frame) {
    if (frames_[frame][right] == nowhere) continue;
    for (int way = 0; way < direction_count; ++way) {
      all[way] = std::max(all[way], frames_[frame][way] - dot(path[frame], directions_[way]));
    }
  }
  if (all[right] == nowhere) all.fill(0);
  const float size =
      all[plus_x] + all[minus_x] + all[plus_y] + all[minus_y] + all[plus_z] + all[minus_z];
  if (size < 1e-5F) {
    for (float& extent : all) extent += 0.5F;  // Nothing, or a point, gets a metre of room.
  }
  return all;
}

/// How far back from the origin the eye must be, along its line of sight.
float Framing::distance_for(const Reach& reach) const {
  return std::max((reach[right] + reach[left]) / (2 * slope_.x),
                  (reach[top] + reach[bottom]) / (2 * slope_.y));
}

Shot Framing::fit(const Reach& reach) const {
  const Vec3 high{reach[plus_x], reach[plus_y], reach[plus_z]};
  const Vec3 low{-reach[minus_x], -reach[minus_y], -reach[minus_z]};
  const Vec3 middle = (low + high) / 2;
  const float size = distance(low, high);
  // Something long and thin, seen end on, would otherwise touch the lens.
  const float back = std::max(distance_for(reach), size - dot(middle, lens_.forward));

  Shot shot{lens_};
  shot.camera.eye = lens_.right * ((reach[right] - reach[left]) / 2) +
                    lens_.up * ((reach[top] - reach[bottom]) / 2) - lens_.forward * back;
  // The ground is at 0 unless the action is far from there, or mostly beneath it.
  const bool stands = low.y < size && low.y > -0.4F * (high.y - low.y);
  shot.ground = {{middle.x, stands ? 0 : low.y, middle.z}, size * 1.1F, round_down(size / 5)};
  return shot;
}

std::vector<Shot> Framing::shots(Tracking tracking, int steadying) const {
  const std::vector<Vec3> still(frames_.size()), moving = path(steadying);
  const auto width = [&](const std::vector<Vec3>& path) {
    const Shot shot = fit(whole(path));
    return distance(shot.camera.eye, shot.ground.center);
  };
  const bool follows =
      tracking == Tracking::follow ||
      (tracking == Tracking::automatic && width(still) > worth_following * width(moving));
  const std::vector<Vec3>& places = follows ? moving : still;
  std::vector<Shot> shots(frames_.size(), fit(whole(places)));
  for (std::size_t frame = 0; frame < shots.size(); ++frame) {
    shots[frame].camera.eye += places[frame];
    shots[frame].ground.center += places[frame];
  }
  return shots;
}

}  // namespace animkiln::preview

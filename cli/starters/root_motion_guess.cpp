#include "cli/starters/root_motion_guess.h"

#include <algorithm>
#include <cmath>

#include "cli/shell/json_writer.h"
#include "importers/motion/frames.h"
#include "importers/motion/heading.h"
#include "importers/motion/hierarchy.h"
#include "importers/motion/rotation.h"
#include "importers/process/anatomy.h"

namespace animkiln::cli {
namespace {

using namespace importers;

// In degrees. Less is the swing of a stride, or an attack's wind-up.
constexpr double least_turn = 20, least_turn_on_the_spot = 60;
// As shares of the body's size.
constexpr double least_climb = 0.1, farthest_start = 0.25, most_slump = 0.2;
constexpr double shortest_trip = 0.4, most_slump_on_the_spot = 0.05;

/// Of a joint and all below it.
struct Heights {
  double lowest = HUGE_VAL, mean = 0;
};

Heights heights_below(const source::Model& model, const std::vector<glm::dmat4>& pose, int joint) {
  Heights heights;
  double count = 0;
  for (int each = joint; each < std::ssize(pose) && descends_from(model, each, joint); ++each) {
    heights.lowest = std::min(heights.lowest, pose[each][3].y);
    heights.mean += (pose[each][3].y - heights.mean) / ++count;
  }
  return heights;
}

/// In degrees: from the start to the end, and the most at any time.
std::pair<double, double> measure_turn(const source::Model& model, const source::Clip& clip,
                                       const HeadingReader& reader) {
  std::vector<std::optional<double>> readings;
  for (const double time : even_times(clip.duration, 15)) {
    readings.push_back(reader.read(pose_at(model, clip, time)));
  }
  const std::vector<double> headings = join_headings(readings);
  const auto [least, most] = std::ranges::minmax(headings);
  return {glm::degrees(std::abs(headings.back() - headings.front())), glm::degrees(most - least)};
}

/// The highest joint over the hips that goes farther than the body's size, though it may come back.
int find_wanderer(const source::Model& model, const source::Clip& clip, int hips) {
  const std::vector<glm::dmat4> first = model_matrices(model, pose_at(model, clip, 0));
  const double size = size_below(model, first, hips);
  int wanderer = -1;
  for (const double time : even_times(clip.duration, std::min(4.0, 200 / clip.duration))) {
    const std::vector<glm::dmat4> now = model_matrices(model, pose_at(model, clip, time));
    for (int joint = hips; joint >= 0; joint = model.joints[joint].parent) {
      const bool is_away = glm::length(horizontal(now[joint][3] - first[joint][3])) > size;
      if (is_away && (wanderer < 0 || joint < wanderer)) wanderer = joint;
    }
  }
  return wanderer;
}

}  // namespace

std::string guess_root_motion(const source::Model& model, const source::Clip& clip, int traveller,
                              bool loops, bool is_calibrated) {
  if (clip.duration == 0) return "";
  const std::optional<source::Humanoid> roles = roles_of(model);
  const int hips = roles ? (*roles)[Trunk::hips] : -1;
  const int wanderer = roles ? find_wanderer(model, clip, hips) : -1;
  if (roles && (traveller < 0 || !descends_from(model, hips, traveller))) traveller = wanderer;
  const bool travels = traveller >= 0;
  const int joint = travels ? traveller : hips;
  if (joint < 0) return "";

  const source::Pose start = pose_at(model, clip, 0);
  const std::vector<glm::dmat4> first = model_matrices(model, start);
  const std::vector<glm::dmat4> last = model_matrices(model, pose_at(model, clip, clip.duration));
  const double size = std::max(size_below(model, first, joint), 1e-3);
  const Heights before = heights_below(model, first, joint),
                after = heights_below(model, last, joint);
  const double climb = after.lowest - before.lowest;
  // A body that falls over, sits down or gets up stays where its entity is, unless it goes far.
  const double trip = glm::length(horizontal(last[joint][3] - first[joint][3]));
  const double slump = std::abs(after.mean - before.mean - climb);
  const bool stays_near = roles && trip < shortest_trip * size && wanderer < 0;
  if (!loops && trip < size && slump > (stays_near ? most_slump_on_the_spot : most_slump) * size)
    return "";

  // A root that the animator keyed has the heading that they meant. Hips swing with each stride.
  const bool swings = roles && first[joint][3].y - before.lowest > 0.2 * size;
  const auto [turn, widest_turn] =
      measure_turn(model, clip,
                   swings ? HeadingReader(model, make_body(model, *roles, {}, clip))
                          : HeadingReader(model, joint, start));
  // A body that sits has its hips a little way off, and means to.
  const bool is_far =
      glm::length(horizontal(first[joint][3])) > (travels ? farthest_start : shortest_trip) * size;
  if (!travels && !is_far && turn < least_turn_on_the_spot) return "";

  std::string json = R"({ "joint": )" + JsonWriter().value(model.joints[joint].name).take();
  if (turn < least_turn && (loops || widest_turn < 2 * least_turn_on_the_spot)) {
    json += R"(, "turn": false)";
  } else if (swings) {
    json += R"(, "turn": "smooth")";
  }
  if (std::abs(climb) > least_climb * size &&
      std::abs(after.mean - before.mean) > least_climb * size) {
    json += R"(, "height": true)";
  }
  // That also hides a calibration frame.
  return json + (is_far || is_calibrated ? R"(, "recenter": true })" : " }");
}

}  // namespace animkiln::cli
